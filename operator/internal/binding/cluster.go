package binding

import (
	"cmp"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// handleMissingCluster serves a binding whose Cluster is gone, going, or now in another management cluster.
func handleMissingCluster(f *Facts, d *Decision) Action {
	d.status.Scaler = nil
	d.fail(v1alpha1.ConditionBound, cmp.Or(f.PoolMissing, problem.New(v1alpha1.ReasonClusterNotFound,
		"Cluster %s does not exist or is being deleted; create it, or delete this binding", f.clusterName)))
	if next := detach(f, d); next != nil {
		return next
	}
	return dropFinalizer(f, d, "the Cluster is gone, or has moved to another management cluster")
}

// handlePause leaves a paused cluster alone. Only a binding that would otherwise seem stuck is told why.
func handlePause(f *Facts, d *Decision) Action {
	switch {
	case !f.deleting():
	case f.crdDeleted == nil:
		return ReadCRD{}
	case *f.crdDeleted:
		// A finalizer that waited here would hold up the removal of the CRD for good.
		return leaveScalerRunning(f, d)
	}
	d.ForgetGroup, d.silent = true, len(f.Binding.Status.Conditions) > 0 && !f.deleting()
	return d.waitFor(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonPaused,
		"Cluster %s is paused, so nothing is changed; unpause it to go on", f.clusterName))
}

func handleMissingPool(f *Facts, d *Decision) Action {
	d.status.Replicas, d.status.MinReplicas, d.status.MaxReplicas = nil, nil, nil
	d.status.Group, d.status.Capacity = "", nil
	return refuse(f, d, f.PoolMissing)
}

func handleSuspension(f *Facts, d *Decision) Action {
	d.ForgetGroup = true
	suspended := problem.New(v1alpha1.ReasonSuspended,
		"spec.suspend is set, so the operator writes nothing for this pool; unset it to go on")
	if !f.Pool.HeldBy(f.Binding.Name) && !f.wasHeld() {
		return refuse(f, d, suspended)
	}
	if f.deleting() || f.Mode == v1alpha1.ModeCloud && !f.Pool.Marked() {
		d.fail(v1alpha1.ConditionBound, suspended)
	} else {
		reportClaimed(f, d)
	}
	d.fail(v1alpha1.ConditionReplicasSynced, suspended)
	d.fail(v1alpha1.ConditionCapacityPublished, suspended)
	// It is passive, so that an edit of profileRef does not move the scaler either.
	result, next := submit(f, d, membership.Keep{Pool: identity(f), Profile: profile(f), Passive: true})
	if next != nil {
		return next
	}
	reportScaler(f, d, result, nil)
	return wait
}
