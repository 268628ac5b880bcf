package v1alpha1

// ScaleDown says whether cluster-autoscaler may remove a pool's nodes. The pool grows either way.
//
// +kubebuilder:validation:Enum=Enabled;Disabled
type ScaleDown string

// The values of ScaleDown.
const (
	ScaleDownEnabled  ScaleDown = "Enabled"
	ScaleDownDisabled ScaleDown = "Disabled"
)

// ScaleDownMethod says how scale-down is disabled: by GroupTags, PoolAnnotations or NodeAnnotations, or by a Flag in
// extraArgs.
//
// +kubebuilder:validation:MaxLength=64
type ScaleDownMethod string

// The values of ScaleDownMethod.
const (
	ScaleDownByGroupTags       ScaleDownMethod = "GroupTags"
	ScaleDownByPoolAnnotations ScaleDownMethod = "PoolAnnotations"
	ScaleDownByNodeAnnotations ScaleDownMethod = "NodeAnnotations"
	ScaleDownByFlag            ScaleDownMethod = "Flag"
)

// ScaleDownAnnotation marks a node on which the operator has set cluster-autoscaler's annotation against scale-down.
// It holds the value that this had before, if any.
const ScaleDownAnnotation = "scalerbinding.dev/scale-down-disabled"

// ScaleDownStatus says whether cluster-autoscaler may remove a pool's nodes just now.
type ScaleDownStatus struct {
	// state is what is in force, which is not always what was asked for.
	// +required
	State ScaleDown `json:"state"`

	// setBy names what decides it, such as spec.clusterAutoscaler, schedule night or ScalerProfile default. It is unset
	// if Disabled was asked for and is not in force.
	// +optional
	// +kubebuilder:validation:MaxLength=300
	SetBy string `json:"setBy,omitempty"`

	// method says how it is disabled. With NodeAnnotations, a new node is kept only once the operator has seen it.
	// +optional
	Method ScaleDownMethod `json:"method,omitempty"`
}
