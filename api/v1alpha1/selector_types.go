package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LabelSelector picks objects by their labels, as Kubernetes' own does. All its terms must hold, so {} picks all.
//
// +structType=atomic
type LabelSelector struct {
	// matchLabels are labels that an object must have.
	// +optional
	MatchLabels Labels `json:"matchLabels,omitempty"`

	// matchExpressions are requirements that an object's labels must meet.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	MatchExpressions []LabelSelectorRequirement `json:"matchExpressions,omitempty"`
}

// LabelSelectorRequirement is a requirement on one label.
//
// +kubebuilder:validation:XValidation:rule="(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",message="In and NotIn need values, and Exists and DoesNotExist take none"
type LabelSelectorRequirement struct {
	// key of the label.
	// +required
	Key LabelKey `json:"key"`

	// operator says how the label relates to the values.
	// +required
	// +kubebuilder:validation:Enum=In;NotIn;Exists;DoesNotExist
	Operator metav1.LabelSelectorOperator `json:"operator"`

	// values are for In and NotIn.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Values []LabelValue `json:"values,omitempty"`
}

// Matches reports whether the selector picks an object with these labels. It allocates nothing.
func (s LabelSelector) Matches(labels map[string]string) bool {
	for key, want := range s.MatchLabels {
		if value, found := labels[key]; !found || value != string(want) {
			return false
		}
	}
	return !slices.ContainsFunc(s.MatchExpressions, func(r LabelSelectorRequirement) bool { return !r.matches(labels) })
}

// Empty reports whether the selector has no term, and so picks every object.
func (s LabelSelector) Empty() bool { return len(s.MatchLabels)+len(s.MatchExpressions) == 0 }

func (r LabelSelectorRequirement) matches(labels map[string]string) bool {
	value, found := labels[string(r.Key)]
	switch r.Operator {
	case metav1.LabelSelectorOpIn:
		return found && slices.Contains(r.Values, LabelValue(value))
	case metav1.LabelSelectorOpNotIn:
		return !found || !slices.Contains(r.Values, LabelValue(value))
	case metav1.LabelSelectorOpExists:
		return found
	case metav1.LabelSelectorOpDoesNotExist:
		return !found
	}
	return false
}
