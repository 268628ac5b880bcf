package bootstrap

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=nodeadmconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=nodeadmconfigtemplates,verbs=get;list;watch

const (
	// nodeadmDirectory has NodeConfigs that nodeadm merges over the one in the user data.
	nodeadmDirectory = "/etc/eks/nodeadm.d"
	// nodeadmDropIns is the kubelet's drop-in directory, which it is given only if there is an inline configuration.
	nodeadmDropIns = "/etc/kubernetes/kubelet/config.json.d"
)

// nodeadmSpec is a NodeadmConfig's.
type nodeadmSpec struct {
	host               `json:",inline"`
	Kubelet            nodeadmKubelet `json:"kubelet"`
	PreNodeadmCommands []string       `json:"preNodeadmCommands"`
}

type nodeadmKubelet struct {
	Flags  []string        `json:"flags"`
	Config json.RawMessage `json:"config"`
	// MaxPodsExpression is only a NodeConfig's.
	MaxPodsExpression string `json:"maxPodsExpression"`
}

// nodeConfig is nodeadm's own kind.
type nodeConfig struct {
	Spec struct {
		Kubelet  nodeadmKubelet `json:"kubelet"`
		Instance struct {
			LocalStorage struct {
				Strategy string `json:"strategy"`
			} `json:"localStorage"`
		} `json:"instance"`
	} `json:"spec"`
}

func (s *nodeadmSpec) describe(kubelet *capacity.Kubelet) {
	kubelet.PodsFromNetwork, kubelet.UsesImageConfig = true, true
	s.identify(kubelet)
	kubelet.InField("kubelet.flags", func() { kubelet.Args(s.Kubelet.Flags) })

	written := filesOf(s.Files)
	inline := s.Kubelet.dropIn("kubelet.config")
	for _, one := range written.under(nodeadmDirectory, ".yaml", ".yml", ".json") {
		inline = append(inline, readNodeConfig(kubelet, one)...)
	}
	written.replaceConfig(kubelet, "/etc/kubernetes/kubelet/config.json")
	if len(inline) > 0 {
		kubelet.ConfigDir = cmp.Or(kubelet.ConfigDir, nodeadmDropIns)
	}
	slices.Concat(written, inline).dropIns(kubelet, kubelet.ConfigDir)
	s.describeHost(kubelet, append(written.scripts(), scriptsOf("preNodeadmCommands", s.PreNodeadmCommands)...))
}

// identify sets what stored observations know the inline configuration by.
func (s *nodeadmSpec) identify(kubelet *capacity.Kubelet) {
	var config struct {
		MaxPods        int32           `json:"maxPods"`
		KubeReserved   json.RawMessage `json:"kubeReserved"`
		SystemReserved json.RawMessage `json:"systemReserved"`
		EvictionHard   json.RawMessage `json:"evictionHard"`
	}
	_ = json.Unmarshal(s.Kubelet.Config, &config) // Configure notes what is wrong with it.
	kubelet.Reservations = []string{digest.Of(config.KubeReserved, config.SystemReserved, config.EvictionHard)}
	if config.MaxPods > 0 {
		kubelet.SetCount(corev1.ResourcePods, int64(config.MaxPods), v1alpha1.SourceBootstrap)
	}
}

// dropIn returns the file that nodeadm makes of an inline configuration, if there is one.
func (k *nodeadmKubelet) dropIn(field string) files {
	if len(k.Config) == 0 {
		return nil
	}
	return files{{fileSpec: fileSpec{Path: nodeadmDropIns + "/40-nodeadm.conf", Content: string(k.Config)}, field: field}}
}

// readNodeConfig returns the file's inline configuration, and reads the rest.
func readNodeConfig(kubelet *capacity.Kubelet, one *file) files {
	text, _ := one.read(kubelet)
	var config nodeConfig
	if yaml.Unmarshal([]byte(text), &config) != nil {
		kubelet.Note("%s is skipped: it is not a valid NodeConfig", one.field)
		return nil
	}
	kubelet.InField(one.field, func() { kubelet.ArgsFromFile(config.Spec.Kubelet.Flags...) })
	kubelet.Storage.RAID = cmp.Or(config.Spec.Instance.LocalStorage.Strategy, kubelet.Storage.RAID)
	if config.Spec.Kubelet.MaxPodsExpression != "" {
		kubelet.Doubt(corev1.ResourcePods, "the maxPodsExpression in %s is not worked out, and it also moves the memory "+
			"that is reserved; set pods and memory in spec.capacity.resources", one.field)
	}
	return config.Spec.Kubelet.dropIn(one.field)
}
