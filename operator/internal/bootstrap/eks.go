package bootstrap

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=eksconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=eksconfigtemplates,verbs=get;list;watch

const eksConfigFile = "/etc/kubernetes/kubelet/kubelet-config.json"

// eksSpec is an EKSConfig's.
type eksSpec struct {
	host                 `json:",inline"`
	KubeletExtraArgs     flags    `json:"kubeletExtraArgs"`
	UseMaxPods           *bool    `json:"useMaxPods"`
	PreBootstrapCommands []string `json:"preBootstrapCommands"`
	// The field is spelt so in CAPA.
	BootstrapCommand string `json:"boostrapCommandOverride"`
}

func (s *eksSpec) describe(kubelet *capacity.Kubelet) {
	kubelet.PodsFromNetwork, kubelet.UsesImageConfig = ptr.Deref(s.UseMaxPods, true), true
	s.KubeletExtraArgs.describe(kubelet, "kubeletExtraArgs")

	written := filesOf(s.Files)
	if edited := written.at(eksConfigFile); !written.replaceConfig(kubelet, eksConfigFile) && edited != nil {
		edited.configure(kubelet)
		// The image's bootstrap script writes over these.
		kubelet.Config.KubeReserved, kubelet.Config.EvictionHard = nil, nil
		if kubelet.PodsFromNetwork {
			kubelet.Config.MaxPods = 0
		}
	}
	written.dropIns(kubelet, kubelet.ConfigDir)
	s.describeHost(kubelet, slices.Concat(written.scripts(), scriptsOf("preBootstrapCommands", s.PreBootstrapCommands),
		[]script{scriptOf("the bootstrap command", s.BootstrapCommand)}))
}
