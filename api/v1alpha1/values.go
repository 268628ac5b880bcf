package v1alpha1

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Duration is a period such as 90s, 10m or 1h30m.
//
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$`
type Duration string

// Or returns the period, or fallback when it is unset or was never validated.
func (d Duration) Or(fallback time.Duration) time.Duration {
	if parsed, err := time.ParseDuration(string(d)); err == nil {
		return parsed
	}
	return fallback
}

// Quantity is an amount of a resource, such as 4, 500m or 16Gi. It is never negative and has no exponent.
//
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGTP]|[KMGTP]i)?$`
// +kubebuilder:validation:XValidation:rule="type(self) in [string] || self >= 0",message="a quantity cannot be negative"
type Quantity struct {
	resource.Quantity `json:"-"`
}

// Resources maps resource names, such as cpu or nvidia.com/gpu, to amounts.
//
// +kubebuilder:validation:MaxProperties=32
// +kubebuilder:validation:XValidation:rule="self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))",message="each key must be a resource name, such as cpu or example.com/device"
type Resources map[corev1.ResourceName]Quantity

// List returns the amounts as Kubernetes' own type.
func (r Resources) List() corev1.ResourceList {
	list := make(corev1.ResourceList, len(r))
	for name, amount := range r {
		list[name] = amount.Quantity.DeepCopy()
	}
	return list
}

// LabelValue is the value of a Kubernetes label or taint.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`
type LabelValue string

// LabelKey is the key of a Kubernetes label or taint, such as team or example.com/team.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=317
// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`
type LabelKey string

// Labels is a set of Kubernetes labels.
//
// +kubebuilder:validation:MaxProperties=64
// +kubebuilder:validation:XValidation:rule="self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))",message="each key must be a label key, such as team or example.com/team"
type Labels map[string]LabelValue

// Strings returns the labels as a plain map.
func (l Labels) Strings() map[string]string {
	plain := make(map[string]string, len(l))
	for key, value := range l {
		plain[key] = string(value)
	}
	return plain
}

// Taint is a taint that a pool's nodes carry.
type Taint struct {
	// key of the taint.
	// +required
	Key LabelKey `json:"key"`

	// value of the taint.
	// +optional
	Value LabelValue `json:"value,omitempty"`

	// effect of the taint on pods that do not tolerate it.
	// +required
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect corev1.TaintEffect `json:"effect"`
}

// LocalReference names an object in the same namespace.
type LocalReference struct {
	// name of the object.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}
