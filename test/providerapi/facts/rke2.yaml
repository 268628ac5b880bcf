repository: rancher/cluster-api-provider-rke2
release: v0.25.0
group: bootstrap.cluster.x-k8s.io
contracts: {v1beta2: v1beta1_v1beta2}
kinds:
- name: RKE2Config
  versions: [v1beta1, v1beta2]
  spec: &config
    agentConfig:
      nodeName dataDir: string
      airGapped: boolean
      additionalUserData: {config: string, data: map}
      nodeLabels nodeTaints: [string]
      kubelet: {extraArgs: [string], extraEnv: map}
    gzipUserData: boolean
    preRKE2Commands postRKE2Commands: [string]
    files:
    - path! content owner permissions: string
      encoding: string base64|gzip|gzip+base64
      contentFrom: {secret configMap: {name! key!: string}}
  status: {dataSecretName: string}
- name: RKE2ConfigTemplate
  versions: [v1beta1, v1beta2]
  statusSubresource: true
  spec!: {template!: {spec!: *config}}
