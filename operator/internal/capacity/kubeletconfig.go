package capacity

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// KubeletConfig has the fields of a KubeletConfiguration that decide what a node offers to pods. Its JSON is part of a
// stored digest, so a new field needs omitempty.
type KubeletConfig struct {
	MaxPods            int64   `json:"maxPods,omitempty"`
	PodsPerCore        int64   `json:"podsPerCore,omitempty"`
	KubeReserved       Amounts `json:"kubeReserved,omitempty"`
	SystemReserved     Amounts `json:"systemReserved,omitempty"`
	EvictionHard       Amounts `json:"evictionHard,omitempty"`
	ReservedSystemCPUs Amount  `json:"reservedSystemCPUs,omitempty"`
	// MergeDefaultEviction keeps the default thresholds that EvictionHard leaves out. They are otherwise 0.
	MergeDefaultEviction bool `json:"mergeDefaultEvictionSettings,omitempty"`
}

// Amounts are keyed by a resource or by an eviction signal.
type Amounts map[string]Amount

// Amount is a quantity, a percentage or a list of cpus as it was written. An empty one has been taken out.
type Amount string

// UnmarshalJSON also takes a number, which is what YAML makes of `cpu: 1`.
func (a *Amount) UnmarshalJSON(data []byte) error {
	if *a = ""; string(data) != "null" {
		*a = Amount(unquote(string(data)))
	}
	return nil
}

// Configure merges a KubeletConfiguration, or a part of one, in YAML or JSON over those read so far: maps merge by
// key, a list replaces the earlier one, and null takes a value out. Flags beat it whichever is read first. Where names
// it in a note.
func (k *Kubelet) Configure(where string, document []byte) {
	parsed := struct {
		*KubeletConfig
		RegisterWithTaints stdjson.RawMessage `json:"registerWithTaints"`
	}{KubeletConfig: &k.Config}
	data, err := yaml.YAMLToJSON(document)
	if err == nil {
		err = json.UnmarshalCaseSensitivePreserveInts(data, &parsed)
	}
	if err != nil {
		// The error is left out, since it may quote the document.
		cause := ""
		if wrong, ok := errors.AsType[*stdjson.UnmarshalTypeError](err); ok && wrong.Field != "" {
			cause = fmt.Sprintf(" (%s has the wrong type)", strings.TrimPrefix(wrong.Field, "KubeletConfig."))
		}
		k.Note("%s is not a valid KubeletConfiguration%s, so some of it is skipped; correct it, or set what a node offers "+
			"in spec.capacity", where, cause)
	}
	if parsed.RegisterWithTaints != nil {
		k.dropConfiguredTaints()
		k.ConfigureTaints(where, parsed.RegisterWithTaints)
	}
}

// ConfigureTaints adds a JSON list to the registerWithTaints read so far.
func (k *Kubelet) ConfigureTaints(where string, list []byte) {
	if len(k.Taints) > 0 && !k.taintsConfigured {
		return
	}
	k.InField(where+" registerWithTaints", func() {
		var taints []corev1.Taint
		if json.UnmarshalCaseSensitivePreserveInts(list, &taints) != nil {
			k.Note("some of it is skipped: it is not a list of taints whose key, value and effect are strings; correct it")
		}
		for _, taint := range taints {
			k.taintsConfigured = true
			k.AddTaint(taint.Key, taint.Value, taint.Effect, v1alpha1.SourceBootstrap)
		}
	})
}

func (k *Kubelet) dropConfiguredTaints() {
	if k.taintsConfigured {
		k.Taints, k.Sources.Taints, k.taintsConfigured = nil, nil, false
	}
}

// merged lays another configuration over this one, as the kubelet does with a drop-in file.
func (c *KubeletConfig) merged(top *KubeletConfig) KubeletConfig {
	merged := c.replaced(top)
	merged.KubeReserved = c.KubeReserved.merged(top.KubeReserved)
	merged.SystemReserved = c.SystemReserved.merged(top.SystemReserved)
	merged.EvictionHard = c.EvictionHard.merged(top.EvictionHard)
	return merged
}

// replaced lays flags over this configuration. A flag replaces a whole map.
func (c *KubeletConfig) replaced(top *KubeletConfig) KubeletConfig {
	result := *c
	if top.MaxPods > 0 {
		result.MaxPods = top.MaxPods
	}
	if top.PodsPerCore > 0 {
		result.PodsPerCore = top.PodsPerCore
	}
	if top.KubeReserved != nil {
		result.KubeReserved = top.KubeReserved
	}
	if top.SystemReserved != nil {
		result.SystemReserved = top.SystemReserved
	}
	if top.EvictionHard != nil {
		result.EvictionHard = top.EvictionHard
	}
	if top.ReservedSystemCPUs != "" {
		result.ReservedSystemCPUs = top.ReservedSystemCPUs
	}
	result.MergeDefaultEviction = c.MergeDefaultEviction || top.MergeDefaultEviction
	return result
}

func (c *KubeletConfig) reserves() bool {
	return len(c.KubeReserved) > 0 || len(c.SystemReserved) > 0 || c.ReservedSystemCPUs != ""
}

func (a Amounts) merged(top Amounts) Amounts {
	if a == nil {
		return top
	}
	merged := maps.Clone(a)
	maps.Copy(merged, top)
	return merged
}

// add reads a flag's list. A flag that is repeated adds to its earlier entries.
func (a *Amounts) add(list, separator string) {
	if *a == nil {
		*a = Amounts{}
	}
	// A shell needs the < of a threshold escaped.
	for _, entry := range entries(strings.ReplaceAll(list, `\`, "")) {
		key, value, found := strings.Cut(entry, separator)
		if !found {
			value = key
		}
		(*a)[unquote(key)] = Amount(unquote(value))
	}
}
