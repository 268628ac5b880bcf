repository: k3s-io/cluster-api-k3s
release: v0.3.1
group: bootstrap.cluster.x-k8s.io
contracts: {v1beta1: v1beta1_v1beta2}
kinds:
- name: KThreesConfig
  versions: [v1beta1, v1beta2]
  spec: &config
    agentConfig: {nodeName: string, nodeLabels nodeTaints kubeletArgs: [string]}
    preK3sCommands postK3sCommands: [string]
    files:
    - path! content owner permissions: string
      encoding: string base64|gzip|gzip+base64
      contentFrom: {secret!: {name! key!: string}}
  status: {dataSecretName: string}
- name: KThreesConfigTemplate
  versions: [v1beta1, v1beta2]
  spec: {template!: {spec: *config}}
