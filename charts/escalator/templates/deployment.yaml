{{ include "scaler.deployment" . }}
      containers:
      - {{- include "scaler.container" . | nindent 8 }}
        command: [/main]
        ports:
        - {name: metrics, containerPort: 8080}
        livenessProbe:
          httpGet: {path: /metrics, port: metrics}
          initialDelaySeconds: 15
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /metrics, port: metrics}
          periodSeconds: 5
          timeoutSeconds: 5
{{- $config := dict "name" "config" "path" "/etc/escalator" "configMap" (dict "name" .Release.Name) }}
{{- include "scaler.volumes" (dict "root" . "own" (list $config)) }}
