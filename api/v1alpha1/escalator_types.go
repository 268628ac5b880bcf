package v1alpha1

// NodeLabel is a label that picks out a pool's nodes.
type NodeLabel struct {
	// key of the label.
	// +required
	Key LabelKey `json:"key"`

	// value of the label.
	// +required
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="escalator needs a label with a value; use one that has one"
	Value LabelValue `json:"value"`
}

// EscalatorOptions tunes escalator for one pool. Escalator terminates nodes without evicting their pods, and ignores
// PodDisruptionBudgets. A threshold is the percentage of the pool's cpu or memory that its pods request.
//
// +kubebuilder:validation:XValidation:rule="self.?taintLowerThreshold.orValue(10) < self.?taintUpperThreshold.orValue(40)",message="taintLowerThreshold (10 unless set) must be below taintUpperThreshold (40 unless set)"
// +kubebuilder:validation:XValidation:rule="self.?taintUpperThreshold.orValue(40) < self.?scaleUpThreshold.orValue(70)",message="taintUpperThreshold (40 unless set) must be below scaleUpThreshold (70 unless set)"
// +kubebuilder:validation:XValidation:rule="self.?slowNodeRemovalRate.orValue(2) <= self.?fastNodeRemovalRate.orValue(5)",message="slowNodeRemovalRate (2 unless set) cannot be above fastNodeRemovalRate (5 unless set)"
// +kubebuilder:validation:XValidation:rule="duration(self.?softDeleteGracePeriod.orValue('1m')) < duration(self.?hardDeleteGracePeriod.orValue('10m'))",message="softDeleteGracePeriod (1m unless set) must be shorter than hardDeleteGracePeriod (10m unless set)"
type EscalatorOptions struct {
	// nodeLabel is the label that the pool's nodes, and no others, carry. Escalator counts only the pods that select it.
	// It is required unless the pool's bootstrap settings give exactly one label.
	// +optional
	NodeLabel *NodeLabel `json:"nodeLabel,omitempty"`

	// allowUncountedPods binds the pool although its nodes run pods that do not select nodeLabel. Escalator takes a node
	// that is full of such pods for empty, and terminates it without eviction or disruption budgets.
	// +optional
	AllowUncountedPods bool `json:"allowUncountedPods,omitempty"`

	// taintLowerThreshold is the use under which nodes are removed at the fast rate. It defaults to 10.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	TaintLowerThreshold *int32 `json:"taintLowerThreshold,omitempty"`

	// taintUpperThreshold is the use under which nodes are removed at the slow rate. It defaults to 40.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	TaintUpperThreshold *int32 `json:"taintUpperThreshold,omitempty"`

	// scaleUpThreshold is the use over which nodes are added. It defaults to 70, and may be over 100.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	ScaleUpThreshold *int32 `json:"scaleUpThreshold,omitempty"`

	// slowNodeRemovalRate is how many nodes are tainted for removal in one scan at the slow rate. It defaults to 2.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	SlowNodeRemovalRate *int32 `json:"slowNodeRemovalRate,omitempty"`

	// fastNodeRemovalRate is the same at the fast rate. It defaults to 5.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	FastNodeRemovalRate *int32 `json:"fastNodeRemovalRate,omitempty"`

	// softDeleteGracePeriod is how long a tainted node that is empty lives. It defaults to 1m.
	// +optional
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="softDeleteGracePeriod must be more than 0"
	SoftDeleteGracePeriod Duration `json:"softDeleteGracePeriod,omitempty"`

	// hardDeleteGracePeriod is how long a tainted node lives, whatever runs on it. Its pods are not evicted, and no
	// disruption budget holds. It defaults to 10m.
	// +optional
	HardDeleteGracePeriod Duration `json:"hardDeleteGracePeriod,omitempty"`

	// scaleUpCoolDownPeriod is how long after a scale-up escalator waits for the new nodes. It defaults to 2m.
	// +optional
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="scaleUpCoolDownPeriod must be more than 0"
	ScaleUpCoolDownPeriod Duration `json:"scaleUpCoolDownPeriod,omitempty"`

	// scaleOnStarve adds a node when a pending pod fits on none, even if the pool's use is under scaleUpThreshold.
	// +optional
	ScaleOnStarve bool `json:"scaleOnStarve,omitempty"`
}

// EscalatorProfile says how escalator runs.
type EscalatorProfile struct {
	Container `json:",inline"`

	// scanInterval is the time between escalator's loops. It defaults to 1m.
	// +optional
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="scanInterval must be at least 1s"
	ScanInterval Duration `json:"scanInterval,omitempty"`
}
