package scalers

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// These interfaces are optional. A Scaler implements those that apply to it, for the kubectl plugin's iam and why.

// CloudCaller is a Scaler that calls the cloud with an identity of its own, in Cloud mode.
type CloudCaller interface {
	// Permissions returns the least that it needs in one of the clouds that it serves.
	Permissions(cloud Cloud) Permissions
}

// Permissions are actions by the cloud's own names, in the order in which they are printed.
type Permissions struct {
	// Read cannot be narrowed to a group. It is granted for the region on AWS, and the resource group on Azure.
	Read []string
	// ReadManaged is granted on each group that a service manages, such as an EKS node group.
	ReadManaged []string
	// Resize is granted on each bound group.
	Resize []string
}

// TagReader is a Scaler that learns what an empty pool's nodes offer from the tags that the operator writes.
type TagReader interface {
	// AWSTagPrefix starts the key of each such tag on AWS, where a policy can name the keys that may be written.
	AWSTagPrefix() string
	// NamesTag reports whether a message names the tag for a label or a resource.
	NamesTag(message, name string) bool
}

// PodFilter is a Scaler that passes over some of the pods that would fit a pool.
type PodFilter interface {
	// CheckPod says why it would not grow the pool for a pod, if it would not.
	CheckPod(pod *corev1.Pod, spec *v1alpha1.ScalerBindingSpec, capacity *v1alpha1.Capacity) error
}

// MachinePicker is a Scaler that picks a machine to fit the pods, so that a pool's resources do not limit them.
type MachinePicker interface {
	// PickerName names what does the picking, in messages.
	PickerName() string
	// PicksLabel reports whether a label comes with the machine that is picked.
	PicksLabel(key string) bool
}

// BlockingReasoner is a Scaler whose ScalerReady condition has reasons of its own under which no pool grows.
type BlockingReasoner interface {
	// BlockingReasons returns them.
	BlockingReasons() []string
}
