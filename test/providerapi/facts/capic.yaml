repository: ionos-cloud/cluster-api-provider-ionoscloud
release: v0.6.3
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1alpha1}
kinds:
- name: IonosCloudMachineTemplate
  versions: [v1alpha1]
  spec:
    template!:
      spec!:
        datacenterID!: string
        type: string ENTERPRISE|VCPU =ENTERPRISE
        numCores: integer >=1 =1
        memoryMB: integer >=2048 =3072
        disk!: {image!: {id: string}, sizeGB: integer >=10 =20}
