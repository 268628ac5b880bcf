binding: unchanged
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Mirrored (action Mirrored, from scalerbinding) spec.replicas of MachinePool
  web went from 2 to 4, the size of Auto Scaling group life-management-web
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: unchanged
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: "2"
    capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 15Gi
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=m5.large,topology.ebs.csi.aws.com/zone=us-east-1a,topology.kubernetes.io/region=us-east-1,topology.kubernetes.io/zone=us-east-1a
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 8Gi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: by-hand
    scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AWSMachinePool","name":"life-management-web","apiGroup":"infrastructure.cluster.x-k8s.io"}],"adoptedMark":"by-hand","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk":null,"capacity.cluster-autoscaler.kubernetes.io/labels":null,"capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
    scalerbinding.dev/instances: <digest of the instances>
  labels:
    cluster.x-k8s.io/cluster-name: life-management
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:scalerbinding.dev/claim: {}
          f:scalerbinding.dev/instances: {}
      f:spec:
        f:replicas: {}
    scalerbinding-shield (Apply):
      f:metadata:
        f:annotations:
          f:cluster.x-k8s.io/replicas-managed-by: {}
  replicas: 4
scalerStarts: unchanged
status:
  capacity:
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: m5.large
      topology.ebs.csi.aws.com/zone: us-east-1a
      topology.kubernetes.io/region: us-east-1
      topology.kubernetes.io/zone: us-east-1a
    resources:
      cpu: "2"
      ephemeral-storage: 15Gi
      memory: 8Gi
      pods: "110"
    sources:
      labels:
        kubernetes.io/arch: Image
        kubernetes.io/os: Image
        node.kubernetes.io/instance-type: Infrastructure
        topology.ebs.csi.aws.com/zone: Infrastructure
        topology.kubernetes.io/region: Infrastructure
        topology.kubernetes.io/zone: Infrastructure
      resources:
        cpu: MachineType
        ephemeral-storage: Image
        memory: MachineType
        pods: Default
  cluster: life-management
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
    message: spec.replicas follows Auto Scaling group life-management-web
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
  group: <group-arn>
  maxReplicas: 10
  minReplicas: 0
  mode: Cloud
  observedGeneration: 2
  pool:
    name: web
    uid: <pool-uid>
  profiles:
  - ScalerProfile/default
  replicas: 4
  scaler:
    image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
    namespace: life-management
    placement: Management
    release: life-management-cluster-autoscaler
tags: unchanged
workloadCluster: unchanged
