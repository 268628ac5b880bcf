agentPool: unchanged
binding: unchanged
events:
- Normal Autoscaling (action Autoscaling, from scalerbinding) AzureManagedMachinePool
  web now autoscales from 0 to 10
- Normal Claimed (action Claimed, from scalerbinding) MachinePool web is claimed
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
    scalerbinding.dev/claim: '{"binding":"web","autoscaling":{"bounds":{"min":2,"max":5}}}'
  labels:
    cluster.x-k8s.io/cluster-name: life-aks
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:scalerbinding.dev/claim: {}
  replicas: 4
scalerStarts: unchanged
status:
  cluster: life-aks
  conditions:
  - lastTransitionTime: <time>
    message: MachinePool web is claimed
    observedGeneration: 2
    reason: Bound
    status: "True"
    type: Bound
  - lastTransitionTime: <time>
    message: AzureManagedMachinePool web is autoscaling
    observedGeneration: 2
    reason: Running
    status: "True"
    type: ScalerReady
  - lastTransitionTime: <time>
    message: the scaler or the provider writes spec.replicas itself
    observedGeneration: 2
    reason: NotNeeded
    status: "True"
    type: ReplicasSynced
  - lastTransitionTime: <time>
    message: aks needs no capacity published
    observedGeneration: 2
    reason: NotNeeded
    status: "True"
    type: CapacityPublished
  - lastTransitionTime: <time>
    message: the scaler is in charge of the pool
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  maxReplicas: 10
  minReplicas: 0
  observedGeneration: 2
  pool:
    name: web
    uid: <pool-uid>
  replicas: 4
workloadCluster: unchanged
