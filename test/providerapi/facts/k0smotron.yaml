repository: k0sproject/k0smotron
release: v2.1.0
group: bootstrap.cluster.x-k8s.io
contracts: {v1beta1: v1beta1, v1beta2: v1beta2}
kinds:
- name: K0sWorkerConfig
  versions: [v1beta1, v1beta2]
  spec: &config
    version: string
    args: [string]
    useSystemHostname: boolean =false
    preStartCommands@v1beta1 preK0sCommands@v1beta2: [string]
    provisioner@v1beta2: {platform: string linux|windows =linux}
    files:
    - path content permissions: string
      contentFrom: {secretRef configMapRef: {name! key!: string}}
  status: {dataSecretName: string}
- name: K0sWorkerConfigTemplate
  versions: [v1beta1, v1beta2]
  statusSubresource: true
  spec: {template: {spec: *config}}
