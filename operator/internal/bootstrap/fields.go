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

func addTaint(kubelet *capacity.Kubelet, key, value, effect string) {
	kubelet.AddTaint(key, value, corev1.TaintEffect(effect), v1alpha1.SourceBootstrap)
}

func addTaints(kubelet *capacity.Kubelet, field string, taints []corev1.Taint) {
	kubelet.InField(field, func() {
		for _, taint := range taints {
			addTaint(kubelet, taint.Key, taint.Value, string(taint.Effect))
		}
	})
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
	*f = flagsOf(byName)
	return nil
}

func flagsOf(byName map[string]string) (all flags) {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, flag{Name: name, Value: byName[name]})
	}
	return all
}

func (f *flags) has(name string) bool {
	return slices.ContainsFunc(*f, func(one flag) bool { return one.Name == name })
}

func (f *flags) describe(kubelet *capacity.Kubelet, field string) {
	kubelet.InField(field, func() {
		for _, one := range *f {
			kubelet.Flag(one.Name, one.Value)
		}
	})
}
