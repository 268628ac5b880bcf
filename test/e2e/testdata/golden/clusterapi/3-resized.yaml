binding: unchanged
events:
- Normal Claimed (action Claimed, from scalerbinding) MachineDeployment web is claimed
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
- Normal Resized (action Resized, from scalerbinding) the pool's size went from 2
  to 4
managementCluster: unchanged
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: "8"
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,pool=ci
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 32Gi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused-by-testbed: ""
    scalerbinding.dev/claim: '{"binding":"web","mode":"ClusterAPI","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/labels":"pool=ci","capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
  labels:
    cluster.x-k8s.io/cluster-name: life-clusterapi
    scalerbinding.dev/pool: 71763af9ea03888999b8
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:scalerbinding.dev/claim: {}
        f:labels:
          f:scalerbinding.dev/pool: {}
  replicas: 4
scalerStarts: unchanged
status:
  capacity:
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/os: linux
      pool: ci
    resources:
      cpu: "8"
      memory: 32Gi
      pods: "110"
    sources:
      labels:
        kubernetes.io/arch: Default
        kubernetes.io/os: Default
        pool: Annotation
      resources:
        cpu: Infrastructure
        memory: Infrastructure
        pods: Default
  cluster: life-clusterapi
  conditions:
  - lastTransitionTime: <time>
    message: MachineDeployment web is claimed
    observedGeneration: 2
    reason: Bound
    status: "True"
    type: Bound
  - lastTransitionTime: <time>
    message: cluster-autoscaler is looping and has found the pool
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
    message: the scaler can see what a new node would look like
    observedGeneration: 2
    reason: Published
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
  mode: ClusterAPI
  observedGeneration: 2
  pool:
    name: web
    uid: <pool-uid>
  replicas: 4
  scaler:
    image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
    namespace: life-clusterapi
    placement: Management
    release: life-clusterapi-cluster-autoscaler
workloadCluster: unchanged
