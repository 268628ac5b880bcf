binding: null
events:
- Normal HandedBack (action HandedBack, from scalerbinding) MachinePool web is handed
  back with 4 replicas; its manifest must say the same, or leave replicas out
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Mirrored (action Mirrored, from scalerbinding) spec.replicas of MachinePool
  web went from 2 to 4, the size of Auto Scaling group life-spot-web
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
- Warning NodesRemain (action NodesRemain, from scalerbinding) Ocean still holds the
  nodes of its group <spot-group>, and its agent has been removed from the cluster;
  remove them there if they are not wanted
managementCluster: unchanged
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
  labels:
    cluster.x-k8s.io/cluster-name: life-spot
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          .: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
      f:spec:
        f:replicas: {}
  replicas: 4
scalerStarts: unchanged
spotGroups: unchanged
status: null
tags: unchanged
workloadCluster: {}
