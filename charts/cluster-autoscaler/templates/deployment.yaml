{{ include "scaler.deployment" . }}
      containers:
      - {{- include "scaler.container" . | nindent 8 }}
        command: [/cluster-autoscaler]
        ports:
        - {name: metrics, containerPort: 8085}
        livenessProbe:
          httpGet: {path: /health-check, port: metrics}
          initialDelaySeconds: 15
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /health-check, port: metrics}
          periodSeconds: 5
          timeoutSeconds: 5
{{- include "scaler.volumes" (dict "root" .) }}
