binding: null
events:
- Normal HandedBack (action HandedBack, from scalerbinding) MachinePool web is handed
  back with 4 replicas; its manifest must say the same, or leave replicas out
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Mirrored (action Mirrored, from scalerbinding) spec.replicas of MachinePool
  web went from 2 to 4, the size of scale set set-web
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: unchanged
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused-by-testbed: ""
  labels:
    cluster.x-k8s.io/cluster-name: life-azure
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
      f:spec:
        f:replicas: {}
  replicas: 4
scalerStarts: unchanged
status: null
tags:
  owner: capz
workloadCluster: {}
