// Package membership is where the two controllers meet: a binding asks for its pool to be in a release or out of it,
// and the release controller says how far that has come.
package membership

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Key identifies a release: there is one for each cluster and scaler, and one more for a second autoscaler.
type Key struct {
	Cluster types.NamespacedName
	Scaler  v1alpha1.Scaler
	// Second is the mode of an autoscaler that was added beside one in the other mode. Stored digests have a Key's JSON.
	Second v1alpha1.Mode `json:",omitempty"`
}

func (k Key) String() string { return k.Cluster.String() + "/" + string(k.Name()) }

// Labels go on the release and on all that belongs to it. They hold names, since a UID would not survive a move.
// A key with no scaler selects all of a cluster's releases.
func (k Key) Labels() map[string]string {
	labels := map[string]string{
		v1alpha1.ClusterNamespaceLabel: k.Cluster.Namespace,
		v1alpha1.ClusterNameLabel:      k.Cluster.Name,
	}
	if k.Scaler != "" {
		labels[v1alpha1.ScalerLabel] = string(k.Name())
	}
	return labels
}

// KeyOf returns the release that labels name. It is incomplete for an object that is not ours.
func KeyOf(labels map[string]string) Key {
	cluster := types.NamespacedName{
		Namespace: labels[v1alpha1.ClusterNamespaceLabel], Name: labels[v1alpha1.ClusterNameLabel],
	}
	return Named(cluster, v1alpha1.Scaler(labels[v1alpha1.ScalerLabel]))
}

// Request is what a binding wants of its release: Check, Join, Keep, Leave or Detach.
type Request interface{ isRequest() }

// Profile is the ScalerProfile that a binding asks for.
type Profile struct {
	Name string
	// Required is set if it must exist.
	Required bool
	// Since is when the binding was created. Where bindings disagree, the oldest has its way.
	Since time.Time
	// InstalledWith is from the binding's status. It counts only while there is no release.
	InstalledWith v1alpha1.InstalledWith
}

// Check asks whether a pool would be let in. Meanwhile it is kept out, unless it is marked already.
type Check struct {
	// Pool has as much as is known.
	Pool    scalers.Pool
	Profile Profile
	Marked  bool
	// Blocked is set while something keeps the binding from joining, so that nothing waits for it.
	Blocked bool
	// Replaces names a set's binding that has the pool until this one is let in.
	Replaces string
}

// Join puts a claimed pool in.
type Join struct {
	Pool    scalers.Pool
	Profile Profile
	// Max, if set, lowers the deployed entry's maximum even when the pool is refused.
	Max *int32
	// Replaces names the binding that this one has taken the pool from, and whose entry it inherits.
	Replaces string
}

// Keep leaves a pool as it is deployed: with its last good entry, or out.
type Keep struct {
	// Pool has as much as is known.
	Pool    scalers.Pool
	Profile Profile
	// Passive is set for a binding that goes along with whichever profile is deployed.
	Passive bool
	// Max and Replaces are as in Join, and Blocked as in Check.
	Max      *int32
	Replaces string
	Blocked  bool
}

// Leave takes a pool out.
type Leave struct {
	// Pool, if set, is the name that the scaler's pods must have stopped listing.
	Pool string
	// Replaces is as in Join.
	Replaces string
	// AtOnce is set for a profile's freeze, which may concern a whole fleet.
	AtOnce bool
}

// Detach says that the binding is gone and that its deployed entry stays.
type Detach struct{}

func (Check) isRequest()  {}
func (Join) isRequest()   {}
func (Keep) isRequest()   {}
func (Leave) isRequest()  {}
func (Detach) isRequest() {}

// Replacing returns a request of a binding that takes, or has taken, another's place.
func Replacing(request Request, binding string) Request {
	if binding == "" {
		return request
	}
	switch typed := request.(type) {
	case Check:
		// The pool stays in the scaler meanwhile, as a marked one does.
		typed.Replaces, typed.Marked = binding, true
		return typed
	case Join:
		typed.Replaces = binding
		return typed
	case Keep:
		typed.Replaces = binding
		return typed
	case Leave:
		// One that names no pool is that of a binding which does not hold it.
		if typed.Pool != "" {
			typed.Replaces = binding
		}
		return typed
	}
	return request
}

// Result is the release controller's answer to one request.
type Result struct {
	// Problem says why the request is not met, or for Join and Keep why the scaler is not serving the pool.
	Problem *problem.Problem
	// Health is what the scaler says of the pool.
	Health scalers.PoolHealth
	// Scaler is set while the pool is in the release.
	Scaler *v1alpha1.ScalerStatus
	// Bounds are those in force, where a pod keeps the ones that it was started with.
	Bounds *scalers.Bounds
	// Known is set for a Check that passes, of a pool that a pod of the release still knows by its name.
	Known bool
}

// Deployed is a release as it is now. It is shared, and must not be changed.
type Deployed struct {
	Profile *v1alpha1.ScalerProfileSpec
	Pools   []scalers.Pool
	// UpsetsRollouts is the scaler's trait, for this release.
	UpsetsRollouts bool
	// Version is that of a scalers.Versioned, if it is known.
	Version string
	// Rollout is where the scaler is in one, in the form that rollout.Reported takes.
	Rollout *v1alpha1.BindingRollout
	// InstalledWith is nil while nothing is installed.
	InstalledWith *v1alpha1.InstalledWith
	// Only, if set, has the bindings that this is for. Any other may belong in the cluster's second autoscaler.
	Only []string
}

// Entry returns a binding's entry. It is nil if there is none, or if the release is not known yet.
func (d *Deployed) Entry(binding string) *scalers.Pool {
	if d != nil {
		for _, entry := range d.Pools {
			if entry.Binding == binding {
				return &entry
			}
		}
	}
	return nil
}
