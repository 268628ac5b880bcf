package bootstrap

// EKS's own defaults belong to the machine's image, and are tested with the AWS provider.
var _ = passesSharedSuite(provider{
	kind: "EKSConfig", versions: []string{"v1beta2"}, source: "capa-source",
	published: "containerRuntime: containerd",
	full: `kubeletExtraArgs: {node-labels: team=ml, register-with-taints: "gpu=yes:NoSchedule", max-pods: "64",
  kube-reserved: "cpu=500m,memory=1Gi"}`,
	offers:    kubeletOffers,
	malformed: `kubeletExtraArgs: {node-labels: "token SECRET", max-pods: SECRET}`, badField: "kubeletExtraArgs",
	mistyped: "kubeletExtraArgs: SECRET", mistypedField: "kubeletExtraArgs",
})

var _ = passesSharedSuite(provider{
	kind: "NodeadmConfig", versions: []string{"v1beta2"}, source: "capa-source",
	published: "kubelet: {config: {shutdownGracePeriod: 30s}}",
	full: `kubelet: {flags: [--node-labels=team=ml], config: {maxPods: 64, kubeReserved: {cpu: 500m, memory: 1Gi},
  registerWithTaints: [{key: gpu, value: "yes", effect: NoSchedule}]}}`,
	offers:    kubeletOffers,
	malformed: `kubelet: {flags: ["--node-labels=token SECRET", --max-pods=SECRET]}`, badField: "kubelet.flags",
	mistyped: "files: SECRET", mistypedField: "files",
})
