repository: syself/cluster-api-provider-hetzner
release: v1.1.8
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1beta1}
kinds:
- name: HCloudMachineTemplate
  versions: [v1beta1]
  spec: {template!: {spec!: {type! imageName placementGroupName: string}}}
  status: {capacity: quantities}
