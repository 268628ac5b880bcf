package scalers

import (
	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Cloud names a cloud.
type Cloud string

// AWS is Amazon Web Services.
const AWS Cloud = "aws"

// Group is a cloud's group of machines, by the name that scalers know it under.
type Group struct {
	Cloud  Cloud  `json:"cloud"`
	Region string `json:"region"`
	Name   string `json:"name"`
}

// Pool is one pool's entry in a release. It is stored there, so its JSON form must stay readable.
type Pool struct {
	Binding string `json:"binding"`
	// Name is the pool's own.
	Name  string `json:"name"`
	Group Group  `json:"group"`
	Min   int32  `json:"min"`
	Max   int32  `json:"max"`
	// StartupTaints are the keys of the taints that the pool's nodes register with and then lose.
	StartupTaints []string `json:"startupTaints,omitempty"`
	// Shape changes when the pool's nodes are going to differ from those that a running scaler has seen.
	Shape    string `json:"shape,omitempty"`
	Priority *int32 `json:"priority,omitempty"`
}

// Candidate is all that is known of a pool that is to join a release.
type Candidate struct {
	// Pool has everything but the scaler's own options.
	Pool     Pool
	Spec     *v1alpha1.ScalerBindingSpec
	Capacity *v1alpha1.Capacity
	// Managed is set for a group whose labels and taints the cloud itself reports, as EKS does.
	Managed bool
}

// Place is a pool's entry in a release, with what must be published first.
type Place struct {
	Pool Pool
	// Tags go on the group, the most important first.
	Tags []Tag
	// Annotations go on the pool.
	Annotations map[string]string
	// Notes name what the tags cannot express.
	Notes []string
}

// Need says what is lost without a tag.
type Need int

const (
	// Asked is for a value that the binding sets.
	Asked Need = iota
	// Derived is for a value that the scaler has no other way to learn.
	Derived
	// Redundant is for a value that the scaler also works out by itself.
	Redundant
)

// Tag is a tag on a cloud group.
type Tag struct {
	Key, Value string
	Need       Need
}
