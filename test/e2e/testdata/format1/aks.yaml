binding:
  metadata:
    annotations:
      scalerbinding.dev/pool-uid: 90ffd97e-b839-4d97-ad0b-f68573e05ea3
    finalizers:
    - scalerbinding.dev/unbind
    labels:
      cluster.x-k8s.io/cluster-name: aks
    name: web
    namespace: aks
  spec:
    deletionPolicy: Release
    maxReplicas: 10
    minReplicas: 0
    poolRef:
      kind: MachinePool
      name: web
    scaler: aks
  status:
    cluster: aks
    conditions:
    - lastTransitionTime: "2026-12-27T11:20:08Z"
      message: MachinePool web is claimed
      observedGeneration: 1
      reason: Bound
      status: "True"
      type: Bound
    - lastTransitionTime: "2026-12-27T11:20:08Z"
      message: AzureManagedMachinePool web is autoscaling
      observedGeneration: 1
      reason: Running
      status: "True"
      type: ScalerReady
    - lastTransitionTime: "2026-12-27T11:20:08Z"
      message: the scaler or the provider writes spec.replicas itself
      observedGeneration: 1
      reason: NotNeeded
      status: "True"
      type: ReplicasSynced
    - lastTransitionTime: "2026-12-27T11:20:08Z"
      message: aks needs no capacity published
      observedGeneration: 1
      reason: NotNeeded
      status: "True"
      type: CapacityPublished
    - lastTransitionTime: "2026-12-27T11:20:08Z"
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
      uid: 90ffd97e-b839-4d97-ad0b-f68573e05ea3
    replicas: 3
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused: ""
    cluster.x-k8s.io/replicas-managed-by: aks
    scalerbinding.dev/claim: '{"binding":"web","autoscaling":{"bounds":{"min":2,"max":5}}}'
  labels:
    cluster.x-k8s.io/cluster-name: aks
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:scalerbinding.dev/claim: {}
    manager: scalerbinding
    operation: Update
    time: "2026-12-27T11:20:08Z"
scaling: 'spec: {scaling: {"maxSize":10,"minSize":0}}'
