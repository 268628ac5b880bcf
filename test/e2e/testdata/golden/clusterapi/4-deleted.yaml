binding: null
events:
- Normal Claimed (action Claimed, from scalerbinding) MachineDeployment web is claimed
- Normal HandedBack (action HandedBack, from scalerbinding) MachineDeployment web
  is handed back with 4 replicas; its manifest must say the same, or leave replicas
  out
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
- Normal Resized (action Resized, from scalerbinding) the pool's size went from 2
  to 4
managementCluster: {}
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/labels: pool=ci
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused-by-testbed: ""
  labels:
    cluster.x-k8s.io/cluster-name: life-clusterapi
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
    scalerbinding-restore (Update):
      f:metadata:
        f:annotations:
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
  replicas: 4
scalerStarts: unchanged
status: null
workloadCluster: unchanged
