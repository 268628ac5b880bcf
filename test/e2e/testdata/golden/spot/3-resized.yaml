binding: unchanged
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Mirrored (action Mirrored, from scalerbinding) spec.replicas of MachinePool
  web went from 2 to 4, the size of Auto Scaling group life-spot-web
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: unchanged
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: spot
    scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AWSMachinePool","name":"life-spot-web","apiGroup":"infrastructure.cluster.x-k8s.io"}]}'
    scalerbinding.dev/instances: <digest of the instances>
    scalerbinding.dev/link: '{"id":"<spot-group>","labels":["pool"]}'
  labels:
    cluster.x-k8s.io/cluster-name: life-spot
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          .: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:cluster.x-k8s.io/replicas-managed-by: {}
          f:scalerbinding.dev/claim: {}
          f:scalerbinding.dev/instances: {}
          f:scalerbinding.dev/link: {}
      f:spec:
        f:replicas: {}
  replicas: 4
scalerStarts: unchanged
spotGroups: unchanged
status:
  capacity:
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: m5.large
      pool: web
      topology.ebs.csi.aws.com/zone: us-east-1a
      topology.kubernetes.io/region: us-east-1
      topology.kubernetes.io/zone: us-east-1a
    notes:
    - Ocean is told that its nodes have pool=web, but only the virtual node group's
      user data puts labels and taints on a node; when these change, change that too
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
        pool: Bootstrap
        topology.ebs.csi.aws.com/zone: Infrastructure
        topology.kubernetes.io/region: Infrastructure
        topology.kubernetes.io/zone: Infrastructure
      resources:
        cpu: MachineType
        ephemeral-storage: Image
        memory: MachineType
        pods: Default
  cluster: life-spot
  conditions:
  - lastTransitionTime: <time>
    message: MachinePool web is claimed
    observedGeneration: 2
    reason: Bound
    status: "True"
    type: Bound
  - lastTransitionTime: <time>
    message: spot is looping and has found the pool
    observedGeneration: 2
    reason: Running
    status: "True"
    type: ScalerReady
  - lastTransitionTime: <time>
    message: spec.replicas follows Auto Scaling group life-spot-web
    observedGeneration: 2
    reason: Synced
    status: "True"
    type: ReplicasSynced
  - lastTransitionTime: <time>
    message: spot needs no capacity published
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
  group: <group-arn>
  linkedGroup:
    heartbeat: ACTIVE
    id: <spot-group>
    nodes: 0
  maxReplicas: 20
  mode: Cloud
  observedGeneration: 2
  pool:
    name: web
    uid: <pool-uid>
  profiles:
  - ScalerProfile/default
  replicas: 4
  scaler:
    image: us-docker.pkg.dev/spotit-today/container-labs/spotinst-kubernetes-controller:v2.3.0
    namespace: kube-system
    placement: Workload
    release: spot-controller
tags: unchanged
workloadCluster: unchanged
