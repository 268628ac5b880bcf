package bootstrap

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kubeadmconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kubeadmconfigtemplates,verbs=get;list;watch

// kubeadmSpec is a KubeadmConfig's.
type kubeadmSpec struct {
	host               `json:",inline"`
	BootCommands       []string `json:"bootCommands"`
	PreKubeadmCommands []string `json:"preKubeadmCommands"`
	Ignition           ignition `json:"ignition"`
	JoinConfiguration  struct {
		Patches struct {
			Directory string `json:"directory"`
		} `json:"patches"`
		NodeRegistration nodeRegistration `json:"nodeRegistration"`
	} `json:"joinConfiguration"`
	InitConfiguration struct {
		NodeRegistration nodeRegistration `json:"nodeRegistration"`
	} `json:"initConfiguration"`
}

type nodeRegistration struct {
	KubeletExtraArgs flags          `json:"kubeletExtraArgs"`
	Taints           []corev1.Taint `json:"taints"`
}

func (s *kubeadmSpec) describe(kubelet *capacity.Kubelet) {
	registration := s.JoinConfiguration.NodeRegistration
	addTaints(kubelet, "joinConfiguration.nodeRegistration.taints", registration.Taints)
	if len(registration.Taints) > 0 && registration.KubeletExtraArgs.has("register-with-taints") {
		kubelet.Note("nodes will lack the taints in nodeRegistration.taints, because kubeadm replaces them with the " +
			"register-with-taints in kubeletExtraArgs; move them all to one place")
	}
	registration.KubeletExtraArgs.describe(kubelet, "joinConfiguration.nodeRegistration.kubeletExtraArgs")
	if first := s.InitConfiguration.NodeRegistration; len(first.Taints) > 0 && len(kubelet.Taints) == 0 ||
		first.KubeletExtraArgs.has("node-labels") && len(kubelet.Labels) == 0 {
		kubelet.Note("the labels and taints in initConfiguration are skipped: a worker does not get them; " +
			"move them to joinConfiguration")
	}

	written := filesOf(s.Files)
	written.environment(kubelet)
	// kubeadm writes this file anew, from the cluster's configuration and the patches.
	if !written.replaceConfig(kubelet, kubeletDirectory+"/config.yaml") {
		written.patch(kubelet, s.JoinConfiguration.Patches.Directory)
	}
	written.dropIns(kubelet, kubelet.ConfigDir)
	units, filesystems := s.Ignition.read()
	s.DiskSetup.Filesystems = append(s.DiskSetup.Filesystems, filesystems...)
	s.describeHost(kubelet, slices.Concat(written.scripts(), units, scriptsOf("bootCommands", s.BootCommands),
		scriptsOf("preKubeadmCommands", s.PreKubeadmCommands)))
}
