repository: kubernetes-sigs/cluster-api-provider-cloudstack
release: v0.6.1
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1_v1beta2_v1beta3}
kinds:
- name: CloudStackMachineTemplate
  versions: [v1beta1, v1beta2, v1beta3]
  statusSubresource: true
  spec:
    template!:
      spec!:
        offering! template!: {name: string}
        details: map
        diskOffering: {name device! filesystem! label! mountPath!: string, customSizeInGB: integer}
