agentPool:
  mode: User
  osDiskType: Managed
  osType: Linux
  scaleDownMode: Delete
  scaling:
    maxSize: 5
    minSize: 2
  sku: Standard_D2s_v3
binding: null
events:
- Normal Autoscaling (action Autoscaling, from scalerbinding) AzureManagedMachinePool
  web now autoscales from 0 to 10
- Normal Claimed (action Claimed, from scalerbinding) MachinePool web is claimed
- Normal HandedBack (action HandedBack, from scalerbinding) MachinePool web is handed
  back with 4 replicas; its manifest must say the same, or leave replicas out
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
- Normal Resized (action Resized, from scalerbinding) the pool's size went from 3
  to 4
managementCluster: unchanged
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused-by-testbed: ""
    cluster.x-k8s.io/replicas-managed-by: aks
  labels:
    cluster.x-k8s.io/cluster-name: life-aks
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
  replicas: 4
scalerStarts: unchanged
status: null
workloadCluster: unchanged
