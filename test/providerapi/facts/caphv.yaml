repository: rancher-sandbox/cluster-api-provider-harvester
release: v0.10.1
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1alpha1, v1beta2: v1alpha1}
kinds:
- name: HarvesterMachineTemplate
  versions: [v1alpha1, v1beta1]
  spec:
    template:
      spec!:
        cpu!: integer
        memory! sshUser! sshKeyPair!: string
        networks!: [string]
        volumes!:
        - volumeType!@v1alpha1 imageName storageClass: string
          volumeType!@v1beta1: string storageClass|image
          volumeSize: quantity
          bootOrder: integer
