# The manager's certificate is self-signed and goes unchecked, so Prometheus sends it a token that can read only metrics.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: scalerbinding-scraper
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  name: scalerbinding-scraper
  annotations:
    kubernetes.io/service-account.name: scalerbinding-scraper
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: scalerbinding-scraper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: scalerbinding-metrics-reader
subjects:
- kind: ServiceAccount
  name: scalerbinding-scraper
