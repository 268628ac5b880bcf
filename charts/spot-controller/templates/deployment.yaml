{{ include "scaler.deployment" . }}
      containers:
      - {{- include "scaler.container" . | nindent 8 }}
        ports:
        - {name: metrics, containerPort: 9080}
        - {name: probes, containerPort: 9081}
        livenessProbe:
          httpGet: {path: /healthz, port: probes}
          initialDelaySeconds: 15
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: probes}
          periodSeconds: 5
          timeoutSeconds: 5
{{- include "scaler.volumes" (dict "root" .) }}
