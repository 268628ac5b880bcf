package bootstrap

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=talosconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=talosconfigtemplates,verbs=get;list;watch

var (
	// talosRegistersTaints is the first version that has the kubelet register with a node's taints.
	talosRegistersTaints = version.MajorMinor(1, 14)

	// The NodeRestriction admission plugin lets a node give itself no label in these domains but its own.
	restrictedLabel = regexp.MustCompile(`^([^/]+\.)?(kubernetes|k8s)\.io/`)
	nodesOwnLabel   = regexp.MustCompile(`^([^/]+\.)?(node|kubelet)\.kubernetes\.io/` +
		`|^(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region)$` +
		`|^kubernetes\.io/(hostname|os|arch)$|^beta\.kubernetes\.io/(instance-type|os|arch)$`)

	hugePagesOfSize = regexp.MustCompile(`^kernel[./]mm[./]hugepages[./](hugepages-\d+kB)[./]nr_hugepages$`)
)

// talosSpec is a TalosConfig's. v1alpha2 has only the first two fields.
type talosSpec struct {
	GenerateType     string            `json:"generateType"`
	Data             string            `json:"data"`
	TalosVersion     string            `json:"talosVersion"`
	ConfigPatches    []json.RawMessage `json:"configPatches"`
	StrategicPatches []string          `json:"strategicPatches"`
}

func (s *talosSpec) describe(kubelet *capacity.Kubelet) {
	// A generated configuration sets none of what we read.
	config := talosConfig{kubelet: kubelet, machine: object{}}
	if s.GenerateType == "none" {
		config.merge("data", s.Data)
	}
	for i, operation := range s.ConfigPatches {
		config.applyOperation(fmt.Sprintf("configPatches[%d]", i), operation)
	}
	for i, patch := range s.StrategicPatches {
		config.merge(fmt.Sprintf("strategicPatches[%d]", i), patch)
	}

	args := config.entries("kubelet", "extraArgs")
	args.describe(kubelet, "machine.kubelet.extraArgs")
	kubelet.Configure("machine.kubelet.extraConfig", config.document("kubelet", "extraConfig"))
	// The cluster has no configuration for its kubelets, and Talos reserves only if the machine's does not.
	kubelet.ReplacesConfig = true
	if len(kubelet.Config.SystemReserved) == 0 {
		kubelet.Defaults.SystemReserved = capacity.Amounts{"cpu": "50m", "memory": "384Mi", "ephemeral-storage": "256Mi"}
	}
	describeTalosLabels(kubelet, config.entries("nodeLabels"))
	stated, err := version.ParseGeneric(s.TalosVersion)
	registers := config.hasNodeDocument || err == nil && stated.AtLeast(talosRegistersTaints)
	describeTalosTaints(kubelet, config.entries("nodeTaints"), registers && !args.has("register-with-taints"))
	describeTalosKernel(kubelet, &config)
}

func describeTalosLabels(kubelet *capacity.Kubelet, labels flags) {
	kubelet.InField("machine.nodeLabels", func() {
		for _, label := range labels {
			_, registered := kubelet.Labels[label.Name]
			if restrictedLabel.MatchString(label.Name) && !nodesOwnLabel.MatchString(label.Name) && !registered {
				kubelet.Note("a label under kubernetes.io or k8s.io is skipped: a worker may not give it to itself, and Talos " +
					"then fails to set the others too; move it to the labels of the pool's Machine template")
				continue
			}
			kubelet.SetLabel(label.Name, label.Value, v1alpha1.SourceBootstrap)
		}
	})
}

// describeTalosTaints reads a map from a key to value:Effect, or to Effect alone. A worker may not change its own
// taints, so it has only those that it registers with.
func describeTalosTaints(kubelet *capacity.Kubelet, taints flags, registers bool) {
	kubelet.InField("machine.nodeTaints", func() {
		for _, taint := range taints {
			value, effect, hasValue := strings.Cut(taint.Value, ":")
			if !hasValue {
				value, effect = "", value
			}
			switch _, registered := kubelet.Sources.Taints[taint.Name]; {
			case registered:
			case registers:
				addTaint(kubelet, taint.Name, value, effect)
			default:
				kubelet.Note("a taint is skipped: a worker gets it only from Talos 1.14, as talosVersion must say, and only " +
					"without the flag register-with-taints, and otherwise Talos fails to set nodeLabels too; " +
					"put it among the kubelet's own taints, such as registerWithTaints in machine.kubelet.extraConfig")
			}
		}
	})
}

// describeTalosKernel reads huge pages, by way of the commands that would set them elsewhere.
func describeTalosKernel(kubelet *capacity.Kubelet, config *talosConfig) {
	scripts := []script{scriptOf("machine.install.extraKernelArgs", string(config.document("install", "extraKernelArgs")))}
	for _, one := range config.entries("sysctls") {
		scripts = append(scripts, scriptOf("machine.sysctls", one.Name+"="+one.Value))
	}
	for _, one := range config.entries("sysfs") {
		if match := hugePagesOfSize.FindStringSubmatch(one.Name); match != nil {
			scripts = append(scripts, scriptOf("machine.sysfs",
				fmt.Sprintf("echo %s > /sys/kernel/mm/hugepages/%s/nr_hugepages", one.Value, match[1])))
		}
	}
	for _, one := range scripts {
		one.describe(kubelet)
	}
}

// entries returns a map below machine. A value that is a list gives an entry for each of its items.
func (c *talosConfig) entries(path ...string) (all flags) {
	found := c.at(path...)
	byName, valid := found.(object)
	valid = valid || found == nil
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		items, isList := byName[name].([]any)
		if !isList {
			items = []any{byName[name]}
		}
		for _, item := range items {
			switch item.(type) {
			case object, []any:
				valid = false
			case nil:
				all = append(all, flag{Name: name})
			default:
				all = append(all, flag{Name: name, Value: fmt.Sprint(item)})
			}
		}
	}
	if !valid {
		c.kubelet.Note("machine.%s is not a map of strings, so some of it is skipped; correct it", strings.Join(path, "."))
	}
	return all
}
