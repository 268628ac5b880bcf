# One binding for each labelled pool of each production cluster, in any namespace. A pool's annotations
# scalerbinding.dev/min-replicas and scalerbinding.dev/max-replicas beat these bounds.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBindingSet
metadata:
  name: workers
spec:
  clusterSelector:
    matchLabels: {env: prod}
  poolSelector:
    matchLabels: {autoscale: "true"}
  template:
    spec:
      scaler: cluster-autoscaler
      minReplicas: 0
      maxReplicas: 20
