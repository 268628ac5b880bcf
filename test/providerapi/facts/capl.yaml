repository: linode/cluster-api-provider-linode
release: v0.10.10
group: infrastructure.cluster.x-k8s.io
contracts: {v1beta1: v1alpha2}
kinds:
- name: LinodeMachineTemplate
  versions: [v1alpha2]
  statusSubresource: true
  spec: {template!: {spec!: {type! region! image: string, osDisk: {size!: quantity}}}}
