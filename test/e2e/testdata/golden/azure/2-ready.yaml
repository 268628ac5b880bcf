binding:
  annotations:
    scalerbinding.dev/binding-uid: <binding-uid>
    scalerbinding.dev/pool-uid: <pool-uid>
  finalizers:
  - scalerbinding.dev/unbind
  labels:
    cluster.x-k8s.io/cluster-name: life-azure
events:
- Normal Marked (action Marked, from scalerbinding) MachinePool web is claimed and
  marked as externally managed
- Normal Ready (action Ready, from scalerbinding) the scaler is in charge of the pool
managementCluster: {}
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
  replicas: 2
scalerStarts: 1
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
    message: spec.replicas follows scale set set-web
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
  group: /subscriptions/sub/resourceGroups/RG-life-azure/providers/Microsoft.Compute/virtualMachineScaleSets/Set-web
  maxReplicas: 10
  minReplicas: 0
  mode: Cloud
  observedGeneration: 1
  pool:
    name: web
    uid: <pool-uid>
  replicas: 2
  scaler:
    image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
    namespace: kube-system
    placement: Workload
    release: cluster-autoscaler
tags:
  k8s.io_cluster-autoscaler_node-template_label_kubernetes.io_arch: amd64
  k8s.io_cluster-autoscaler_node-template_label_kubernetes.io_os: linux
  k8s.io_cluster-autoscaler_node-template_label_node.kubernetes.io_instance-type: Standard_NC12s_v3
  k8s.io_cluster-autoscaler_node-template_label_topology.disk.csi.azure.com_zone: westeurope-2
  k8s.io_cluster-autoscaler_node-template_label_topology.kubernetes.io_region: westeurope
  k8s.io_cluster-autoscaler_node-template_label_topology.kubernetes.io_zone: westeurope-2
  k8s.io_cluster-autoscaler_node-template_resources_cpu: "12"
  k8s.io_cluster-autoscaler_node-template_resources_ephemeral-storage: 100Gi
  k8s.io_cluster-autoscaler_node-template_resources_memory: 224Gi
  k8s.io_cluster-autoscaler_node-template_resources_nvidia.com_gpu: "2"
  k8s.io_cluster-autoscaler_node-template_resources_pods: "110"
  owner: capz
  scalerbinding.dev_managed-tags: IZx-KCqboZDXgN6xUGTVpn06BW8pq9kcrRPvcjb0vV4OG31G85-pkBE
workloadCluster:
  ClusterRole scalerbinding:kube-system:cluster-autoscaler: exists
  ClusterRoleBinding scalerbinding:kube-system:cluster-autoscaler: exists
  Deployment kube-system/cluster-autoscaler:
    generation: 1
    pod:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        scalerbinding.dev/inputs: 987892fa81b584bf6bd4
        scalerbinding.dev/pools: MachinePool/web
      labels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: life-azure
        scalerbinding.dev/cluster-namespace: life-azure
        scalerbinding.dev/scaler: cluster-autoscaler
    selector:
      matchLabels:
        app.kubernetes.io/name: cluster-autoscaler
        scalerbinding.dev/cluster-name: life-azure
        scalerbinding.dev/cluster-namespace: life-azure
        scalerbinding.dev/scaler: cluster-autoscaler
  Role kube-system/cluster-autoscaler: exists
  RoleBinding kube-system/cluster-autoscaler: exists
  Secret kube-system/sh.helm.release.v1.cluster-autoscaler.v1:
    chartDigest: a4e46c465b2ff7220ea8
    labels:
      name: cluster-autoscaler
      owner: helm
      scalerbinding.dev/cluster-name: life-azure
      scalerbinding.dev/cluster-namespace: life-azure
      scalerbinding.dev/scaler: cluster-autoscaler
      status: deployed
      version: "1"
    values:
      args:
      - --cloud-provider=azure
      - --namespace=kube-system
      - --startup-taint=node.cluster.x-k8s.io/uninitialized
      - --enforce-node-group-min-size=true
      - --cordon-node-before-terminating=true
      - --expander=least-waste
      - --nodes=0:10:Set-web
      env:
      - name: ARM_CLOUD
        value: AzurePublicCloud
      - name: ARM_RESOURCE_GROUP
        value: RG-life-azure
      - name: ARM_SUBSCRIPTION_ID
        value: sub
      - name: ARM_USE_MANAGED_IDENTITY_EXTENSION
        value: "true"
      - name: ARM_VM_TYPE
        value: vmss
      - name: AZURE_ENABLE_DYNAMIC_INSTANCE_LIST
        value: "true"
      - name: LOCATION
        value: westeurope
      record:
        minor: 34
        pools:
        - binding: web
          group:
            cloud: azure
            name: Set-web
            parent: RG-life-azure
            region: westeurope
            subscription: sub
          max: 10
          min: 0
          name: MachinePool/web
          shape: d30c41a963795245e4f5
        profileName: default
      runtime:
        image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
        labels:
          scalerbinding.dev/cluster-name: life-azure
          scalerbinding.dev/cluster-namespace: life-azure
          scalerbinding.dev/scaler: cluster-autoscaler
        nodeSelector:
          kubernetes.io/os: linux
        podAnnotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          scalerbinding.dev/inputs: 987892fa81b584bf6bd4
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
