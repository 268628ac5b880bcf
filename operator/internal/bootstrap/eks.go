package bootstrap

import (
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=eksconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=eksconfigtemplates,verbs=get;list;watch

// eksSpec is an EKSConfig's.
type eksSpec struct {
	KubeletExtraArgs flags `json:"kubeletExtraArgs"`
	UseMaxPods       *bool `json:"useMaxPods"`
}

func (s *eksSpec) describe(kubelet *capacity.Kubelet) {
	kubelet.PodsFromNetwork = ptr.Deref(s.UseMaxPods, true)
	s.KubeletExtraArgs.describe(kubelet)
}
