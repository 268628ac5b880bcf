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
}

// ClusterScalerProfileStatus is what the operator last saw.
type ClusterScalerProfileStatus struct {
	// observedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions say whether the profile is in force.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=16
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ClusterScalerProfile says how scalers run in many Clusters, in any namespace. It chooses their images and
// credentials, so only an admin of the management cluster should write one.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=cluster-api
// +kubebuilder:subresource:status
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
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
