package binding

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// handleDeletion serves a binding that is being deleted.
func handleDeletion(f *Facts, d *Decision) Action {
	switch {
	case !f.hasFinalizer():
		d.silent = true
		return withdraw(f)
	case f.crdDeleted == nil:
		return ReadCRD{}
	// Deleting our CRD deletes every binding, whether its owner meant that or not.
	case *f.crdDeleted:
		return run(f, d, orphanPool, leaveScalerRunning)
	case f.Binding.Spec.DeletionPolicy == v1alpha1.DeletionPolicyOrphan:
		return run(f, d, orphanPool, leaveWithoutWaiting)
	case f.Timers.handedBack && (f.Pool == nil || !f.stillHeld() || f.patched&toRemoveClaim != 0):
		return dropFinalizer(f, d, "the pool has been handed back")
	case f.Pool == nil || !f.stillHeld():
		return leaveWithoutPool(f, d)
	case f.Binding.Spec.Suspend:
		return handleSuspension(f, d)
	}
	return f.strategy().unbind(f, d)
}

// orphanPool drops the claim at once, and leaves the pool marked.
func orphanPool(f *Facts, _ *Decision) Action {
	if f.Pool == nil {
		return nil
	}
	held, scalerStays := f.stillHeld(), *f.crdDeleted
	if !held && f.Pool.Claim() != nil {
		return nil
	}
	patch := f.Pool.Patch()
	write := PatchPool{purpose: toOrphan, Why: "Orphaned the pool, as deletionPolicy asks"}
	if scalerStays {
		write.Why = "Orphaned the pool and left its scaler running, since the ScalerBinding CRD is being deleted"
	}
	if held {
		patch.SetClaim(f.Binding.Name)
		f.strategy().orphan(f, patch, scalerStays)
		patch.Orphan()
		write.Events = []Event{newEvent(corev1.EventTypeNormal, "Orphaned",
			"%s is left as it is, with any mark that it has", f.Pool)}
	}
	// A pool that has taken the place of ours gets the annotation too, since the scaler knows it by its name.
	if !scalerStays && !f.BuiltIn && !f.External {
		patch.Annotations[v1alpha1.OrphanedAnnotation] = string(f.Binding.Spec.Scaler)
	}
	return patchPool(f, patch, write)
}

// leaveScalerRunning is for a binding that is about to vanish, and so must say that its pool stays even if it has said
// nothing yet.
func leaveScalerRunning(f *Facts, d *Decision) Action {
	if f.clusterName != "" && !f.detached {
		if _, next := submit(f, d, membership.Keep{Profile: profile(f), Passive: true}); next != nil && next != wait {
			return next
		}
	}
	if next := detach(f, d); next != nil {
		return next
	}
	return dropFinalizer(f, d, "the ScalerBinding CRD is being deleted")
}

func leaveWithoutWaiting(f *Facts, d *Decision) Action {
	if f.clusterName != "" {
		if _, next := leave(f, d); next != nil && next != wait {
			return next
		}
	}
	return dropFinalizer(f, d, "deletionPolicy is Orphan")
}

// leaveWithoutPool needs no size, but waits for the scaler to let go, lest it meet a new pool of the same name.
func leaveWithoutPool(f *Facts, d *Decision) Action {
	const why = "the binding holds no pool"
	if f.clusterName == "" {
		return dropFinalizer(f, d, why)
	}
	result, next := leave(f, d)
	switch {
	case next != nil:
		return next
	case result.Problem != nil:
		return d.waitFor(v1alpha1.ConditionBound, problem.New(result.Problem.Reason,
			"the scaler has yet to let go of the pool (deletionPolicy Orphan lets the binding go regardless): %s",
			result.Problem.Message))
	}
	return dropFinalizer(f, d, why, warnNodesRemain(f)...)
}
