package bootstrap

import (
	"strings"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=rke2configs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=rke2configtemplates,verbs=get;list;watch

// rke2Spec is an RKE2Config's. These fields are the same in v1beta1 and v1beta2.
type rke2Spec struct {
	AgentConfig struct {
		NodeLabels []string `json:"nodeLabels"`
		NodeTaints []string `json:"nodeTaints"`
		Kubelet    struct {
			ExtraArgs []string `json:"extraArgs"`
		} `json:"kubelet"`
	} `json:"agentConfig"`
}

func (s *rke2Spec) describe(kubelet *capacity.Kubelet) {
	agent := s.AgentConfig
	kubelet.Defaults.EvictionHard = capacity.Amounts{"nodefs.available": "5%"}
	args := rke2Flags(kubelet, agent.Kubelet.ExtraArgs)
	args.describe(kubelet)
	// These come last, because the agent writes them to the Node again once the kubelet has registered it.
	for _, label := range agent.NodeLabels {
		kubelet.Flag("node-labels", label)
	}
	for _, taint := range agent.NodeTaints {
		kubelet.Flag("register-with-taints", taint)
	}
	if len(agent.NodeTaints) > 0 && args.has("register-with-taints") {
		kubelet.Note("nodes will lack the taints in agentConfig.nodeTaints, because the register-with-taints in " +
			"kubelet.extraArgs replaces them; move them all to one place")
	}
	if args.has("config") || args.has("config-dir") {
		kubelet.Note("the kubelet's configuration file is not read; put its maxPods and taints in spec.capacity")
	}
}

// rke2Flags reads one flag from each entry. Its leading dashes are optional, and a + or - after its name keeps RKE2's
// own value beside the new one.
func rke2Flags(kubelet *capacity.Kubelet, entries []string) (args flags) {
	for i, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		if strings.Contains(name, " ") {
			// The entry is not quoted, since it may hold a secret.
			kubelet.Note("agentConfig.kubelet.extraArgs[%d] is skipped: RKE2 takes only the form flag=value", i)
			continue
		}
		args = append(args, flag{Name: strings.Trim(name, "+-"), Value: value})
	}
	return args
}
