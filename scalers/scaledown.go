package scalers

import "github.com/scalerbinding/scalerbinding/api/v1alpha1"

// ScaleDownDisabledAnnotation set to "true" keeps cluster-autoscaler from removing a node.
const ScaleDownDisabledAnnotation = "cluster-autoscaler.kubernetes.io/scale-down-disabled"

// ScaleDownSwitch is how a scaler is told, with no restart, to remove no node of one pool. Such a scaler also honours
// ScaleDownDisabledAnnotation.
type ScaleDownSwitch interface {
	// Options returns the tags of a group, or for ClusterAPI the annotations of a pool, that disable scale-down. They are
	// shared, and must not be changed.
	Options(Cloud) []Tag
	// Disables reports whether a value of one of those does as well as its own.
	Disables(value string) bool
	// ReadsOptions reports whether both the version that is deployed and the image that runs go by them. Either may be
	// unknown.
	ReadsOptions(cloud Cloud, version, image string) bool
	// DisablingArg returns the profile's argument that disables scale-down for every pool, if it has one.
	DisablingArg(*v1alpha1.ScalerProfileSpec) string
}
