# All that a pool needs. Its bounds are its Auto Scaling group's.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: workers
spec:
  poolRef: {name: workers}
  scaler: cluster-autoscaler
---
# A pool with narrower bounds, options of its own, and a label that a script sets where the operator cannot see it.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: gpu
spec:
  poolRef: {name: gpu}
  scaler: cluster-autoscaler
  minReplicas: 0
  maxReplicas: 8
  capacity:
    labels: {example.com/driver: "570"}
  clusterAutoscaler:
    scaleDownUnneededTime: 5m
    priority: 10
