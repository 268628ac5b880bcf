agentPool:
  mode: User
  osDiskType: Managed
  osType: Linux
  scaleDownMode: Delete
  scaling:
    maxSize: 10
    minSize: 0
  sku: Standard_D2s_v3
binding:
  annotations:
    scalerbinding.dev/binding-uid: <binding-uid>
    scalerbinding.dev/pool-uid: <pool-uid>
  finalizers:
  - scalerbinding.dev/unbind
  labels:
    cluster.x-k8s.io/cluster-name: life-aks
events:
- Normal Autoscaling (action Autoscaling, from scalerbinding) AzureManagedMachinePool
  web now autoscales from 0 to 10
- Normal Claimed (action Claimed, from scalerbinding) MachinePool web is claimed
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: {}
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
  replicas: 3
scalerStarts: 0
status:
  cluster: life-aks
  conditions:
  - lastTransitionTime: <time>
    message: MachinePool web is claimed
    observedGeneration: 1
    reason: Bound
    status: "True"
    type: Bound
  - lastTransitionTime: <time>
    message: AzureManagedMachinePool web is autoscaling
    observedGeneration: 1
    reason: Running
    status: "True"
    type: ScalerReady
  - lastTransitionTime: <time>
    message: the scaler or the provider writes spec.replicas itself
    observedGeneration: 1
    reason: NotNeeded
    status: "True"
    type: ReplicasSynced
  - lastTransitionTime: <time>
    message: aks needs no capacity published
    observedGeneration: 1
    reason: NotNeeded
    status: "True"
    type: CapacityPublished
  - lastTransitionTime: <time>
    message: the scaler is in charge of the pool
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  maxReplicas: 10
  minReplicas: 0
  observedGeneration: 1
  pool:
    name: web
    uid: <pool-uid>
  replicas: 3
workloadCluster: {}
