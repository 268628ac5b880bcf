apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: scalerbinding
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: scalerbinding
  endpoints:
  - port: metrics
    path: /metrics
    scheme: https
    # Keeps a binding's namespace from being replaced by the operator's.
    honorLabels: true
    authorization:
      credentials: {name: scalerbinding-scraper, key: token}
    tlsConfig:
      insecureSkipVerify: true
