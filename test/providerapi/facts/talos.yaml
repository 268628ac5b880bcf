repository: siderolabs/cluster-api-bootstrap-provider-talos
release: v0.6.12
group: bootstrap.cluster.x-k8s.io
contracts: {v1beta1: v1alpha3}
kinds:
- name: TalosConfig
  versions: [v1alpha2, v1alpha3]
  spec: &config
    generateType! data talosVersion@v1alpha3: string
    configPatches@v1alpha3: [{op! path!: string, value: any}]
    strategicPatches@v1alpha3: [string]
  status: {ready: boolean}
- name: TalosConfigTemplate
  versions: [v1alpha2, v1alpha3]
  spec: {template!: {spec: *config}}
  statusSubresourceIn: [v1alpha3]
