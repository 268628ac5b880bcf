apiVersion: v1
kind: Service
metadata:
  name: metrics
  namespace: system
spec:
  selector:
    app.kubernetes.io/name: scalerbinding
  ports:
  - {name: metrics, port: 8443, targetPort: metrics}
