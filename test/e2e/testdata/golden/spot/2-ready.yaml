binding:
  annotations:
    scalerbinding.dev/binding-uid: <binding-uid>
    scalerbinding.dev/pool-uid: <pool-uid>
  finalizers:
  - scalerbinding.dev/unbind
  labels:
    cluster.x-k8s.io/cluster-name: life-spot
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: {}
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: spot
    scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AWSMachinePool","name":"life-spot-web","apiGroup":"infrastructure.cluster.x-k8s.io"}]}'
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
          f:scalerbinding.dev/link: {}
  replicas: 2
scalerStarts: 1
spotGroups:
- id: <spot-group>
  imageId: ami-imported
  labels:
  - key: pool
    value: web
  name: scalerbinding-life-spot-life-spot-web
  oceanId: o-life-spot
  resourceLimits:
    maxInstanceCount: 20
  tags:
  - tagKey: from
    tagValue: asg
  taints: []
  userData: life-spot-web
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
    observedGeneration: 1
    reason: Bound
    status: "True"
    type: Bound
  - lastTransitionTime: <time>
    message: spot is looping and has found the pool
    observedGeneration: 1
    reason: Running
    status: "True"
    type: ScalerReady
  - lastTransitionTime: <time>
    message: spec.replicas follows Auto Scaling group life-spot-web
    observedGeneration: 1
    reason: Synced
    status: "True"
    type: ReplicasSynced
  - lastTransitionTime: <time>
    message: spot needs no capacity published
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
  group: <group-arn>
  linkedGroup:
    heartbeat: ACTIVE
    id: <spot-group>
    nodes: 0
  maxReplicas: 20
  mode: Cloud
  observedGeneration: 1
  pool:
    name: web
    uid: <pool-uid>
  profiles:
  - ScalerProfile/default
  replicas: 2
  scaler:
    image: us-docker.pkg.dev/spotit-today/container-labs/spotinst-kubernetes-controller:v2.3.0
    namespace: kube-system
    placement: Workload
    release: spot-controller
tags:
  Name: life-spot-web
  kubernetes.io/cluster/life-spot: owned
  sigs.k8s.io/cluster-api-provider-aws/cluster/life-spot: owned
  sigs.k8s.io/cluster-api-provider-aws/role: node
workloadCluster:
  ClusterRole scalerbinding:kube-system:spot-controller: exists
  ClusterRoleBinding scalerbinding:kube-system:spot-controller: exists
  Deployment kube-system/spot-controller:
    generation: 1
    pod:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        scalerbinding.dev/inputs: 9aa4f87a9fd546f5efab
        scalerbinding.dev/pools: MachinePool/web
      labels:
        app.kubernetes.io/name: spot-controller
        scalerbinding.dev/cluster-name: life-spot
        scalerbinding.dev/cluster-namespace: life-spot
        scalerbinding.dev/scaler: spot
    selector:
      matchLabels:
        app.kubernetes.io/name: spot-controller
        scalerbinding.dev/cluster-name: life-spot
        scalerbinding.dev/cluster-namespace: life-spot
        scalerbinding.dev/scaler: spot
  Role kube-system/spot-controller: exists
  RoleBinding kube-system/spot-controller: exists
  Secret kube-system/sh.helm.release.v1.spot-controller.v1:
    chartDigest: be8208dd637a44772ebd
    labels:
      name: spot-controller
      owner: helm
      scalerbinding.dev/cluster-name: life-spot
      scalerbinding.dev/cluster-namespace: life-spot
      scalerbinding.dev/scaler: spot
      status: deployed
      version: "1"
    values:
      env:
      - name: CLUSTER_IDENTIFIER
        value: life-spot
      - name: DISABLE_AUTO_UPDATE
        value: "true"
      - name: SPOTINST_LEADER_ELECTION_ENABLED
        value: "true"
      - name: POD_ID
        valueFrom:
          fieldRef:
            fieldPath: metadata.uid
      - name: POD_NAME
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      - name: POD_NAMESPACE
        valueFrom:
          fieldRef:
            fieldPath: metadata.namespace
      - name: BASE_SPOTINST_URL
        value: <spot-url>
      record:
        credentials: 8b8c570e90ff4ddb79fd
        minor: 34
        pools:
        - binding: web
          group:
            cloud: aws
            name: life-spot-web
            region: us-east-1
          max: 0
          min: 0
          name: MachinePool/web
          spot:
            import: true
        profile:
          spot:
            credentials:
              secretRef:
                name: keys
        profileName: default
      runtime:
        credentialsSecret: spot-controller-cloud-keys
        image: us-docker.pkg.dev/spotit-today/container-labs/spotinst-kubernetes-controller:v2.3.0
        labels:
          scalerbinding.dev/cluster-name: life-spot
          scalerbinding.dev/cluster-namespace: life-spot
          scalerbinding.dev/scaler: spot
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: 9aa4f87a9fd546f5efab
          scalerbinding.dev/pools: MachinePool/web
        priorityClassName: system-cluster-critical
        resources:
          requests:
            cpu: 100m
            memory: 256Mi
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
  Secret kube-system/spot-controller-cloud-keys:
    keys:
    - SPOTINST_ACCOUNT
    - SPOTINST_TOKEN
    labels:
      scalerbinding.dev/cluster-name: life-spot
      scalerbinding.dev/cluster-namespace: life-spot
      scalerbinding.dev/scaler: spot
  ServiceAccount kube-system/spot-controller: exists
