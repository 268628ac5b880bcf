package bootstrap

import (
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kthreesconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kthreesconfigtemplates,verbs=get;list;watch

// k3sSpec is a KThreesConfig's. These fields are the same in v1beta1 and v1beta2.
type k3sSpec struct {
	host           `json:",inline"`
	PreK3sCommands []string `json:"preK3sCommands"`
	AgentConfig    struct {
		NodeLabels  []string `json:"nodeLabels"`
		NodeTaints  []string `json:"nodeTaints"`
		KubeletArgs []string `json:"kubeletArgs"`
	} `json:"agentConfig"`
}

func (s *k3sSpec) describe(kubelet *capacity.Kubelet) {
	config, written := &s.AgentConfig, filesOf(s.Files)
	agent := k3sAgent{
		program: "k3s",
		dataDir: "/var/lib/rancher/k3s",
		labels:  settingsOf("agentConfig.nodeLabels", config.NodeLabels),
		taints:  settingsOf("agentConfig.nodeTaints", config.NodeTaints),
		args:    settingsOf("agentConfig.kubeletArgs", config.KubeletArgs),
	}
	agent.describe(kubelet, written)
	s.describeHost(kubelet, append(written.scripts(), scriptsOf("preK3sCommands", s.PreK3sCommands)...))
}
