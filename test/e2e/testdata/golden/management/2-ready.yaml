binding:
  annotations:
    scalerbinding.dev/binding-uid: <binding-uid>
    scalerbinding.dev/pool-uid: <pool-uid>
  finalizers:
  - scalerbinding.dev/unbind
  labels:
    cluster.x-k8s.io/cluster-name: life-management
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster:
  Deployment life-management/life-management-cluster-autoscaler:
    generation: 1
    pod:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        scalerbinding.dev/inputs: <digest of the pools and the kubeconfig>
        scalerbinding.dev/pools: MachinePool/web
      labels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: life-management
        scalerbinding.dev/cluster-namespace: life-management
        scalerbinding.dev/scaler: cluster-autoscaler
    selector:
      matchLabels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: life-management
        scalerbinding.dev/cluster-namespace: life-management
        scalerbinding.dev/scaler: cluster-autoscaler
  Secret life-management/sh.helm.release.v1.life-management-cluster-autoscaler.v1:
    chartDigest: a4e46c465b2ff7220ea8
    labels:
      name: life-management-cluster-autoscaler
      owner: helm
      scalerbinding.dev/cluster-name: life-management
      scalerbinding.dev/cluster-namespace: life-management
      scalerbinding.dev/scaler: cluster-autoscaler
      status: deployed
      version: "1"
    values:
      args:
      - --cloud-provider=aws
      - --namespace=kube-system
      - --kubeconfig=/etc/workload/value
      - --startup-taint=node.cluster.x-k8s.io/uninitialized
      - --enforce-node-group-min-size=true
      - --cordon-node-before-terminating=true
      - --expander=least-waste
      - --nodes=0:10:life-management-web
      env:
      - name: AWS_REGION
        value: us-east-1
      record:
        kubeconfig:
          key: value
          secret: life-management-kubeconfig
        kubeconfigDigest: <digest of the kubeconfig>
        minor: 34
        pools:
        - binding: web
          group:
            cloud: aws
            name: life-management-web
            region: us-east-1
          max: 10
          min: 0
          name: MachinePool/web
          shape: e6e45f6a906a90d87041
        profile:
          placement: Management
        profileName: default
      runtime:
        image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
        kubeconfigSecret: life-management-kubeconfig
        labels:
          scalerbinding.dev/cluster-name: life-management
          scalerbinding.dev/cluster-namespace: life-management
          scalerbinding.dev/scaler: cluster-autoscaler
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: <digest of the pools and the kubeconfig>
          scalerbinding.dev/pools: MachinePool/web
        resources:
          requests:
            cpu: 100m
            memory: 300Mi
  ServiceAccount life-management/life-management-cluster-autoscaler: exists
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
    scalerbinding-shield (Apply):
      f:metadata:
        f:annotations:
          f:cluster.x-k8s.io/replicas-managed-by: {}
  replicas: 2
scalerStarts: 1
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
    observedGeneration: 1
    reason: Bound
    status: "True"
    type: Bound
  - lastTransitionTime: <time>
    message: cluster-autoscaler is looping and has found the pool
    observedGeneration: 1
    reason: Running
    status: "True"
    type: ScalerReady
  - lastTransitionTime: <time>
    message: spec.replicas follows Auto Scaling group life-management-web
    observedGeneration: 1
    reason: Synced
    status: "True"
    type: ReplicasSynced
  - lastTransitionTime: <time>
    message: the scaler can see what a new node would look like
    observedGeneration: 1
    reason: Published
    status: "True"
    type: CapacityPublished
  - lastTransitionTime: <time>
    message: the scaler is in charge of the pool
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  group: <group-arn>
  maxReplicas: 10
  minReplicas: 0
  mode: Cloud
  observedGeneration: 1
  pool:
    name: web
    uid: <pool-uid>
  profiles:
  - ScalerProfile/default
  replicas: 2
  scaler:
    image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
    namespace: life-management
    placement: Management
    release: life-management-cluster-autoscaler
tags:
  Name: life-management-web
  k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/arch: amd64
  k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/os: linux
  k8s.io/cluster-autoscaler/node-template/label/node.kubernetes.io/instance-type: m5.large
  k8s.io/cluster-autoscaler/node-template/label/topology.ebs.csi.aws.com/zone: us-east-1a
  k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/region: us-east-1
  k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/zone: us-east-1a
  k8s.io/cluster-autoscaler/node-template/resources/cpu: "2"
  k8s.io/cluster-autoscaler/node-template/resources/ephemeral-storage: 15Gi
  k8s.io/cluster-autoscaler/node-template/resources/memory: 8Gi
  k8s.io/cluster-autoscaler/node-template/resources/pods: "110"
  kubernetes.io/cluster/life-management: owned
  scalerbinding.dev/managed-tags: T77daM6XzZ1gmNERj5DGhDBxkKTbAWhR2Hezu3xuZlDcXEW7IR
  sigs.k8s.io/cluster-api-provider-aws/cluster/life-management: owned
  sigs.k8s.io/cluster-api-provider-aws/role: node
workloadCluster: {}
