repository: ionos-cloud/cluster-api-provider-proxmox
release: v0.9.0
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1alpha2, v1beta2: v1alpha2}
kinds:
- name: ProxmoxMachineTemplate
  versions: [v1alpha1, v1alpha2]
  spec@v1alpha1 spec!@v1alpha2:
    template!:
      spec!:
        sourceNode: string
        templateID memoryMiB@v1alpha1: integer
        memoryMiB@v1alpha2: integer >=0
        numSockets numCores: integer >=1
        format: string raw|qcow2|vmdk
        full: boolean =true
        disks: {bootVolume: {disk!: string, sizeGb!: integer >=5}}
        network@v1alpha1 network!@v1alpha2: object
