apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: manager
  namespace: system
spec:
  # Neither a single replica nor a broken one holds up a drain.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: scalerbinding
