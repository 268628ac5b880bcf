repository: kubernetes-sigs/cluster-api-provider-openstack
release: v0.15.0-beta.0
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1, v1beta2: v1beta2}
kinds:
- name: OpenStackMachineTemplate
  versions: [v1beta1, v1beta2]
  spec:
    template!:
      spec!:
        flavor@v1beta1 flavorID@v1beta1 sshKeyName: string
        flavor!@v1beta2: {id: string, filter: {name: string}}
        image!: {id: string, filter: {name: string, tags: [string]}, imageRef: {name!: string}}
        rootVolume: {sizeGiB!: integer >=1, type: string}
        identityRef:
          name! cloudName! region: string
          type!@v1beta1 type@v1beta2: string Secret|ClusterIdentity =Secret
  status: {capacity: quantities, nodeInfo: {operatingSystem: string}}
