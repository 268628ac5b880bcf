package bootstrap

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kubeadmconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kubeadmconfigtemplates,verbs=get;list;watch

// kubeadmSpec is a KubeadmConfig's.
type kubeadmSpec struct {
	JoinConfiguration struct {
		NodeRegistration struct {
			KubeletExtraArgs flags          `json:"kubeletExtraArgs"`
			Taints           []corev1.Taint `json:"taints"`
		} `json:"nodeRegistration"`
	} `json:"joinConfiguration"`
}

func (s *kubeadmSpec) describe(kubelet *capacity.Kubelet) {
	registration := s.JoinConfiguration.NodeRegistration
	addTaints(kubelet, registration.Taints)
	if len(registration.Taints) > 0 && registration.KubeletExtraArgs.has("register-with-taints") {
		kubelet.Note("nodes will lack the taints in nodeRegistration.taints, because kubeadm replaces them with the " +
			"register-with-taints in kubeletExtraArgs; move them all to one place")
	}
	registration.KubeletExtraArgs.describe(kubelet)
}
