repository: nutanix-cloud-native/cluster-api-provider-nutanix
release: v1.10.3
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1}
kinds:
- name: NutanixMachineTemplate
  versions: [v1beta1]
  spec:
    template!:
      spec!:
        bootType: string legacy|uefi
        cluster image: &identifier {type!: string uuid|name, name: string}
        subnet: [*identifier]
        vcpuSockets! vcpusPerSocket!: integer >=1
        memorySize! systemDiskSize!: quantity
        gpus: [{type!: string deviceID|name, name: string, deviceID: integer}]
  status: {capacity: quantities}
