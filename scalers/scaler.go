// Package scalers says what the operator needs from a scaler: pools go in, chart values and tags come out, and health
// is read back. Each scaler has a package below this one. None of it is public Go API.
package scalers

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// Scaler is one kind of scaler. Each also implements HeartbeatReader or LinkedGroups. Only BuildEntry may wait.
type Scaler interface {
	// Traits returns the facts that never change.
	Traits() Traits

	// Container returns this scaler's part of a profile.
	Container(profile *v1alpha1.ScalerProfileSpec) v1alpha1.Container

	// CredentialKeys says which keys of the profile's Secret the scaler needs.
	CredentialKeys(cloud Cloud) []CredentialKey

	// BuildEntry works out a pool's entry in the release, and what must be published before it goes there. It changes
	// nothing. On an error the pool is not let in, or keeps the entry that it has.
	BuildEntry(ctx context.Context, candidate Candidate) (Entry, error)

	// Conflict says why a pool cannot be in one release with another, if it cannot.
	Conflict(pool, other *Pool) *problem.Problem

	// Render works out what to install.
	Render(release Release) (Rendering, error)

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
	// Heartbeat is an empty object with the kind and name of the one that the scaler keeps fresh while it works. It is
	// set for a HeartbeatReader.
	Heartbeat client.Object

	// Taints are the keys of the taints that the scaler puts on nodes that it means to remove.
	Taints []string
	// CordonTaint is the one of those that comes with a cordon.
	CordonTaint string

	// ScaleDown is set if the scaler can be told to remove no node of one pool.
	ScaleDown ScaleDownSwitch

	// PlansWithResources is set if the scaler must be told what a node offers.
	PlansWithResources bool
	// Annotate, which is then set too, returns the annotations that BuildEntry gives a capacity.
	Annotate func(*v1alpha1.Capacity) map[string]string
	// BoundsIn is set if a pod keeps the bounds that it was started with. It returns them by group.
	BoundsIn func(*corev1.PodSpec) map[string]Bounds
	// CopiesBootstrap, if set, reports whether a binding has a linked group made from the pool's bootstrap data as it
	// is at that moment. The remedy is for data that does not last.
	CopiesBootstrap func(*v1alpha1.ScalerBindingSpec) (remedy string, copies bool)
	// UpsetsRollouts, if set, reports whether the scaler may remove the wrong node of a MachineDeployment that is rolling
	// out.
	UpsetsRollouts func(*Release) bool
	// ReadsProvisionTime, if set, reports whether a version takes a pool's provision time from its annotation.
	ReadsProvisionTime func(version string) bool
}

// PublishedFor returns the scaler in whose tags and annotations a pool's capacity is published. For an external scaler
// those are cluster-autoscaler's.
func PublishedFor(scaler v1alpha1.Scaler) v1alpha1.Scaler {
	if scaler == v1alpha1.ScalerExternal {
		return v1alpha1.ScalerClusterAutoscaler
	}
	return scaler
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
