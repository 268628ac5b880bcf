package binding

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Observed is what the controller reads before it asks for the first action.
type Observed struct {
	SyncPeriod, HandoverPeriod time.Duration

	Binding *v1alpha1.ScalerBinding
	// Pool is nil when PoolMissing is set.
	Pool        *pool.Pool
	PoolMissing *problem.Problem
	// Cluster is nil when it does not exist, or when nothing names it.
	Cluster *clusterv1.Cluster
	// Served is unset for a Cluster that another operator serves.
	Served bool
	// Contenders are all the bindings that name the pool. They are not needed for one that has the claim.
	Contenders []v1alpha1.ScalerBinding
	// Profiles are the binding's layers as status names them, and FrozenBy those that set freeze, as a message does.
	Profiles, FrozenBy []string
	// ProfileScaleDown is what those layers ask for. It is empty if none does.
	ProfileScaleDown v1alpha1.ScaleDownStatus

	// Pairings are all that could serve the pool.
	Pairings []Pairing
	// BuiltIn is set if the binding names a cloud's own autoscaler. Traits are those of any other scaler.
	BuiltIn bool
	Traits  scalers.Traits
	// AnnotateExternal takes the place of Traits.Annotate under an external scaler.
	AnnotateExternal func(*v1alpha1.Capacity) map[string]string
	// LinkedService is set for a scaler with scalers.LinkedGroups.
	LinkedService string
}

// Facts are all that a decision goes by.
type Facts struct {
	Observed
	// Release and Now are brought up to date after each action, in that order.
	Release membership.Status
	Now     time.Time
	Timers  Timers
	// Failure is the error of an action that the reconcile cannot do without.
	Failure error
	// Mode is empty for a cloud's own autoscaler, and for an unsupported pool that was never bound.
	Mode v1alpha1.Mode
	// External is set while a scaler that someone else runs may be scaling the pool.
	External bool

	clusterName, poolName string
	unsupported           *problem.Problem
	// successorService is the LinkedService of a scaler that has yet to take over from an external one.
	successorService string
	// cacheBehind is set when the cached pool has yet to show our own patch.
	cacheBehind bool
	// spec is the binding's, with the bounds of any window that is open.
	spec            *v1alpha1.ScalerBindingSpec
	invalidSchedule *problem.Problem

	// The rest is what this reconcile's actions have found or done.
	group        Group
	formerGroups map[clusterv1.ContractVersionedObjectReference]*Group
	formerErr    error
	entry        *Entry
	nodeCount    *nodeCount
	joinToken    *joinToken
	headroom     headroomFacts
	launchesRead bool
	// autoscalerCurrent is nil until the API server has been asked.
	autoscalerCurrent *bool
	// claimantGone and crdDeleted are nil until they have been read.
	claimantGone, crdDeleted                                     *bool
	patched                                                      purpose
	claimRead, bindingPatched, repaired, autoscalerSet, detached bool
}

// ClusterOf names a binding's Cluster. Target is its pool, if that exists.
func ClusterOf(binding *v1alpha1.ScalerBinding, target *pool.Pool) string {
	if target != nil {
		return target.ClusterName
	}
	return binding.Labels[clusterv1.ClusterNameLabel]
}

// NewFacts begins a reconcile.
func NewFacts(observed Observed, timers Timers, now time.Time) *Facts {
	f := &Facts{Observed: observed, Timers: timers, Now: now, clusterName: ClusterOf(observed.Binding, observed.Pool)}
	ref := f.Binding.Spec.PoolRef
	f.poolName = cmp.Or(ref.Name, ptr.Deref(f.Binding.Status.Pool, v1alpha1.PoolStatus{Name: ref.TopologyName}).Name)
	applySchedules(f)
	applyExternal(f)
	if f.Pool == nil {
		return f
	}
	if f.poolName = f.Pool.GetName(); f.Pool.Deleting() {
		f.Pool, f.PoolMissing = nil, problem.New(v1alpha1.ReasonPoolNotFound,
			"%s is being deleted; delete this binding too, or create the pool again", f.Pool)
		return f
	}
	f.Mode, f.unsupported = chooseMode(f)
	if f.cacheBehind = slices.Contains(timers.replacedVersions, f.Pool.GetResourceVersion()); !f.cacheBehind {
		f.Timers.replacedVersions = nil
	}
	return f
}

// ReleaseKey identifies the release that the binding's pool belongs in.
func (f *Facts) ReleaseKey() membership.Key {
	cluster := types.NamespacedName{Namespace: f.Binding.Namespace, Name: f.clusterName}
	return membership.Key{Cluster: cluster, Scaler: f.Binding.Spec.Scaler}
}

// PoolID is what releases and logs call the pool, whether or not it exists.
func (f *Facts) PoolID() string {
	return pool.ID(v1alpha1.PoolReference{Kind: f.Binding.Spec.PoolRef.Kind, Name: f.poolName})
}

func (f *Facts) strategy() strategy {
	switch {
	case f.External:
		return external{}
	case f.BuiltIn:
		return builtIn{}
	case f.Mode == v1alpha1.ModeCloud:
		return cloudGroup{}
	}
	return clusterAPI{}
}

func (f *Facts) deleting() bool { return !f.Binding.DeletionTimestamp.IsZero() }

func (f *Facts) hasFinalizer() bool { return slices.Contains(f.Binding.Finalizers, v1alpha1.Finalizer) }

// deployed reports whether the release is known to have an entry under the binding's name.
func (f *Facts) deployed() bool { return f.Release.Deployed.Entry(f.Binding.Name) != nil }

// wasHeld goes by status, which a replace-style sync that strips the pool's annotations does not touch, or by the
// timers before there is a status.
func (f *Facts) wasHeld() bool {
	return f.Pool != nil &&
		(heldInStatus(f.Binding, f.Pool) || f.Binding.Status.Pool == nil && f.Timers.heldPool == f.Pool.GetUID())
}

// stillHeld counts a pool that was stripped of its claim. One that was handed back just before a crash looks the same,
// and goes through it again.
func (f *Facts) stillHeld() bool {
	return f.Pool.HeldBy(f.Binding.Name) || f.Pool.Claim() == nil && f.wasHeld() && !f.Timers.handedBack
}

// heldInStatus passes over a status that a restore has brought along from an earlier binding.
func heldInStatus(binding *v1alpha1.ScalerBinding, target *pool.Pool) bool {
	holder, noted := binding.Annotations[v1alpha1.BindingUIDAnnotation]
	return binding.Status.Pool != nil && binding.Status.Pool.UID == target.GetUID() &&
		(!noted || holder == string(binding.UID))
}
