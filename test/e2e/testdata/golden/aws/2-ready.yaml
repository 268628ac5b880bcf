binding:
  annotations:
    scalerbinding.dev/binding-uid: <binding-uid>
    scalerbinding.dev/pool-uid: <pool-uid>
  finalizers:
  - scalerbinding.dev/unbind
  labels:
    cluster.x-k8s.io/cluster-name: life-aws
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: {}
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
          f:scalerbinding.dev/observed: {}
  replicas: 2
scalerStarts: 1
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
    message: spec.replicas follows Auto Scaling group life-aws-web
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
  maxReplicas: 8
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
    namespace: kube-system
    placement: Workload
    release: cluster-autoscaler
tags:
  Name: life-aws-web
  k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/arch: amd64
  k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/os: linux
  k8s.io/cluster-autoscaler/node-template/label/node.kubernetes.io/instance-type: m5.large
  k8s.io/cluster-autoscaler/node-template/label/pool: web
  k8s.io/cluster-autoscaler/node-template/label/topology.ebs.csi.aws.com/zone: us-east-1a
  k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/region: us-east-1
  k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/zone: us-east-1a
  k8s.io/cluster-autoscaler/node-template/resources/cpu: 1930m
  k8s.io/cluster-autoscaler/node-template/resources/ephemeral-storage: 15Gi
  k8s.io/cluster-autoscaler/node-template/resources/memory: 7400Mi
  k8s.io/cluster-autoscaler/node-template/resources/pods: "110"
  kubernetes.io/cluster/life-aws: owned
  scalerbinding.dev/managed-tags: T77daM6XzZ1gmNEfZdcfRj5DGhDBxkKTbAWhR2Hezu3xuZlDcXEW7IR
  sigs.k8s.io/cluster-api-provider-aws/cluster/life-aws: owned
  sigs.k8s.io/cluster-api-provider-aws/role: node
workloadCluster:
  ClusterRole scalerbinding:kube-system:cluster-autoscaler: exists
  ClusterRoleBinding scalerbinding:kube-system:cluster-autoscaler: exists
  ConfigMap kube-system/cluster-autoscaler-priority-expander:
    data:
      priorities: |
        5: ["^life-aws-web$"]
    labels:
      scalerbinding.dev/cluster-name: life-aws
      scalerbinding.dev/cluster-namespace: life-aws
      scalerbinding.dev/scaler: cluster-autoscaler
  Deployment kube-system/cluster-autoscaler:
    generation: 1
    pod:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        scalerbinding.dev/inputs: 16e1532c60900706ed9b
        scalerbinding.dev/pools: MachinePool/web
      labels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: life-aws
        scalerbinding.dev/cluster-namespace: life-aws
        scalerbinding.dev/scaler: cluster-autoscaler
    selector:
      matchLabels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: life-aws
        scalerbinding.dev/cluster-namespace: life-aws
        scalerbinding.dev/scaler: cluster-autoscaler
  Role kube-system/cluster-autoscaler: exists
  RoleBinding kube-system/cluster-autoscaler: exists
  Secret kube-system/cluster-autoscaler-cloud-keys:
    keys:
    - AWS_ACCESS_KEY_ID
    - AWS_SECRET_ACCESS_KEY
    labels:
      scalerbinding.dev/cluster-name: life-aws
      scalerbinding.dev/cluster-namespace: life-aws
      scalerbinding.dev/scaler: cluster-autoscaler
  Secret kube-system/sh.helm.release.v1.cluster-autoscaler.v1:
    chartDigest: a4e46c465b2ff7220ea8
    labels:
      name: cluster-autoscaler
      owner: helm
      scalerbinding.dev/cluster-name: life-aws
      scalerbinding.dev/cluster-namespace: life-aws
      scalerbinding.dev/scaler: cluster-autoscaler
      status: deployed
      version: "1"
    values:
      args:
      - --cloud-provider=aws
      - --namespace=kube-system
      - --startup-taint=node.cluster.x-k8s.io/uninitialized
      - --enforce-node-group-min-size=true
      - --cordon-node-before-terminating=true
      - --expander=priority,least-waste
      - --scan-interval=5s
      - --nodes=0:8:life-aws-web
      env:
      - name: AWS_REGION
        value: us-east-1
      record:
        credentials: 235e739fd942132f1a58
        minor: 34
        pools:
        - binding: web
          group:
            cloud: aws
            name: life-aws-web
            region: us-east-1
          max: 8
          min: 0
          name: MachinePool/web
          priority: 5
          shape: 40269b365a8f71c26e88
        profile:
          clusterAutoscaler:
            credentials:
              secretRef:
                name: keys
            scanInterval: 5s
        profileName: default
      runtime:
        credentialsSecret: cluster-autoscaler-cloud-keys
        image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
        labels:
          scalerbinding.dev/cluster-name: life-aws
          scalerbinding.dev/cluster-namespace: life-aws
          scalerbinding.dev/scaler: cluster-autoscaler
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: 16e1532c60900706ed9b
          scalerbinding.dev/pools: MachinePool/web
        priorityClassName: system-cluster-critical
        resources:
          requests:
            cpu: 100m
            memory: 300Mi
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
  ServiceAccount kube-system/cluster-autoscaler: exists
