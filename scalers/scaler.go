// Package scalers says what the operator needs from a scaler: pools go in, chart values and tags come out, and health
// is read back. Each scaler has a package below this one. None of it is public Go API.
package scalers

import (
	"time"

	corev1 "k8s.io/api/core/v1"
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

	// CredentialKeys says which keys of the profile's Secret the scaler needs, and under which names.
	CredentialKeys(cloud Cloud) []CredentialKey

	// Place works out a pool's entry in the release, and what must be published before it goes there.
	Place(candidate Candidate) (Place, error)

	// Render works out what to install.
	Render(release Release) (Rendering, error)

	// Health reads the object that Traits.Heartbeat describes, which is nil when it does not exist.
	Health(release Release, heartbeat client.Object, now time.Time) Health

	// Recognizes reports whether a container that someone else installed would compete with this scaler.
	Recognizes(container *corev1.Container) bool
}

// Traits are the facts about a scaler that never change.
type Traits struct {
	Name v1alpha1.Scaler
	// Release names the chart, and in a workload cluster the release, its Deployment and its ServiceAccount.
	Release string
	// Lease names the Lease that the running scaler holds.
	Lease string
	// Heartbeat is an empty object with the kind and name of the one that the scaler keeps fresh while it works.
	Heartbeat client.Object
	// Taints are the keys of the taints that the scaler puts on nodes that it means to remove.
	Taints []string
	// CordonTaint is the one of those that comes with a cordon.
	CordonTaint string
}

// CredentialKey is a key of the profile's Secret.
type CredentialKey struct {
	Name     string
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
	// Notice is trouble that the scaler is coping with.
	Notice *problem.Problem
}
