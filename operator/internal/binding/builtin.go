package binding

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// builtIn is the strategy for a cloud's own autoscaler. Nothing is installed, and the operator does only as much of the
// marking and the mirroring as the provider leaves undone.
//
// The cloud removes nodes to meet a maximum, and with autoscaling off the provider enforces spec.replicas. The
// provider's count can be an hour old, so neither is done before the nodes have been counted.
type builtIn struct{}

func (s builtIn) bind(f *Facts, d *Decision) Action {
	return run(f, d,
		checkClaim,
		s.refuseUnsupported,
		s.locate,
		s.reportBounds,
		unlessHeld(s.admit),
		s.claim,
		s.awaitFit,
		s.rememberSetting, // What was there before is on record before it is changed.
		s.mirror,
		s.syncBounds,
		s.awaitProvider,
		s.switchOn,
	)
}

func (s builtIn) unbind(f *Facts, d *Decision) Action {
	return run(f, d,
		s.locate,
		s.handleLostGroup,
		s.replaceDefault,
		s.restoreSetting,
		s.awaitSwitchedOff, // A provider puts back a mark that goes while autoscaling is on.
		s.confirmSetting,
		s.removeClaim,
	)
}

func (builtIn) orphan(*Facts, *pool.Patch, bool) {}

func (builtIn) refuseUnsupported(f *Facts, d *Decision) Action { return refuse(f, d, f.unsupported) }

func (builtIn) locate(f *Facts, d *Decision) Action { return locateFromPool(f, d, FromReplicas) }

func (builtIn) reportBounds(f *Facts, d *Decision) Action {
	if group := f.group.Spec; group != nil {
		d.status.MinReplicas, d.status.MaxReplicas = nil, nil
		d.reportBounds(group.BuiltIn.Bounds)
	}
	return nil
}

func (s builtIn) admit(f *Facts, d *Decision) Action { return refuse(f, d, s.objection(f, false)) }

// objection says why autoscaling cannot be set as the binding asks.
func (s builtIn) objection(f *Facts, held bool) *problem.Problem {
	if unfit := validatePool(f); unfit != nil {
		return unfit
	}
	group, wanted := f.group.Spec, *bounds(f)
	if refusal := group.BuiltIn.Refuses(wanted); refusal != nil {
		return refusal
	}
	marked := s.markedByHand(f.Pool, group.BuiltIn, f.Binding.Spec.Scaler)
	if refusal := cmp.Or(group.Unsafe, marked); refusal != nil && !held {
		return refusal
	}
	// The provider would try to create the pool with a count that the cloud refuses.
	if now := group.BuiltIn; !now.Ready && !now.BoundsAlone && now.Bounds == nil && f.Pool.Replicas() < wanted.Min {
		return problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s has fewer replicas than minReplicas, so autoscaling waits until %s is ready; "+
				"to start sooner, raise spec.replicas", f.Pool, group.Object)
	}
	return nil
}

// markedByHand reports a mark that the provider would not replace with its own.
func (builtIn) markedByHand(target *pool.Pool, autoscaler *infra.BuiltIn, scaler v1alpha1.Scaler) *problem.Problem {
	mark, marked := target.GetAnnotations()[pool.MarkAnnotation]
	leftOver := autoscaler.Marking != infra.ProviderMarks && mark == string(scaler)
	switch {
	case autoscaler.Marking == infra.OperatorMarks && mark == "false":
		return target.ForeignManager()
	case !marked || leftOver || autoscaler.Bounds != nil:
		return nil
	}
	return problem.New(v1alpha1.ReasonForeignManager,
		"%s has the annotation %s although its own autoscaling is off; stop whatever scales it, and remove the annotation",
		target, pool.MarkAnnotation)
}

func (builtIn) claim(f *Facts, d *Decision) Action {
	patch, write := claimPatch(f, d), PatchPool{Why: "Claimed the pool for its cloud's own autoscaler"}
	if !f.Pool.HeldBy(f.Binding.Name) {
		setBounds(f, patch)
		write.Events = []Event{claimedEvent(f)}
	}
	if group := f.group.Spec; group != nil && group.BuiltIn.Marking == infra.OperatorMarks {
		patch.Mark(f.Binding.Spec.Scaler)
	}
	if next := claim(f, d, patch, write); next != nil {
		return next
	}
	reportNoCapacityNeeded(f, d)
	return reportClaimed(f, d)
}

func (s builtIn) awaitFit(f *Facts, d *Decision) Action {
	if objection := s.objection(f, true); objection != nil {
		return d.waitFor(v1alpha1.ConditionScalerReady, objection)
	}
	return nil
}

func (s builtIn) rememberSetting(f *Facts, d *Decision) Action {
	patch := f.Pool.Patch()
	patch.SetClaim(f.Binding.Name)
	patch.RememberAutoscaling((*pool.Bounds)(f.group.Spec.BuiltIn.Bounds))
	next := patchPool(f, patch, PatchPool{
		purpose: toRememberAutoscaler, Why: "Noted how the cloud's autoscaler is set, so that unbinding can restore it",
	})
	if next == nil {
		return nil
	}
	return cmp.Or(s.confirmSetting(f, d), next)
}

// confirmSetting makes sure that the cache has the autoscaler's latest setting. If not, its next event wakes the
// binding. A write is locked, and so needs no such check.
func (builtIn) confirmSetting(f *Facts, _ *Decision) Action {
	switch {
	case f.autoscalerSet || ptr.Deref(f.autoscalerCurrent, false):
		return nil
	case f.autoscalerCurrent != nil:
		return wait
	}
	lock := f.group.Spec.BuiltIn.Set(nil)
	return ConfirmAutoscaler{Ref: lock.Ref, cached: lock.ResourceVersion}
}

func (s builtIn) syncBounds(f *Facts, d *Decision) Action {
	patch := f.Pool.Patch()
	setBounds(f, patch)
	write := PatchPool{Why: "Set the bounds that keep Cluster API from defaulting spec.replicas"}
	if next := syncPool(f, d, patch, write); next != nil {
		return next
	}
	switch {
	case !sizeInBounds(f, d):
	case s.mirrors(f):
		d.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonSynced, "spec.replicas follows %s", f.group.Spec.Object)
	default:
		reportNotMirrored(d)
	}
	return nil
}

// awaitProvider lets a setting that was stripped be put back. Without one, the provider would resume by turning
// autoscaling off and enforcing a count from before the pause, or by sending a default maximum.
func (builtIn) awaitProvider(f *Facts, d *Decision) Action {
	autoscaler := f.group.Spec.BuiltIn
	stripped := (autoscaler.Bounds == nil || autoscaler.Defaulted) && f.Pool.Marked()
	if paused := providerPaused(f); paused != nil && !stripped {
		return d.waitFor(v1alpha1.ConditionScalerReady, paused)
	}
	return nil
}

func (s builtIn) switchOn(f *Facts, d *Decision) Action {
	group, timers := f.group.Spec, &d.Timers
	wanted, uncounted, next := s.widenToSize(f, *bounds(f))
	switch {
	case next != nil:
		return next
	case uncounted != nil:
		return d.waitFor(v1alpha1.ConditionScalerReady, uncounted)
	case ptr.Equal(group.BuiltIn.Bounds, wanted) || f.autoscalerSet:
		timers.autoscalerHeld = true
		s.reportScaler(f, d, wanted)
		return nil
	}
	if ptr.Equal(timers.autoscaler, wanted) && timers.autoscalerHeld {
		timers.conflicts.addRevert(ForeignWrite{
			field: "the autoscaling in " + group.Object + ",", value: fmt.Sprint(group.BuiltIn.Bounds), manager: "unknown",
			at: f.Now,
		})
	}
	if timers.autoscalerHeld = false; backingOff(f, d) {
		return wait
	}
	return SetAutoscaler{
		Patch: group.BuiltIn.Set(wanted), bounds: wanted, Why: "Set the cloud's autoscaler to the binding's bounds",
		Events: []Event{newEvent(corev1.EventTypeNormal, "Autoscaling",
			"%s now autoscales from %d to %d", group.Object, wanted.Min, wanted.Max)},
	}
}

// widenToSize raises a maximum to the pool's size. One that would fall also waits for a count of the nodes. A default
// hides the maximum that the cloud has, so the nodes are counted then too, but it is replaced even if that fails.
func (builtIn) widenToSize(f *Facts, wanted infra.Limits) (*infra.Limits, *problem.Problem, Action) {
	autoscaler := f.group.Spec.BuiltIn
	wanted.Max = max(wanted.Max, wanted.Min, f.Pool.Replicas(), autoscaler.Size)
	switch {
	case autoscaler.Bounds == nil || autoscaler.Bounds.Max <= wanted.Max && !autoscaler.Defaulted:
		return &wanted, nil, nil
	case f.nodeCount == nil:
		return nil, nil, countNodes(f)
	}
	if wanted.Max = max(wanted.Max, f.nodeCount.nodes); autoscaler.Defaulted {
		return &wanted, nil, nil
	}
	return &wanted, f.nodeCount.problem, nil
}

func (s builtIn) reportScaler(f *Facts, d *Decision, wanted *infra.Limits) {
	switch group, trouble := f.group.Spec, cmp.Or(f.invalidSchedule, s.refusedWindow(f)); {
	case trouble != nil:
		d.fail(v1alpha1.ConditionScalerReady, trouble)
	case !group.BuiltIn.Ready || !f.Pool.Marked() || !ptr.Equal(group.BuiltIn.Bounds, wanted):
		d.fail(v1alpha1.ConditionScalerReady, problem.New(v1alpha1.ReasonWaitingForProvider,
			"the provider has not confirmed that autoscaling is on; if this lasts, look at the conditions of %s",
			group.Object))
	default:
		d.succeed(v1alpha1.ConditionScalerReady, v1alpha1.ReasonRunning, "%s is autoscaling", group.Object)
	}
}

// refusedWindow names one that the cloud would refuse, before it opens.
func (builtIn) refusedWindow(f *Facts) *problem.Problem {
	plain := &f.Binding.Spec
	for _, window := range plain.Schedules {
		refusal := f.group.Spec.BuiltIn.Refuses(infra.Limits{
			Min: *cmp.Or(window.MinReplicas, plain.MinReplicas), Max: *cmp.Or(window.MaxReplicas, plain.MaxReplicas),
		})
		if refusal != nil {
			return problem.New(refusal.Reason, "in schedule %s: %s", window.Name, refusal.Message)
		}
	}
	return nil
}

func (builtIn) handleLostGroup(f *Facts, d *Decision) Action {
	switch {
	case f.group.ObjectGone:
		return leaveMarked(f, "does not exist")
	case f.group.Unlocated != nil:
		return holdClaim(f, d, f.group.Unlocated)
	case f.group.foreign != nil:
		return leaveMarked(f, "is someone else's")
	}
	return nil
}

// replaceDefault puts back a setting that was stripped, since the rest of an unbind can wait for long, and the provider
// would meanwhile send its default maximum.
func (s builtIn) replaceDefault(f *Facts, _ *Decision) Action {
	autoscaler, claim := f.group.Spec.BuiltIn, f.Pool.Claim()
	switch untouched := claim != nil && claim.Autoscaling == nil; {
	case !autoscaler.Defaulted || untouched:
		return nil
	case f.autoscalerSet:
		return wait // The event that brings our own patch wakes the binding.
	}
	wanted, _, next := s.widenToSize(f, ptr.Deref(bounds(f), *autoscaler.Bounds))
	if next != nil {
		return next
	}
	return SetAutoscaler{Patch: autoscaler.Set(wanted), Why: "Put back the bounds of the cloud's autoscaler"}
}

func (s builtIn) restoreSetting(f *Facts, d *Decision) Action {
	autoscaler, before := f.group.Spec.BuiltIn, ptr.Deref(f.Pool.Claim(), pool.Claim{}).Autoscaling
	if before == nil || autoscaler.Bounds == nil || f.autoscalerSet {
		return nil
	}
	if paused := providerPaused(f); paused != nil {
		return holdClaim(f, d, paused)
	}
	if before.Bounds == nil {
		return s.switchOff(f, d)
	}
	restored, uncounted, next := s.widenToSize(f, infra.Limits(*before.Bounds))
	switch {
	case uncounted != nil:
		return holdClaim(f, d, uncounted)
	case next != nil || ptr.Equal(autoscaler.Bounds, restored):
		return next
	}
	return SetAutoscaler{Patch: autoscaler.Set(restored), Why: "Gave the cloud's autoscaler its earlier bounds back"}
}
