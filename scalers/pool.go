package scalers

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// Cloud names a cloud.
type Cloud string

// The clouds, by cluster-autoscaler's names for them. To a scaler, Cluster API is one too.
const (
	AWS        Cloud = "aws"
	Azure      Cloud = "azure"
	ClusterAPI Cloud = "clusterapi"
)

// Group is a cloud's group of machines, by the name that scalers know it under.
type Group struct {
	Cloud  Cloud  `json:"cloud"`
	Region string `json:"region"`
	Name   string `json:"name"`
	// Parent is what holds the group, such as its EKS cluster or its resource group. For ClusterAPI it is the
	// resource of the pool's infrastructure object.
	Parent string `json:"parent,omitempty"`
	// ManagedName is set for a group that a service manages under that name, and whose labels and taints it reports.
	ManagedName string `json:"managedName,omitempty"`
	// Label is the value of the pool's discovery label, for ClusterAPI.
	Label string `json:"label,omitempty"`

	// These are Azure's.
	Subscription string `json:"subscription,omitempty"`
	Environment  string `json:"environment,omitempty"`
	Flexible     bool   `json:"flexible,omitempty"`
}

// Pool is one pool's entry in a release. It is stored there, so its JSON form must stay readable.
type Pool struct {
	Binding string `json:"binding"`
	// Former is the binding that this one took the pool over from, by which the running pod knows the entry.
	Former string `json:"former,omitempty"`
	// Name is the pool's own, with its kind, such as MachinePool/web.
	Name  string `json:"name"`
	Group Group  `json:"group"`
	Min   int32  `json:"min"`
	Max   int32  `json:"max"`
	// StartupTaints are the keys of the taints that the pool's nodes register with and then lose.
	StartupTaints []string `json:"startupTaints,omitempty"`
	// Shape changes when the pool's nodes are going to differ from those that a running scaler has seen.
	Shape    string `json:"shape,omitempty"`
	Priority *int32 `json:"priority,omitempty"`

	Escalator *v1alpha1.EscalatorOptions `json:"escalator,omitempty"`
	Spot      *v1alpha1.SpotOptions      `json:"spot,omitempty"`
	// Options are those of any other scaler, in a form of its own.
	Options json.RawMessage `json:"options,omitempty"`

	// Link and DesiredGroup are for LinkedGroups alone. They are not stored, so a change of theirs restarts nothing,
	// and a pool that only keeps its entry has none.
	Link         string        `json:"-"`
	DesiredGroup *DesiredGroup `json:"-"`
	// OptionFields name the binding's options that reach the scaler by another way than its release. They are not stored
	// either.
	OptionFields []string `json:"-"`
}

// DesiredGroup is what a binding wants of a group that is the scaler's own.
type DesiredGroup struct {
	Min, Max *int32
	Labels   map[string]string
	Taints   []v1alpha1.Taint
	// StartupTaints are those that a new node has and then loses.
	StartupTaints []v1alpha1.Taint
}

// Candidate is all that is known of a pool that is to join a release.
type Candidate struct {
	// Pool has everything but the scaler's own options.
	Pool     Pool
	Spec     *v1alpha1.ScalerBindingSpec
	Capacity *v1alpha1.Capacity
	// StartupTaints are those whose keys the Pool has. Capacity leaves them out.
	StartupTaints []v1alpha1.Taint
	// Authored are the capacity annotations that the user wrote on the pool.
	Authored map[string]string
	// Deployed is the pool's entry in the release, if it has one.
	Deployed *Pool
	// Version is that of a Versioned scaler, if it is known.
	Version  string
	Workload Workload
}

// Workload is a view of a pool's cluster. What it returns is shared, and must not be changed.
type Workload interface {
	// Nodes returns those in the pool's group, and those in no way its own.
	Nodes() (own, others []*corev1.Node, err error)
	// Pods returns those on a node that have not finished, with their owners and their rules for picking a node.
	Pods(ctx context.Context, node string) ([]corev1.Pod, error)
}

// Entry is a pool's entry in a release, with what must be published first.
type Entry struct {
	Pool Pool
	// Tags go on the group, the most important first.
	Tags []Tag
	// Annotations go on the pool.
	Annotations map[string]string
	// Notes name what the tags cannot express.
	Notes []string
	// Notice is a danger that does not take the pool out. Add to it with problem.Join.
	Notice *problem.Problem
}

// Need says what is lost without a tag.
type Need int

const (
	// Asked is for a value that the binding sets.
	Asked Need = iota
	// Required is for a derived value without which an empty pool wakes for none of its pods, or for the wrong ones.
	Required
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
