package bootstrap

import (
	"maps"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=ck8sconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=ck8sconfigtemplates,verbs=get;list;watch

// canonicalSpec is a CK8sConfig's.
type canonicalSpec struct {
	host               `json:",inline"`
	BootCommands       []string           `json:"bootCommands"`
	PreRunCommands     []string           `json:"preRunCommands"`
	AdditionalUserData map[string]string  `json:"additionalUserData"`
	ExtraKubeletArgs   map[string]*string `json:"extraKubeletArgs"`
	ControlPlane       struct {
		NodeTaints []string `json:"nodeTaints"`
	} `json:"controlPlane"`
}

func (s *canonicalSpec) describe(kubelet *capacity.Kubelet) {
	// These are the snap's own flags for a worker. One of the same name replaces it, and null takes it out.
	args := map[string]string{
		"node-labels":   "node-role.kubernetes.io/worker=,k8sd.io/role=worker",
		"eviction-hard": "memory.available<100Mi,nodefs.available<1Gi",
	}
	for _, key := range slices.Sorted(maps.Keys(s.ExtraKubeletArgs)) {
		if name, value := strings.TrimLeft(key, "-"), s.ExtraKubeletArgs[key]; value == nil {
			delete(args, name)
		} else {
			args[name] = *value
		}
	}
	new(flagsOf(args)).describe(kubelet, "extraKubeletArgs")
	if len(s.ControlPlane.NodeTaints) > 0 {
		kubelet.Note("controlPlane.nodeTaints is skipped: a worker does not get them; " +
			"put them in the --register-with-taints of extraKubeletArgs")
	}

	written := filesOf(s.Files)
	// The cluster has no configuration for its kubelets.
	kubelet.ReplacesConfig = true
	written.replaceConfig(kubelet, "")
	written.dropIns(kubelet, kubelet.ConfigDir)
	s.describeHost(kubelet, slices.Concat(written.scripts(), scriptsOf("bootCommands", s.BootCommands),
		s.addUserData("additionalUserData", "", s.AdditionalUserData), scriptsOf("preRunCommands", s.PreRunCommands)))
}
