apiVersion: v1
kind: Namespace
metadata:
  name: scalerbinding-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
