repository: oracle/cluster-api-provider-oci
release: v0.24.0
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1_v1beta2}
kinds:
- name: OCIMachineTemplate
  versions: [v1beta1, v1beta2]
  spec:
    template!:
      spec!:
        imageId compartmentId shape bootVolumeSizeInGBs: string
        shapeConfig: {ocpus memoryInGBs: string}
