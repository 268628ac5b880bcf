binding: unchanged
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Mirrored (action Mirrored, from scalerbinding) spec.replicas of MachinePool
  web went from 2 to 4, the size of scale set set-web
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: unchanged
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: "12"
    capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 100Gi
    capacity.cluster-autoscaler.kubernetes.io/gpu-count: "2"
    capacity.cluster-autoscaler.kubernetes.io/gpu-type: nvidia.com/gpu
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=Standard_NC12s_v3,topology.disk.csi.azure.com/zone=westeurope-2,topology.kubernetes.io/region=westeurope,topology.kubernetes.io/zone=westeurope-2
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 224Gi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/paused-by-testbed: ""
    cluster.x-k8s.io/replicas-managed-by: cluster-autoscaler
    scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AzureMachinePool","name":"web","apiGroup":"infrastructure.cluster.x-k8s.io"}],"previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk":null,"capacity.cluster-autoscaler.kubernetes.io/gpu-count":null,"capacity.cluster-autoscaler.kubernetes.io/gpu-type":null,"capacity.cluster-autoscaler.kubernetes.io/labels":null,"capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
  labels:
    cluster.x-k8s.io/cluster-name: life-azure
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: {}
          f:capacity.cluster-autoscaler.kubernetes.io/gpu-count: {}
          f:capacity.cluster-autoscaler.kubernetes.io/gpu-type: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:cluster.x-k8s.io/replicas-managed-by: {}
          f:scalerbinding.dev/claim: {}
      f:spec:
        f:replicas: {}
  replicas: 4
scalerStarts: unchanged
status:
  capacity:
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: Standard_NC12s_v3
      topology.disk.csi.azure.com/zone: westeurope-2
      topology.kubernetes.io/region: westeurope
      topology.kubernetes.io/zone: westeurope-2
    notes:
    - one GPU pod may buy several nodes, since the autoscaler waits for the device
      plugin only on a node that has the label kubernetes.azure.com/accelerator; add
      it, with the GPU's model as its value, to the kubelet's node-labels in the bootstrap
      config (up to 1.31 the autoscaler goes by the label accelerator instead)
    resources:
      cpu: "12"
      ephemeral-storage: 100Gi
      memory: 224Gi
      nvidia.com/gpu: "2"
      pods: "110"
    sources:
      labels:
        kubernetes.io/arch: MachineType
        kubernetes.io/os: Infrastructure
        node.kubernetes.io/instance-type: Infrastructure
        topology.disk.csi.azure.com/zone: Infrastructure
        topology.kubernetes.io/region: Infrastructure
        topology.kubernetes.io/zone: Infrastructure
      resources:
        cpu: MachineType
        ephemeral-storage: Infrastructure
        memory: MachineType
        nvidia.com/gpu: MachineType
        pods: Default
  cluster: life-azure
  conditions:
  - lastTransitionTime: <time>
    message: MachinePool web is claimed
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
    message: spec.replicas follows scale set set-web
    observedGeneration: 2
    reason: Synced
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
  group: /subscriptions/sub/resourceGroups/RG-life-azure/providers/Microsoft.Compute/virtualMachineScaleSets/Set-web
  maxReplicas: 10
  minReplicas: 0
  mode: Cloud
  observedGeneration: 2
  pool:
    name: web
    uid: <pool-uid>
  replicas: 4
  scaler:
    image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
    namespace: kube-system
    placement: Workload
    release: cluster-autoscaler
tags: unchanged
workloadCluster: unchanged
