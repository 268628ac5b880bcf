repository: kubernetes-sigs/cluster-api-provider-vsphere
release: v1.16.1
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1, v1beta2: v1beta2}
kinds:
- name: VSphereMachineTemplate
  versions: [v1beta1, v1beta2]
  spec:
    template!:
      spec!@v1beta1 spec@v1beta2:
        template! os server datacenter datastore folder resourcePool storagePolicyName thumbprint snapshot: string
        network!: {devices!: [{networkName!: string, dhcp4: boolean}]}
        cloneMode@v1beta1: string
        cloneMode@v1beta2: string fullClone|linkedClone
        numCPUs@v1beta1 numCoresPerSocket@v1beta1 memoryMiB@v1beta1 diskGiB@v1beta1: integer
        numCPUs@v1beta2: integer >=2
        numCoresPerSocket@v1beta2: integer >=0
        memoryMiB@v1beta2 diskGiB@v1beta2: integer >=1
        additionalDisksGiB: [integer]
        pciDevices: [{vendorId deviceId: integer, vGPUProfile customLabel: string}]
