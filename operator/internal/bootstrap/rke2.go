package bootstrap

import (
	"cmp"
	"slices"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=rke2configs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=rke2configtemplates,verbs=get;list;watch

// rke2Spec is an RKE2Config's. These fields are the same in v1beta1 and v1beta2.
type rke2Spec struct {
	host            `json:",inline"`
	PreRKE2Commands []string `json:"preRKE2Commands"`
	AgentConfig     struct {
		DataDir    string   `json:"dataDir"`
		NodeLabels []string `json:"nodeLabels"`
		NodeTaints []string `json:"nodeTaints"`
		Kubelet    struct {
			ExtraArgs []string `json:"extraArgs"`
		} `json:"kubelet"`
		AdditionalUserData struct {
			Config string            `json:"config"`
			Data   map[string]string `json:"data"`
		} `json:"additionalUserData"`
	} `json:"agentConfig"`
}

func (s *rke2Spec) describe(kubelet *capacity.Kubelet) {
	// Revision 0 read no files.
	kubelet.Revision = 1
	config, written := &s.AgentConfig, filesOf(s.Files)
	agent := k3sAgent{
		program: "rke2",
		dataDir: cmp.Or(config.DataDir, "/var/lib/rancher/rke2"),
		labels:  settingsOf("agentConfig.nodeLabels", config.NodeLabels),
		taints:  settingsOf("agentConfig.nodeTaints", config.NodeTaints),
		args:    settingsOf("agentConfig.kubelet.extraArgs", config.Kubelet.ExtraArgs),
	}
	agent.describe(kubelet, written)
	userData := &config.AdditionalUserData
	s.describeHost(kubelet, slices.Concat(written.scripts(),
		s.addUserData("agentConfig.additionalUserData", userData.Config, userData.Data),
		scriptsOf("preRKE2Commands", s.PreRKE2Commands)))
}
