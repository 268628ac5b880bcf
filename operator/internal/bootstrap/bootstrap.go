// Package bootstrap reads what a pool's bootstrap config says of its nodes.
package bootstrap

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kubeadmconfigs;eksconfigs;nodeadmconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kubeadmconfigtemplates;eksconfigtemplates;nodeadmconfigtemplates,verbs=get;list;watch

// Kubelet reads what the pool's bootstrap config, or the template of its Machines' configs, says of its nodes.
func Kubelet(ctx context.Context, objects *contract.Objects, namespace string, ref clusterv1.ContractVersionedObjectReference) (capacity.Kubelet, error) {
	var kubelet capacity.Kubelet
	var spec interface{ describe(*capacity.Kubelet) }
	kind, isTemplate := strings.CutSuffix(ref.Kind, "Template")
	switch kind {
	case "KubeadmConfig":
		spec = &kubeadmConfig{}
	case "EKSConfig":
		spec = &eksConfig{}
	case "NodeadmConfig":
		spec = &nodeadmConfig{}
	case "":
		return kubelet, nil
	default:
		kubelet.Note("labels and taints in %s %s are not read; put those that pods depend on in spec.capacity", ref.Kind, ref.Name)
		return kubelet, nil
	}
	var path []string
	if kubelet.FromTemplate = isTemplate; isTemplate {
		path = []string{"spec", "template"}
	}
	if err := objects.Get(ctx, namespace, ref, spec, path...); err != nil {
		return kubelet, err
	}
	spec.describe(&kubelet)
	return kubelet, nil
}

type kubeadmConfig struct {
	Spec struct {
		JoinConfiguration struct {
			NodeRegistration struct {
				KubeletExtraArgs flags          `json:"kubeletExtraArgs"`
				Taints           []corev1.Taint `json:"taints"`
			} `json:"nodeRegistration"`
		} `json:"joinConfiguration"`
	} `json:"spec"`
}

func (c *kubeadmConfig) describe(kubelet *capacity.Kubelet) {
	registration := c.Spec.JoinConfiguration.NodeRegistration
	addTaints(kubelet, registration.Taints)
	if len(registration.Taints) > 0 && registration.KubeletExtraArgs.has("register-with-taints") {
		kubelet.Note("nodes will lack the taints in nodeRegistration.taints, because kubeadm replaces them with the " +
			"register-with-taints in kubeletExtraArgs; move them all to one place")
	}
	registration.KubeletExtraArgs.describe(kubelet)
}

type eksConfig struct {
	Spec struct {
		KubeletExtraArgs flags `json:"kubeletExtraArgs"`
		UseMaxPods       *bool `json:"useMaxPods"`
	} `json:"spec"`
}

func (c *eksConfig) describe(kubelet *capacity.Kubelet) {
	kubelet.PodsFromNetwork = ptr.Deref(c.Spec.UseMaxPods, true)
	c.Spec.KubeletExtraArgs.describe(kubelet)
}

type nodeadmConfig struct {
	Spec struct {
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
	} `json:"spec"`
}

func (c *nodeadmConfig) describe(kubelet *capacity.Kubelet) {
	config, args := c.Spec.Kubelet.Config, c.Spec.Kubelet.Flags
	kubelet.PodsFromNetwork = true
	kubelet.Reservations = []string{digest.Of(config.KubeReserved, config.SystemReserved, config.EvictionHard)}
	// The flags are read last, because they beat the kubelet's configuration file.
	if config.MaxPods != 0 {
		kubelet.Flag("max-pods", strconv.FormatInt(config.MaxPods, 10))
	}
	addTaints(kubelet, config.RegisterWithTaints)
	kubelet.Args(args)
}

func addTaints(kubelet *capacity.Kubelet, taints []corev1.Taint) {
	for _, taint := range taints {
		kubelet.AddTaint(taint.Key, taint.Value, taint.Effect, v1alpha1.SourceBootstrap)
	}
}

type flag struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// flags are a map in older APIs and a list in KubeadmConfig's v1beta2.
type flags []flag

func (f *flags) UnmarshalJSON(data []byte) error {
	*f = nil
	var byName map[string]string
	if json.Unmarshal(data, &byName) != nil {
		return json.Unmarshal(data, (*[]flag)(f))
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		*f = append(*f, flag{Name: name, Value: byName[name]})
	}
	return nil
}

func (f *flags) has(name string) bool {
	return slices.ContainsFunc(*f, func(one flag) bool { return one.Name == name })
}

func (f *flags) describe(kubelet *capacity.Kubelet) {
	for _, one := range *f {
		kubelet.Flag(one.Name, one.Value)
	}
}
