binding:
  annotations:
    scalerbinding.dev/binding-uid: <binding-uid>
    scalerbinding.dev/pool-uid: <pool-uid>
  finalizers:
  - scalerbinding.dev/unbind
  labels:
    cluster.x-k8s.io/cluster-name: life-escalator
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: {}
pool:
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/replicas-managed-by: escalator
    scalerbinding.dev/claim: '{"binding":"web","mode":"Cloud","infrastructure":[{"kind":"AWSMachinePool","name":"life-escalator-web","apiGroup":"infrastructure.cluster.x-k8s.io"}]}'
  labels:
    cluster.x-k8s.io/cluster-name: life-escalator
  managedFields:
    scalerbinding (Update):
      f:metadata:
        f:annotations:
          .: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: {}
          f:cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: {}
          f:cluster.x-k8s.io/replicas-managed-by: {}
          f:scalerbinding.dev/claim: {}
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
  cluster: life-escalator
  conditions:
  - lastTransitionTime: <time>
    message: MachinePool web is claimed
    observedGeneration: 1
    reason: Bound
    status: "True"
    type: Bound
  - lastTransitionTime: <time>
    message: escalator is looping and has found the pool
    observedGeneration: 1
    reason: Running
    status: "True"
    type: ScalerReady
  - lastTransitionTime: <time>
    message: spec.replicas follows Auto Scaling group life-escalator-web
    observedGeneration: 1
    reason: Synced
    status: "True"
    type: ReplicasSynced
  - lastTransitionTime: <time>
    message: escalator needs no capacity published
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
  maxReplicas: 10
  minReplicas: 0
  mode: Cloud
  observedGeneration: 1
  pool:
    name: web
    uid: <pool-uid>
  replicas: 2
  scaler:
    image: ghcr.io/atlassian/escalator:v1.16.2
    namespace: kube-system
    placement: Workload
    release: escalator
tags:
  Name: life-escalator-web
  kubernetes.io/cluster/life-escalator: owned
  sigs.k8s.io/cluster-api-provider-aws/cluster/life-escalator: owned
  sigs.k8s.io/cluster-api-provider-aws/role: node
workloadCluster:
  ClusterRole scalerbinding:kube-system:escalator: exists
  ClusterRoleBinding scalerbinding:kube-system:escalator: exists
  ConfigMap kube-system/escalator:
    data:
      nodegroups.json: |-
        {
          "node_groups": [
            {
              "name": "binding/web",
              "label_key": "pool",
              "label_value": "web",
              "cloud_provider_group_name": "life-escalator-web",
              "min_nodes": 0,
              "max_nodes": 0,
              "taint_lower_capacity_threshold_percent": 10,
              "taint_upper_capacity_threshold_percent": 40,
              "scale_up_threshold_percent": 70,
              "slow_node_removal_rate": 2,
              "fast_node_removal_rate": 5,
              "soft_delete_grace_period": "1m",
              "hard_delete_grace_period": "10m",
              "scale_up_cool_down_period": "2m",
              "taint_effect": "NoSchedule",
              "scale_on_starve": false
            }
          ]
        }
    labels:
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: escalator
      scalerbinding.dev/cluster-name: life-escalator
      scalerbinding.dev/cluster-namespace: life-escalator
      scalerbinding.dev/scaler: escalator
  Deployment kube-system/escalator:
    generation: 1
    pod:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        scalerbinding.dev/inputs: 7976821c50a2f13df1d1
        scalerbinding.dev/pools: MachinePool/web
      labels:
        app.kubernetes.io/name: escalator
        scalerbinding.dev/cluster-name: life-escalator
        scalerbinding.dev/cluster-namespace: life-escalator
        scalerbinding.dev/scaler: escalator
    selector:
      matchLabels:
        app.kubernetes.io/name: escalator
        scalerbinding.dev/cluster-name: life-escalator
        scalerbinding.dev/cluster-namespace: life-escalator
        scalerbinding.dev/scaler: escalator
  Role kube-system/escalator: exists
  RoleBinding kube-system/escalator: exists
  Secret kube-system/sh.helm.release.v1.escalator.v1:
    chartDigest: 642041ce3dcfbeb88184
    labels:
      name: escalator
      owner: helm
      scalerbinding.dev/cluster-name: life-escalator
      scalerbinding.dev/cluster-namespace: life-escalator
      scalerbinding.dev/scaler: escalator
      status: deployed
      version: "1"
    values:
      args:
      - --nodegroups=/etc/escalator/nodegroups.json
      - --scaninterval=1m
      - --leader-elect
      - --leader-elect-config-namespace=kube-system
      - --leader-elect-config-name=escalator-leader-elect
      config: |-
        {
          "node_groups": [
            {
              "name": "binding/web",
              "label_key": "pool",
              "label_value": "web",
              "cloud_provider_group_name": "life-escalator-web",
              "min_nodes": 0,
              "max_nodes": 0,
              "taint_lower_capacity_threshold_percent": 10,
              "taint_upper_capacity_threshold_percent": 40,
              "scale_up_threshold_percent": 70,
              "slow_node_removal_rate": 2,
              "fast_node_removal_rate": 5,
              "soft_delete_grace_period": "1m",
              "hard_delete_grace_period": "10m",
              "scale_up_cool_down_period": "2m",
              "taint_effect": "NoSchedule",
              "scale_on_starve": false
            }
          ]
        }
      env:
      - name: AWS_REGION
        value: us-east-1
      - name: POD_NAME
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      record:
        minor: 34
        pools:
        - binding: web
          escalator:
            nodeLabel:
              key: pool
              value: web
          group:
            cloud: aws
            name: life-escalator-web
            region: us-east-1
          max: 0
          min: 0
          name: MachinePool/web
        profileName: default
      runtime:
        image: ghcr.io/atlassian/escalator:v1.16.2
        labels:
          scalerbinding.dev/cluster-name: life-escalator
          scalerbinding.dev/cluster-namespace: life-escalator
          scalerbinding.dev/scaler: escalator
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: 7976821c50a2f13df1d1
          scalerbinding.dev/pools: MachinePool/web
        priorityClassName: system-cluster-critical
        resources:
          requests:
            cpu: 50m
            memory: 128Mi
        tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: CriticalAddonsOnly
          operator: Exists
  ServiceAccount kube-system/escalator: exists
