repository: kubernetes-sigs/cluster-api-provider-vsphere
release: v1.16.1
group: vmware.infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1, v1beta2: v1beta2}
kinds:
- name: VSphereMachineTemplate
  versions: [v1beta1, v1beta2]
  spec:
    template!:
      spec!@v1beta1 spec@v1beta2: {className! imageName! storageClass: string}
  status:
    capacity: quantities
    nodeInfo@v1beta2: {architecture: string amd64|arm64|s390x|ppc64le, operatingSystem: string linux|windows}
