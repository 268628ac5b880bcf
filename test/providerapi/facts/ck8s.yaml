repository: canonical/cluster-api-k8s
release: v0.6.1
group: bootstrap.cluster.x-k8s.io
contracts: {v1beta1: v1beta1_v1beta2}
kinds:
- name: CK8sConfig
  versions: [v1beta2]
  spec: &config
    nodeName: string
    extraKubeletArgs additionalUserData: map
    bootCommands preRunCommands: [string]
    controlPlane: {cloudProvider: string, nodeTaints: [string]}
    files:
    - path! content owner permissions: string
      encoding: string base64|gzip|gzip+base64
      contentFrom: {secret!: {name! key!: string}}
  status: {dataSecretName: string}
- name: CK8sConfigTemplate
  versions: [v1beta2]
  spec: {template!: {spec: *config}}
