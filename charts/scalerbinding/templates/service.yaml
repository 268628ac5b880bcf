apiVersion: v1
kind: Service
metadata: {{- include "scalerbinding.metadata" (list . "metrics") | nindent 2 }}
spec:
  selector: {{- include "scalerbinding.selector" . | nindent 4 }}
  ports:
  - {name: metrics, port: 8443, targetPort: metrics}
