repository: siderolabs/cluster-api-bootstrap-provider-talos
release: v0.7.0-alpha.2
group: bootstrap.cluster.x-k8s.io
contracts: {v1beta1: v1alpha3, v1beta2: v1beta1}
kinds:
- name: TalosConfig
  versions: [v1alpha3, v1beta1]
  spec: &config
    generateType!@v1alpha3 data talosVersion: string
    generateType!@v1beta1: string controlplane|worker|init|none
    configPatches: [{op! path!: string, value: any}]
    strategicPatches: [string]
  status: {dataSecretName: string}
- name: TalosConfigTemplate
  versions: [v1alpha3, v1beta1]
  statusSubresource: true
  spec: {template!: {spec: *config}}
