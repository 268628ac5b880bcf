package binding

import (
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// syncPool sends the patch that keeps the pool's replicas and bounds right, unless that has to back off.
func syncPool(f *Facts, d *Decision, patch *pool.Patch, write PatchPool) Action {
	if backingOff(f, d) {
		return nil
	}
	write.purpose = toSync
	if next := patchPool(f, patch, write); next != nil {
		return next
	}
	if keepsBounds(f) {
		d.Timers.conflicts.keep(f.Pool, clusterv1.AutoscalerMinSizeAnnotation, clusterv1.AutoscalerMaxSizeAnnotation)
	}
	return nil
}

// sizeInBounds reports whether spec.replicas is the group's size and within its bounds. If not, it has told the
// ReplicasSynced condition why, as far as that is known.
func sizeInBounds(f *Facts, d *Decision) bool {
	switch conflict, state, in := writerConflict(f, d), f.group.Reading.State, bounds(f); {
	case conflict != nil:
		d.fail(v1alpha1.ConditionReplicasSynced, conflict)
	case state == nil:
		d.fail(v1alpha1.ConditionReplicasSynced, sizeUnknown(f, d))
	case state.Size != f.Pool.Replicas():
	case in != nil && state.Size > in.Max:
		d.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonAboveMaximum,
			"%s has %d replicas, above its maximum of %d; no node is removed for that, "+
				"and the scaler shrinks it as nodes become unneeded%s", f.Pool, state.Size, in.Max, untilSizeFits(f))
	case in != nil && state.Size < in.Min:
		d.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonBelowMinimum,
			"%s has %d replicas, below its minimum of %d; if the scaler does not grow it, read the scaler's log%s",
			f.Pool, state.Size, in.Min, untilSizeFits(f))
	default:
		return true
	}
	return false
}

func reportNotMirrored(d *Decision) {
	d.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonNotNeeded,
		"the scaler or the provider writes spec.replicas itself")
}
