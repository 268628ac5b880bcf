// Package cloud says what the operator needs from a cloud, and reads groups in batches. Each cloud has a package below.
// Nothing here can resize a group.
package cloud

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/shape"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Provider finds the groups behind one cloud's pools.
type Provider interface {
	// Kinds are the infrastructure kinds whose groups a scaler can resize.
	Kinds() []schema.GroupKind
	// Locate reads the provider's objects. It does not call the cloud.
	Locate(ctx context.Context, cluster *clusterv1.Cluster, p *pool.Pool) (*Group, error)
}

// Account is one identity in one region. Equal accounts share their reads.
type Account interface {
	// Read returns a result for each group that exists or could not be read. The others are missing.
	Read(ctx context.Context, ids []ID) map[ID]Result
}

// ID identifies a group within an account.
type ID struct {
	// Parent is what the name is unique in, if that is not the account.
	Parent string
	Name   string
}

// Result is one group's part of a read.
type Result struct {
	State *State
	Err   error
}

// Group is a pool's group as the provider's objects describe it.
type Group struct {
	Client
	Account Account
	ID      ID
	Cloud   scalers.Cloud
	Region  string
	// Description names the group in messages, and Object the provider's object for it.
	Description, Object string
	// Created is set once the provider has seen the group.
	Created bool
	// Managed is set where a service manages the group under its ID, and tells scalers the nodes' labels and taints.
	Managed bool
	// HasMachines is set where each instance has a Machine.
	HasMachines bool
	// Limits are what the provider's object asks for. They are nil when it leaves that to the cloud.
	Limits *Limits
	// MinField and MaxField name the fields of Object that set the limits.
	MinField, MaxField string
	// DefaultLimits is set when those fields were left at values that allow no scaling.
	DefaultLimits bool
	Tags          TagRules
}

// Client makes the calls that concern one group.
type Client interface {
	// Machine describes the machines that the group starts.
	Machine(ctx context.Context, state *State) (shape.Machine, error)
	// WriteTags removes tags and then sets others, each list in order.
	WriteTags(ctx context.Context, state *State, remove []string, set []scalers.Tag) error
}

// Limits are a group's smallest and largest size.
type Limits struct {
	Min, Max int32
}

// State is a group as the cloud reports it.
type State struct {
	// CloudID is the cloud's own id, and Name what scalers call the group.
	CloudID, Name string
	// Size is the desired size that the provider reads too.
	Size int32
	// Unsettled says how the cloud disagrees with itself about the size, if it does.
	Unsettled string
	Limits    Limits
	Zones     []string
	Tags      map[string]string
	// Instances are keyed by the last segment of their nodes' provider ids.
	Instances map[string]Instance
	// Template identifies what the group starts its machines from, if that is not part of the group.
	Template string
	// MachineTypes, DiskGiB and ImageFamily are what a managed group really uses, defaults included.
	MachineTypes []string
	DiskGiB      int64
	ImageFamily  string
}

// Instance is one of a group's machines.
type Instance struct {
	Terminating bool
}
