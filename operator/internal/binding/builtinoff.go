package binding

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// These steps end the unbind of a pool whose cloud's own autoscaler was off before.

// switchOff waits until spec.replicas has held the cloud's nodes for the handover period.
func (s builtIn) switchOff(f *Facts, d *Decision) Action {
	d.Timers.autoscalerOff = false
	if next := s.roundUp(f, d); next != nil {
		return next
	}
	if obstacle := cmp.Or(writerConflict(f, d), f.group.Spec.Unsafe); obstacle != nil {
		return holdClaim(f, d, obstacle)
	}
	if f.nodeCount == nil {
		return countNodes(f)
	}
	if behind := cmp.Or(s.countBehind(f), spreadBehind(f)); behind != nil {
		return holdClaim(f, d, behind)
	}
	if !agreedLongEnough(f, d) {
		return d.waitFor(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonHandingOver,
			"autoscaling is turned off once %s has kept its size for %s", f.Pool, f.HandoverPeriod))
	}
	return SetAutoscaler{Patch: f.group.Spec.BuiltIn.Set(nil), Why: "Turned the cloud's autoscaler off, as it was before"}
}

// countBehind says why spec.replicas cannot yet be taken for the pool's size.
func (builtIn) countBehind(f *Facts) *problem.Problem {
	group, nodes, replicas := f.group.Spec, f.nodeCount.nodes, f.Pool.Replicas()
	copied := group.BuiltIn.Marking != infra.OperatorMarks
	switch {
	case f.nodeCount.problem != nil:
		return f.nodeCount.problem
	case copied && nodes > replicas:
		return problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s has %d nodes but %d replicas; this passes at the provider's next sync, which can take %s",
			f.Pool, nodes, replicas, group.BuiltIn.Lag)
	case nodes == 0 && group.BuiltIn.Size == 0:
		// There is nothing to lose, and a pool that could not be created would never be ready.
	case group.BuiltIn.Busy || !copied && !group.BuiltIn.Ready:
		return problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s is changing or is not ready; if this lasts, look at the conditions of %s", group.Description, group.Object)
	case copied && (!group.BuiltIn.Ready || group.BuiltIn.Size != replicas):
		return problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s is not ready, or its count is not yet in spec.replicas, which can take %s", group.Object, group.BuiltIn.Lag)
	}
	return nil
}

func wasOff(target *pool.Pool) bool {
	before := ptr.Deref(target.Claim(), pool.Claim{}).Autoscaling
	return before != nil && before.Bounds == nil
}

// awaitSwitchedOff gives the provider a second handover period in which to tell the cloud, where it falls to us to
// remove the mark.
func (s builtIn) awaitSwitchedOff(f *Facts, d *Decision) Action {
	if f.group.Spec.BuiltIn.Marking == infra.ProviderMarks || !wasOff(f.Pool) {
		return nil
	}
	handingOver := problem.New(v1alpha1.ReasonHandingOver,
		"autoscaling is off, and the mark comes off once %s has kept its size for %s", f.Pool, f.HandoverPeriod)
	switch {
	case f.autoscalerSet:
		// The event that brings our own patch wakes the binding.
		return d.waitFor(v1alpha1.ConditionBound, handingOver)
	case objectPaused(f):
		return holdClaim(f, d, providerPaused(f))
	case f.nodeCount == nil:
		return countNodes(f)
	case !d.Timers.autoscalerOff:
		d.Timers.autoscalerOff, d.Timers.agreed = true, time.Time{}
	}
	if next := s.keepUp(f, d); next != nil {
		return next
	}
	if behind := s.countBehind(f); behind != nil {
		return holdClaim(f, d, behind)
	}
	if !agreedLongEnough(f, d) {
		return d.waitFor(v1alpha1.ConditionBound, handingOver)
	}
	return nil
}

func (builtIn) removeClaim(f *Facts, _ *Decision) Action {
	patch := f.Pool.Patch()
	patch.SetClaim(f.Binding.Name)
	marking := f.group.Spec.BuiltIn.Marking
	if marking == infra.OperatorMarks || marking == infra.ProviderOnlyMarks && wasOff(f.Pool) {
		patch.Unmark(f.Binding.Spec.Scaler)
	}
	return handBack(f, patch, "its cloud's autoscaler is set as it was before")
}
