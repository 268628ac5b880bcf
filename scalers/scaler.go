// Package scalers says what the operator needs from a scaler: pools go in, chart values and tags come out, and health
// is read back. Each scaler has a package below this one. None of it is public Go API.
package scalers

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// Scaler is one kind of scaler.
type Scaler interface {
	// Traits returns the facts that never change.
	Traits() Traits

	// Container returns this scaler's part of a profile.
	Container(profile *v1alpha1.ScalerProfileSpec) v1alpha1.Container

	// CredentialKeys says which keys of the profile's Secret the scaler needs.
	CredentialKeys(cloud Cloud) []CredentialKey

	// Place works out a pool's entry in the release, and what must be published before it goes there. It changes
	// nothing. On an error the pool is not let in, or keeps the entry that it has.
	Place(ctx context.Context, candidate Candidate) (Place, error)

	// Conflict says why a pool cannot be in one release with another, if it cannot.
	Conflict(pool, other *Pool) *problem.Problem

	// Render works out what to install.
	Render(release Release) (Rendering, error)

	// Attend looks after an installed scaler, and says how it is doing. Heartbeat is the object that Traits describes,
	// or nil when that does not exist.
	Attend(ctx context.Context, release Release, heartbeat client.Object, now time.Time) Health

	// Recognizes reports whether a container that someone else installed runs this scaler, and may do so for the Cluster.
	Recognizes(container *corev1.Container, cluster types.NamespacedName) bool
}

// Traits are the facts about a scaler that never change.
type Traits struct {
	Name v1alpha1.Scaler
	// Release names the chart, and in a workload cluster the release, its Deployment and its ServiceAccount.
	Release string
	// Clouds are those whose groups it serves.
	Clouds []Cloud
	// Excludes are the scalers that cannot share a cluster with it.
	Excludes []v1alpha1.Scaler

	// Lease names the Lease that the running scaler holds, if that is known.
	Lease string
	// Heartbeat is an empty object with the kind and name of the one that the scaler keeps fresh while it works. A
	// scaler with none is attended once a period.
	Heartbeat client.Object

	// Taints are the keys of the taints that the scaler puts on nodes that it means to remove.
	Taints []string
	// CordonTaint is the one of those that comes with a cordon.
	CordonTaint string

	// PlansWithResources is set if the scaler must be told what a node offers.
	PlansWithResources bool
	// Annotate, which is then set too, returns the annotations that Place gives a capacity.
	Annotate func(*v1alpha1.Capacity) map[string]string
	// BoundsIn is set if a pod keeps the bounds that it was started with. It returns them by group.
	BoundsIn func(*corev1.PodSpec) map[string]Bounds
	// UpsetsRollouts, if set, reports whether the scaler may remove the wrong node of a MachineDeployment that is rolling out.
	UpsetsRollouts func(*Release) bool
	// OwnNodes names the service that starts nodes outside the pool's group, if one does. The binding's bounds are then
	// for those nodes, and have nothing to do with the group's limits.
	OwnNodes string
}

// Bounds are the smallest and largest size that a scaler keeps a pool to.
type Bounds struct{ Min, Max int32 }

// CredentialKey is a key of the profile's Secret, which the scaler gets as a variable of that name.
type CredentialKey struct {
	Name string
	// Alias is another name that the Secret may have it under.
	Alias    string
	Optional bool
}

// Health is what a scaler says of itself.
type Health struct {
	// Problem is set unless the scaler is looping.
	Problem *problem.Problem
	// Pools has an entry for each pool that the scaler has found, by binding.
	Pools map[string]PoolHealth
}

// PoolHealth is what a scaler says of one pool.
type PoolHealth struct {
	// Target is the size that the scaler last asked for, if it says.
	Target *int32
	// NoNodes is set when the scaler says that it knows no node of the pool.
	NoNodes bool
	// Problem keeps the scaler from serving this pool, and Notice is trouble that it is coping with.
	Problem, Notice *problem.Problem

	// Linked is the scaler's own group for the pool, with its bounds.
	Linked   *v1alpha1.LinkedGroup
	Min, Max *int32
	// Link, if set, is kept on the pool and comes back in Pool.Link.
	Link string
}
