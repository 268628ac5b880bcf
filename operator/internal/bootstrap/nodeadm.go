package bootstrap

import (
	"encoding/json"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=nodeadmconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=nodeadmconfigtemplates,verbs=get;list;watch

// nodeadmSpec is a NodeadmConfig's.
type nodeadmSpec struct {
	Kubelet struct {
		Flags  []string `json:"flags"`
		Config struct {
			MaxPods            int64           `json:"maxPods"`
			RegisterWithTaints []corev1.Taint  `json:"registerWithTaints"`
			KubeReserved       json.RawMessage `json:"kubeReserved"`
			SystemReserved     json.RawMessage `json:"systemReserved"`
			EvictionHard       json.RawMessage `json:"evictionHard"`
		} `json:"config"`
	} `json:"kubelet"`
}

func (s *nodeadmSpec) describe(kubelet *capacity.Kubelet) {
	config := s.Kubelet.Config
	kubelet.PodsFromNetwork = true
	kubelet.Reservations = []string{digest.Of(config.KubeReserved, config.SystemReserved, config.EvictionHard)}
	if config.MaxPods != 0 {
		kubelet.Flag("max-pods", strconv.FormatInt(config.MaxPods, 10))
	}
	addTaints(kubelet, config.RegisterWithTaints)
	// The flags are read last, because they beat the kubelet's configuration file.
	kubelet.Args(s.Kubelet.Flags)
}
