package binding

import (
	"cmp"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// validatePool says why no scaler could be given the located pool as it is.
func validatePool(f *Facts) *problem.Problem {
	return cmp.Or(f.group.Unlocated, f.group.foreign, f.Pool.TopologyConflict(f.Cluster), boundsRequired(f))
}

// Validate says why a pool would be refused if it were given a binding, from what its provider's objects say alone.
func Validate(
	cluster *clusterv1.Cluster, target *pool.Pool, group *infra.Group, mode v1alpha1.Mode,
	spec *v1alpha1.ScalerBindingSpec,
) *problem.Problem {
	var refusal *problem.Problem
	switch mode {
	case v1alpha1.ModeCloud:
		refusal = cmp.Or(group.NoAccess, target.ForeignManager())
	case v1alpha1.ModeClusterAPI:
		refusal = cmp.Or(clusterAPI{}.marked(target), lacksMachines(target, group))
	}
	unlimited := (mode != v1alpha1.ModeCloud || group.Unlimited) && spec.Scaler != v1alpha1.ScalerExternal
	refusal = cmp.Or(refusal, group.Unsafe, otherPool(target, group), target.TopologyConflict(cluster),
		missingBounds(target, spec, unlimited), defaultLimits(group))
	if refusal == nil && group.BuiltIn != nil {
		refusal = cmp.Or(group.BuiltIn.Refuses(*narrow(infra.NoLimits, spec)),
			builtIn{}.markedByHand(target, group.BuiltIn, spec.Scaler))
	}
	return refusal
}

// refuse keeps the pool out of the scaler, and says why. It does nothing when given no problem.
func refuse(f *Facts, d *Decision, why *problem.Problem) Action {
	if why == nil {
		return nil
	}
	d.fail(v1alpha1.ConditionBound, why)
	d.status.Scaler, d.ForgetGroup = nil, f.group.Spec == nil
	// A binding that never held its pool has no business with the workload cluster, unless an earlier one of its name
	// has left an entry there that stands in the holder's way.
	if f.clusterName != "" && (f.hasFinalizer() || why.Reason == v1alpha1.ReasonPoolAlreadyBound && f.deployed()) {
		_, next := leave(f, d)
		return cmp.Or(next, wait)
	}
	return cmp.Or(withdraw(f), wait)
}

// refuseOrStop is refuse for a pool that may be claimed, and whose group has yet to be located.
func refuseOrStop(f *Facts, d *Decision, why *problem.Problem, locate step) Action {
	if why == nil || !d.held || f.External || d.Timers.refusalDone {
		return refuse(f, d, why)
	}
	if next := locate(f, d); next != nil {
		return next
	}
	return refuseClaimed(f, d, why)
}

func refuseForeignGroup(f *Facts, d *Decision) Action {
	if f.group.foreign != nil && d.held && !f.External {
		return refuseClaimed(f, d, f.group.foreign)
	}
	return refuse(f, d, f.group.foreign)
}

// refuseClaimed refuses a pool that is still claimed, and uncordons the nodes that its scaler was removing, as a freeze
// does.
func refuseClaimed(f *Facts, d *Decision, why *problem.Problem) Action {
	d.fail(v1alpha1.ConditionBound, why)
	d.status.Scaler = nil
	stopped, _, next := stopScaler(f, d)
	if next == nil {
		next = tryFormerGroups(f, d)
	}
	d.Timers.refusalDone = stopped && next == nil
	return cmp.Or(next, wait)
}
