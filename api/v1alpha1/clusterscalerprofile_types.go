package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ClusterScalerProfileSpec says how scalers run in the Clusters that it selects.
type ClusterScalerProfileSpec struct {
	// clusterSelector picks Clusters by their labels. Write {} for all.
	// +required
	ClusterSelector LabelSelector `json:"clusterSelector"`

	// namespaceSelector limits the profile to Clusters in namespaces with these labels. Unset, it picks all.
	// +optional
	NamespaceSelector LabelSelector `json:"namespaceSelector,omitzero"`

	// profile is one layer of settings. The matching ClusterScalerProfiles merge in name order, and then the binding's
	// ScalerProfile. `${cluster.name}`, `${cluster.namespace}`, `${cluster.labels.KEY}` and `${cluster.annotations.KEY}`
	// are replaced in secretRef, clusterIdentifier, and the values of serviceAccountAnnotations, podLabels and env.
	// Secrets are in the Cluster's namespace.
	// +optional
	Profile ScalerProfileSpec `json:"profile,omitzero"`

	// rollout paces each change that restarts the scalers of these Clusters, whichever ClusterScalerProfile it is made
	// in, and upgrades of the operator. Where several profiles have one, the last in name order governs.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`
}

// ClusterScalerProfileStatus is what the operator last saw.
type ClusterScalerProfileStatus struct {
	// observedGeneration is the generation of the spec that this status describes.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions are Ready, with Reconciling or Stalled while it is false.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=16
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// matchedClusters is how many Clusters the selectors pick.
	// +optional
	MatchedClusters int32 `json:"matchedClusters"`

	// unusable names the first few Clusters whose layers cannot be used.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	Unusable []ClusterNote `json:"unusable,omitempty"`

	// rollout is set for a profile that has one.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`

	// rolledOut is spec.profile, as JSON, from when the clusters last had it. A scaler that is installed in the middle
	// of a rollout gets this.
	// +optional
	// +kubebuilder:validation:MaxLength=262144
	RolledOut string `json:"rolledOut,omitempty"`
}

// ClusterScalerProfile says how scalers run in many Clusters, in any namespace. It chooses their images and
// credentials, so only an admin of the management cluster should write one.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=cluster-api
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations="kustomize.toolkit.fluxcd.io/substitute=disabled"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:printcolumn:name="Clusters",type=integer,JSONPath=`.status.matchedClusters`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Stage",type=string,JSONPath=`.status.rollout.stage`
// +kubebuilder:printcolumn:name="Freeze",type=boolean,JSONPath=`.spec.profile.freeze`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterScalerProfile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says how scalers run, and in which Clusters.
	// +required
	Spec ClusterScalerProfileSpec `json:"spec"`

	// status is what the operator last saw.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status ClusterScalerProfileStatus `json:"status,omitzero"`
}

// ClusterScalerProfileList is a list of ClusterScalerProfiles.
//
// +kubebuilder:object:root=true
type ClusterScalerProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterScalerProfile `json:"items"`
}
