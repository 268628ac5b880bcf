package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ScalerBindingStatus is what the operator last saw. All of it is rebuilt when it is lost.
type ScalerBindingStatus struct {
	// observedGeneration is the generation of the spec that this status describes.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions are Bound, ScalerReady, ReplicasSynced and CapacityPublished, summed up as Ready, with Reconciling
	// or Stalled while it is false.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=16
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// cluster is the name of the pool's Cluster.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Cluster string `json:"cluster,omitempty"`

	// pool is the pool that poolRef stands for.
	// +optional
	Pool *PoolStatus `json:"pool,omitempty"`

	// mode is the mode in use.
	// +optional
	Mode Mode `json:"mode,omitempty"`

	// replicas is the size that the pool is meant to have: in Cloud mode, its group's desired size.
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// minReplicas is the minimum in force.
	// +optional
	MinReplicas *int32 `json:"minReplicas,omitempty"`

	// maxReplicas is the maximum in force.
	// +optional
	MaxReplicas *int32 `json:"maxReplicas,omitempty"`

	// schedule is the window that is in force, and the next change. It is set while spec.schedules are valid.
	// +optional
	Schedule *ScheduleStatus `json:"schedule,omitempty"`

	// headroom is the room that is wanted, and how much of it is free. It is unset while none is kept.
	// +optional
	Headroom *HeadroomStatus `json:"headroom,omitempty"`

	// scaleDown says whether cluster-autoscaler may remove the pool's nodes. It is unset where nothing sets that.
	// +optional
	ScaleDown *ScaleDownStatus `json:"scaleDown,omitempty"`

	// group is the cloud's id for the pool's group, such as the ARN of an Auto Scaling group.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	Group string `json:"group,omitempty"`

	// linkedGroup is the scaler's own group for the pool, if it has one. Its nodes are not counted in replicas.
	// +optional
	LinkedGroup *LinkedGroup `json:"linkedGroup,omitempty"`

	// profiles are the binding's layers, in the order in which they merge, such as ClusterScalerProfile/prod and
	// ScalerProfile/default. Of more than 64, these are the last.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=300
	Profiles []string `json:"profiles,omitempty"`

	// scaler says where the scaler runs.
	// +optional
	Scaler *ScalerStatus `json:"scaler,omitempty"`

	// installedWith is what the scaler was last installed with. It outlasts a freeze, which uninstalls the scaler.
	// +optional
	InstalledWith InstalledWith `json:"installedWith,omitzero"`

	// rollout says whether a change waits for the scaler's turn. It is set where a rollout governs the Cluster, and
	// elsewhere while an upgrade of the operator has yet to reach the scaler.
	// +optional
	Rollout *BindingRollout `json:"rollout,omitempty"`

	// capacity is what a new node of the pool looks like.
	// +optional
	Capacity *Capacity `json:"capacity,omitempty"`
}

// PoolStatus identifies a pool.
type PoolStatus struct {
	// name of the pool.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// uid of the pool, set while the binding holds it.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=128
	UID types.UID `json:"uid,omitempty"`
}

// ScalerStatus says where a scaler runs.
type ScalerStatus struct {
	// release is the name of the Helm release and of its Deployment.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Release string `json:"release,omitempty"`

	// namespace holds the release, in the cluster that placement names.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// placement is the cluster that the scaler runs in.
	// +optional
	Placement Placement `json:"placement,omitempty"`

	// image is the scaler's container image.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image,omitempty"`
}

// InstalledWith is what must be known of a scaler to install it again as it was.
type InstalledWith struct {
	// clusterProfiles are the ClusterScalerProfiles that gave it settings, whether or not they still select its Cluster.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	ClusterProfiles []string `json:"clusterProfiles,omitempty"`

	// managementPod is a digest of its pod's settings in the management cluster. The same ones need no new grant.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	ManagementPod string `json:"managementPod,omitempty"`
}

// Source says where a value of a pool's capacity came from: Override, Annotation, Observed, MachineType, Image,
// Bootstrap, Infrastructure, MachineTemplate or Default.
//
// +kubebuilder:validation:MaxLength=64
type Source string

// The sources. From the strongest: an override, an annotation on the pool, an observed value, and all the others.
const (
	SourceOverride        Source = "Override"
	SourceAnnotation      Source = "Annotation"
	SourceObserved        Source = "Observed"
	SourceMachineType     Source = "MachineType"
	SourceImage           Source = "Image"
	SourceBootstrap       Source = "Bootstrap"
	SourceInfrastructure  Source = "Infrastructure"
	SourceMachineTemplate Source = "MachineTemplate"
	SourceDefault         Source = "Default"
)

// Capacity is what a new node of a pool looks like. A scaler needs it to wake a pool that has no node.
type Capacity struct {
	// resources that the node offers.
	// +optional
	Resources corev1.ResourceList `json:"resources,omitempty"`

	// labels that the node carries.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// taints that the node keeps once it has started.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Taints []Taint `json:"taints,omitempty"`

	// sources says where each value came from.
	// +optional
	Sources CapacitySources `json:"sources,omitzero"`

	// notes name what was skipped or simplified.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=1024
	Notes []string `json:"notes,omitempty"`
}

// CapacitySources says where each value of a Capacity came from.
type CapacitySources struct {
	// resources has the source of each resource, by name.
	// +optional
	Resources map[corev1.ResourceName]Source `json:"resources,omitempty"`

	// labels has the source of each label, by key.
	// +optional
	Labels map[string]Source `json:"labels,omitempty"`

	// taints has the source of each taint, by key.
	// +optional
	Taints map[string]Source `json:"taints,omitempty"`
}
