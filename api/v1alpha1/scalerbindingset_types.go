package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// UnmatchedPolicy says what happens to a set's binding when its pool stops matching or the set is deleted.
//
// +kubebuilder:validation:Enum=Keep;Delete
type UnmatchedPolicy string

const (
	// UnmatchedPolicyKeep leaves it as an ordinary binding, so its pool goes on scaling.
	UnmatchedPolicyKeep UnmatchedPolicy = "Keep"
	// UnmatchedPolicyDelete deletes it.
	UnmatchedPolicyDelete UnmatchedPolicy = "Delete"
)

// Annotations that a user puts on a pool. They beat the bounds in a set's template.
const (
	MinReplicasAnnotation = "scalerbinding.dev/min-replicas"
	MaxReplicasAnnotation = "scalerbinding.dev/max-replicas"
)

// What the operator keeps on a ScalerBindingSet and on its bindings.
const (
	// SetLabel names the set that a binding follows.
	SetLabel = "scalerbinding.dev/set"
	// MadeByAnnotation tells a binding that a set made from one that someone wrote, and records what the set gave it.
	MadeByAnnotation = "scalerbinding.dev/made-by"
	// CreatedAnnotation has a set's name and the time at which it was first created, which a move would change.
	CreatedAnnotation = "scalerbinding.dev/created"
	// SetFinalizer holds a set whose unmatchedPolicy is Delete until its bindings are gone.
	SetFinalizer = "scalerbinding.dev/delete-bindings"
)

// Reasons of a ScalerBindingSet, and of the pools that it names.
const (
	// ReasonNoPoolsMatch is that of a set which is Ready for want of any pool.
	ReasonNoPoolsMatch  = "NoPoolsMatch"
	ReasonPoolsNotReady = "PoolsNotReady"
	ReasonDeleting      = "Deleting"

	// These last until someone acts.

	ReasonInvalidAnnotation = "InvalidAnnotation"
	ReasonImmutableField    = "ImmutableField"
	ReasonBindingRefused    = "BindingRefused"
)

// ScalerBindingSetSpec selects pools, and says what binding each gets.
type ScalerBindingSetSpec struct {
	// clusterSelector picks Clusters by their labels. Write {} for all.
	// +required
	ClusterSelector LabelSelector `json:"clusterSelector"`

	// namespaceSelector limits the set to namespaces with these labels. Unset, it picks all.
	// +optional
	NamespaceSelector LabelSelector `json:"namespaceSelector,omitzero"`

	// poolSelector picks those Clusters' MachinePools and MachineDeployments by their labels. Unset, it picks all.
	// +optional
	PoolSelector LabelSelector `json:"poolSelector,omitzero"`

	// template is what each binding is made from. A pool's annotations scalerbinding.dev/min-replicas and
	// scalerbinding.dev/max-replicas beat its bounds.
	// +required
	Template BindingTemplate `json:"template"`

	// unmatchedPolicy says what happens to a binding whose pool stops matching, or whose set is deleted. Keep leaves it
	// as an ordinary binding, so its pool goes on scaling. Delete deletes it.
	// +optional
	// +kubebuilder:default=Keep
	UnmatchedPolicy UnmatchedPolicy `json:"unmatchedPolicy,omitempty"`
}

// ScalerBindingSetStatus is what the operator last saw. All of it is rebuilt when it is lost.
type ScalerBindingSetStatus struct {
	// observedGeneration is the generation of the spec that has reached every pool.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions are Ready, with Reconciling or Stalled while it is false.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=16
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	PoolCounts `json:",inline"`

	// shards has the part of each manager that has pools of the set, where managers share the fleet by --namespace or
	// --watch-filter. The rest of the status sums them up.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Shards []SetShard `json:"shards,omitempty"`
}

// PoolCounts say how a set's pools are doing.
type PoolCounts struct {
	// matched is the number of pools that the selectors pick.
	// +optional
	Matched int32 `json:"matched"`

	// ready is the number of those whose binding is Ready, whoever made it.
	// +optional
	Ready int32 `json:"ready"`

	// stalled is the number of those that are not Ready until someone acts.
	// +optional
	Stalled int32 `json:"stalled,omitempty"`

	// suspended is the number of those that are not Ready because they are frozen, suspended or paused.
	// +optional
	Suspended int32 `json:"suspended,omitempty"`

	// overridden is the number of those that are left to a binding that someone wrote, or to an older set.
	// +optional
	Overridden int32 `json:"overridden,omitempty"`

	// kept is the number of the set's former bindings that stay although their pools no longer match.
	// +optional
	Kept int32 `json:"kept,omitempty"`

	// deleting is the number of bindings whose pools no longer match, and that have yet to go.
	// +optional
	Deleting int32 `json:"deleting,omitempty"`

	// notReady names the first few pools that are not Ready, the stalled ones first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	NotReady []NotReadyPool `json:"notReady,omitempty"`
}

// NotReadyPool says why one of a set's pools is not Ready.
type NotReadyPool struct {
	// namespace of the pool.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`

	// kind of the pool.
	// +required
	Kind PoolKind `json:"kind"`

	// name of the pool.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// binding is the name of the pool's ScalerBinding, if it has one.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Binding string `json:"binding,omitempty"`

	// stalled is set if someone must act.
	// +optional
	Stalled bool `json:"stalled,omitempty"`

	// reason is the set's own, or that of the binding's Ready condition.
	// +required
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason"`

	// message gives the cause and the remedy.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`
}

// SetShard is one manager's part of a set's status.
type SetShard struct {
	// namespace is the manager's --namespace.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// watchFilter is the manager's --watch-filter.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	WatchFilter string `json:"watchFilter,omitempty"`

	// observedGeneration is the generation of the spec that has reached each of this manager's pools.
	// +required
	ObservedGeneration int64 `json:"observedGeneration"`

	PoolCounts `json:",inline"`
}

// ScalerBindingSet makes one ScalerBinding for each pool that it selects, in any namespace. So only an admin of the
// management cluster should write one.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=sbs,categories=cluster-api
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="the name goes in a label on each binding; shorten it to 63 characters"
// +kubebuilder:printcolumn:name="Scaler",type=string,JSONPath=`.spec.template.spec.scaler`
// +kubebuilder:printcolumn:name="Matched",type=integer,JSONPath=`.status.matched`
// +kubebuilder:printcolumn:name="Ready",type=integer,JSONPath=`.status.ready`
// +kubebuilder:printcolumn:name="Kept",type=integer,JSONPath=`.status.kept`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ScalerBindingSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec selects pools, and says what binding each gets.
	// +required
	Spec ScalerBindingSetSpec `json:"spec"`

	// status is what the operator last saw.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status ScalerBindingSetStatus `json:"status,omitzero"`
}

// ScalerBindingSetList is a list of ScalerBindingSets.
//
// +kubebuilder:object:root=true
type ScalerBindingSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ScalerBindingSet `json:"items"`
}
