binding: unchanged
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Mirrored (action Mirrored, from scalerbinding) spec.replicas of MachinePool
  web went from 2 to 4, the size of Auto Scaling group life-aws-web
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: unchanged
pool:
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: 1930m
    capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 15Gi
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=m5.large,pool=web,topology.ebs.csi.aws.com/zone=us-east-1a,topology.kubernetes.io/region=us-east-1,topology.kubernetes.io/zone=us-east-1a
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
    capacity.cluster-autoscaler.kubernetes.io/memory: 7400Mi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "8"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: cluster-autoscaler
    scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AWSMachinePool","name":"life-aws-web","apiGroup":"infrastructure.cluster.x-k8s.io"}],"previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":null,"capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk":null,"capacity.cluster-autoscaler.kubernetes.io/labels":null,"capacity.cluster-autoscaler.kubernetes.io/maxPods":null,"capacity.cluster-autoscaler.kubernetes.io/memory":null}}'
    scalerbinding.dev/instances: <digest of the instances>
    scalerbinding.dev/observed: '{"machine":"b4e8729330baaf2fedcc","settings":"1-5c949ae312f475472776","allocatableMilli":{"cpu":1930,"memory":7759462400000,"pods":110000}}'
  labels:
    cluster.x-k8s.io/cluster-name: life-aws
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          .: {}
          f:capacity.cluster-autoscaler.kubernetes.io/cpu: {}
          f:capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: {}
          f:capacity.cluster-autoscaler.kubernetes.io/labels: {}
          f:capacity.cluster-autoscaler.kubernetes.io/maxPods: {}
          f:capacity.cluster-autoscaler.kubernetes.io/memory: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:cluster.x-k8s.io/replicas-managed-by: {}
          f:scalerbinding.dev/claim: {}
          f:scalerbinding.dev/instances: {}
          f:scalerbinding.dev/observed: {}
      f:spec:
        f:replicas: {}
  replicas: 4
scalerStarts: unchanged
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
    resources:
      cpu: 1930m
      ephemeral-storage: 15Gi
      memory: 7400Mi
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
        cpu: Observed
        ephemeral-storage: Image
        memory: Observed
        pods: Observed
  cluster: life-aws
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
    message: spec.replicas follows Auto Scaling group life-aws-web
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
  maxReplicas: 8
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
    namespace: kube-system
    placement: Workload
    release: cluster-autoscaler
tags: unchanged
workloadCluster: unchanged
