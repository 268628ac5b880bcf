package bootstrap

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// These read the forms of field that several providers share.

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
