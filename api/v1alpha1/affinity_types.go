package v1alpha1

import corev1 "k8s.io/api/core/v1"

// These types are written as a Pod's are. Kubernetes' own have no bounds, and their descriptions would double the CRDs.

// Affinity is a Pod's affinity.
type Affinity struct {
	// nodeAffinity chooses nodes by their labels.
	// +optional
	NodeAffinity NodeAffinity `json:"nodeAffinity,omitzero"`

	// podAffinity draws the pod to other pods.
	// +optional
	PodAffinity PodAffinity `json:"podAffinity,omitzero"`

	// podAntiAffinity keeps the pod apart from other pods.
	// +optional
	PodAntiAffinity PodAffinity `json:"podAntiAffinity,omitzero"`
}

// NodeAffinity chooses nodes by their labels.
type NodeAffinity struct {
	// The pod runs only on a node that this selects.
	// +optional
	Required *NodeSelector `json:"requiredDuringSchedulingIgnoredDuringExecution,omitempty"`

	// The pod prefers the node with the greatest sum of weights.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	Preferred []PreferredNodeTerm `json:"preferredDuringSchedulingIgnoredDuringExecution,omitempty"`
}

// NodeSelector selects the nodes that match any of its terms.
type NodeSelector struct {
	// nodeSelectorTerms are the alternatives.
	// +required
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	NodeSelectorTerms []NodeSelectorTerm `json:"nodeSelectorTerms"`
}

// PreferredNodeTerm gives a weight to some nodes.
type PreferredNodeTerm struct {
	// weight of the nodes that match.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Weight int32 `json:"weight"`

	// preference selects the nodes.
	// +required
	Preference NodeSelectorTerm `json:"preference"`
}

// NodeSelectorTerm selects the nodes that meet all of its requirements.
type NodeSelectorTerm struct {
	// matchExpressions are requirements of a node's labels.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	MatchExpressions []AffinityRequirement `json:"matchExpressions,omitempty"`

	// matchFields are requirements of a node's metadata.name.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	MatchFields []AffinityRequirement `json:"matchFields,omitempty"`
}

// AffinityRequirement compares a label with some values.
//
// +kubebuilder:validation:XValidation:rule="(self.operator in ['Exists', 'DoesNotExist']) != (has(self.values) && size(self.values) > 0)",message="Exists and DoesNotExist take no values, and the other operators need some"
type AffinityRequirement struct {
	// key of the label.
	// +required
	Key LabelKey `json:"key"`

	// operator compares it. Gt and Lt are only for nodes.
	// +required
	// +kubebuilder:validation:Enum=In;NotIn;Exists;DoesNotExist;Gt;Lt
	Operator corev1.NodeSelectorOperator `json:"operator"`

	// values to compare it with.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	Values []string `json:"values,omitempty"`
}

// PodAffinity places a pod by where other pods run.
type PodAffinity struct {
	// All of these must hold.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Required []PodAffinityTerm `json:"requiredDuringSchedulingIgnoredDuringExecution,omitempty"`

	// These are weighed.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Preferred []WeightedPodAffinityTerm `json:"preferredDuringSchedulingIgnoredDuringExecution,omitempty"`
}

// WeightedPodAffinityTerm gives a weight to a term.
type WeightedPodAffinityTerm struct {
	// weight of the term.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Weight int32 `json:"weight"`

	// podAffinityTerm is the term.
	// +required
	PodAffinityTerm PodAffinityTerm `json:"podAffinityTerm"`
}

// PodAffinityTerm names some pods, and what counts as near them.
type PodAffinityTerm struct {
	// labelSelector selects the pods.
	// +optional
	LabelSelector *AffinitySelector `json:"labelSelector,omitempty"`

	// topologyKey is the label in which nodes that count as near are alike.
	// +required
	TopologyKey LabelKey `json:"topologyKey"`

	// namespaces have the pods. Without these and namespaceSelector, it is the scaler's own.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespaces []string `json:"namespaces,omitempty"`

	// namespaceSelector selects further namespaces.
	// +optional
	NamespaceSelector *AffinitySelector `json:"namespaceSelector,omitempty"`

	// matchLabelKeys are labels in which the pods must be like the scaler's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	MatchLabelKeys []LabelKey `json:"matchLabelKeys,omitempty"`

	// mismatchLabelKeys are labels in which they must differ from it.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	MismatchLabelKeys []LabelKey `json:"mismatchLabelKeys,omitempty"`
}

// AffinitySelector is a label selector.
type AffinitySelector struct {
	// matchLabels must all be there.
	// +optional
	// +kubebuilder:validation:MaxProperties=16
	MatchLabels map[string]LabelValue `json:"matchLabels,omitempty"`

	// matchExpressions must all hold.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	MatchExpressions []AffinityRequirement `json:"matchExpressions,omitempty"`
}

// TopologySpreadConstraint spreads pods over nodes, zones or the like.
//
// +kubebuilder:validation:XValidation:rule="!has(self.minDomains) || self.whenUnsatisfiable == 'DoNotSchedule'",message="minDomains needs whenUnsatisfiable: DoNotSchedule"
type TopologySpreadConstraint struct {
	// maxSkew is how many more pods one domain may have than another.
	// +required
	// +kubebuilder:validation:Minimum=1
	MaxSkew int32 `json:"maxSkew"`

	// topologyKey is the label of a node that names its domain.
	// +required
	TopologyKey LabelKey `json:"topologyKey"`

	// whenUnsatisfiable says what becomes of a pod that would pass maxSkew.
	// +required
	// +kubebuilder:validation:Enum=DoNotSchedule;ScheduleAnyway
	WhenUnsatisfiable corev1.UnsatisfiableConstraintAction `json:"whenUnsatisfiable"`

	// labelSelector selects the pods to count. Unset, they are the scaler's own.
	// +optional
	LabelSelector *AffinitySelector `json:"labelSelector,omitempty"`

	// minDomains is how many domains there are taken to be at least.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MinDomains *int32 `json:"minDomains,omitempty"`

	// nodeAffinityPolicy says whether to leave out the nodes that the pod does not select.
	// +optional
	// +kubebuilder:validation:Enum=Honor;Ignore
	NodeAffinityPolicy corev1.NodeInclusionPolicy `json:"nodeAffinityPolicy,omitempty"`

	// nodeTaintsPolicy says whether to leave out the nodes that the pod does not tolerate.
	// +optional
	// +kubebuilder:validation:Enum=Honor;Ignore
	NodeTaintsPolicy corev1.NodeInclusionPolicy `json:"nodeTaintsPolicy,omitempty"`

	// matchLabelKeys are labels in which the counted pods must be like the scaler's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	MatchLabelKeys []LabelKey `json:"matchLabelKeys,omitempty"`
}
