exitCode: 1
stderr: ""
stdout:
  changes:
  - after:
      metadata:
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
      spec:
        replicas: 2
    before:
      metadata:
        annotations:
          cluster.x-k8s.io/paused-by-testbed: ""
        labels:
          cluster.x-k8s.io/cluster-name: life-azure
      spec:
        replicas: 2
    kind: MachinePool
    name: life-azure/web
  - after:
      metadata:
        annotations:
          scalerbinding.dev/pool-uid: <pool-uid>
        finalizers:
        - scalerbinding.dev/unbind
        labels:
          cluster.x-k8s.io/cluster-name: life-azure
    before: {}
    kind: ScalerBinding
    name: life-azure/web
  - after:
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
    before:
      owner: capz
    kind: Tags
    name: /subscriptions/sub/resourceGroups/RG-life-azure/providers/Microsoft.Compute/virtualMachineScaleSets/Set-web
  - after:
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
    before: null
    kind: HelmRelease
    name: kube-system/cluster-autoscaler in life-azure/life-azure
  verdicts: []
