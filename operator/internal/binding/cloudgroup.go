package binding

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// cloudGroup is the strategy of Cloud mode: the scaler resizes a cloud group, and spec.replicas follows it.
//
// Without the mark, the provider resizes the group to spec.replicas, and so deletes the nodes that a scaler has added.
// So the mark goes on before the scaler learns of the pool, and comes off only after the scaler has forgotten it and
// spec.replicas is known to be the group's size.
type cloudGroup struct{}

func (s cloudGroup) bind(f *Facts, d *Decision) Action {
	return run(f, d,
		checkClaim,
		s.refuseUnsupported,
		leaveIfFrozen,
		orKeepEntry(ifHeld(s.mark)), // A stripped mark goes back before anything that could fail.
		s.locate,
		refuseForeignGroup,
		unlessHeld(s.admit, s.mark),
		reportClaimed,
		orKeepEntry(s.mirror),
		awaitPredecessor,
		orKeepEntry(publishCapacity(writeCapacityTags)),
		syncScaleDown,
		joinOrFreeze,
		tryFormerGroups,
	)
}

func (s cloudGroup) unbind(f *Facts, d *Decision) Action {
	return run(f, d,
		s.ifMarkIsOurs(s.mark), // The scaler may still run, so a stripped mark goes back here too.
		s.locate,
		s.ifMarkIsOurs(s.mirror),
		restoreLinkedBounds,
		awaitScalerStop,
		uncordonNodes,
		restoreOwnNodes,
		awaitFormerGroups,
		s.handleLostGroup,
		awaitUncordon,
		s.removeTags,
		s.ifMarkIsOurs(s.awaitHandover),
		s.unmark,
	)
}

func (cloudGroup) orphan(f *Facts, patch *pool.Patch, _ bool) {
	// The scaler still knows the pool, so a mark that has just been stripped goes back.
	if !f.Pool.Marked() {
		patch.Mark(f.Scaler())
	}
}

func (s cloudGroup) refuseUnsupported(f *Facts, d *Decision) Action {
	return refuseOrStop(f, d, cmp.Or(f.unsupported, f.Pool.ForeignManager()), s.locate)
}

// locate turns to the group that was last scaled, for a pool whose new kind has none.
func (cloudGroup) locate(f *Facts, d *Decision) Action {
	g := &f.group
	if !g.located {
		locate := LocateGroup{Source: FromPoller}
		if scaled := scaledObjects(f); f.unsupported == nil {
			locate.Ref = f.Pool.Template.Spec.InfrastructureRef
		} else if len(scaled) > 0 {
			locate.Ref, locate.IfExists = scaled[len(scaled)-1], true
		}
		return locate
	}
	d.ForgetGroup = g.Spec == nil
	if state := g.Reading.State; state != nil {
		d.status.Group, d.status.Replicas = state.CloudID, &state.Size
	} else if g.foreign != nil {
		d.status.Group, d.status.Replicas = "", nil
	}
	return nil
}

// admit waits until an unclaimed pool may be marked. Until then, nothing about the pool is changed.
func (s cloudGroup) admit(f *Facts, d *Decision) Action {
	result, next := checkWithRelease(f, d)
	if next != nil {
		return next
	}
	g, replicas := &f.group, f.Pool.Replicas()
	// Whose the group is shows only in a read.
	state, read := g.Reading.State, !g.Reading.Started.IsZero()
	if result.Known && read && (state == nil || state.Size >= replicas) {
		// An old pod can scale this pool already, and only the mark keeps the provider from undoing that.
		return nil
	}
	if stuck := stuckOnceMarked(f); stuck != nil {
		return d.waitFor(v1alpha1.ConditionBound, stuck)
	}
	urgent := read && s.providerNeedsMark(f)
	if result.Problem != nil && (!urgent || result.Problem.Reason != v1alpha1.ReasonClusterUnreachable) {
		return d.waitFor(v1alpha1.ConditionBound, result.Problem)
	}
	if urgent {
		return nil
	}
	if next := awaitEntry(f, d); next != nil {
		return next
	}
	switch {
	case f.Pool.Marked() || state.Size == replicas:
		return nil
	case !readSince(f, d, d.Timers.poolChanged):
		return wait
	}
	return d.waitFor(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonWaitingForProvider,
		"%s has %d replicas and %s a size of %d, so its provider has a resize to finish first; "+
			"to keep the group's size instead, set spec.replicas to %[4]d",
		f.Pool, replicas, g.Spec.Description, state.Size))
}

// providerNeedsMark reports the two cases in which the provider cannot go on without the mark, and the cluster may not
// be up until it does.
func (cloudGroup) providerNeedsMark(f *Facts) bool {
	g, replicas := &f.group, f.Pool.Replicas()
	limits := g.Spec.Limits
	if limits == nil && g.Reading.State != nil {
		limits = &g.Reading.State.Limits
	}
	notCreated := !g.Spec.Created && g.Reading.State == nil && g.Reading.Err == nil
	return notCreated || limits != nil && (replicas < limits.Min || replicas > limits.Max)
}

// mark adds the finalizer, and then claims and marks the pool in one patch.
func (s cloudGroup) mark(f *Facts, d *Decision) Action {
	claimed := f.Pool.HeldBy(f.Binding.Name)
	patch := claimPatch(f, d)
	patch.Mark(f.Scaler())
	if !claimed {
		// These come along, which saves a patch.
		setBounds(f, patch)
		s.recordGroup(f, patch)
	}
	write := PatchPool{Why: "Marked the pool, so that its provider follows the group's size"}
	switch {
	case !f.Pool.Marked() && (claimed || f.wasHeld()):
		write.Why = "Put back the mark, which something had removed"
		write.Events = []Event{newEvent(corev1.EventTypeWarning, "MarkRestored",
			"Something removed %s from %s, and it was put back", pool.MarkAnnotation, f.Pool)}
	case !claimed:
		write.Events = []Event{newEvent(corev1.EventTypeNormal, "Marked",
			"%s is claimed and marked as externally managed", f.Pool)}
	}
	if next := claim(f, d, patch, write); next != nil {
		return next
	}
	d.Timers.conflicts.keep(f.Pool, pool.MarkAnnotation)
	return nil
}

// mirror copies the group's size into spec.replicas, with the bounds that go with it. An unknown size changes nothing.
func (s cloudGroup) mirror(f *Facts, d *Decision) Action {
	g, state := &f.group, f.group.Reading.State
	if state != nil && d.Timers.conflicts.checkReplicas(state.Size, g.Reading.Started, 2*f.SyncPeriod+time.Second) {
		d.RefreshGroup = true
	}
	patch, write := f.Pool.Patch(), PatchPool{Why: "Brought the pool's bounds and instances up to date"}
	if state != nil && state.Size != patch.Replicas && readSince(f, d, d.Timers.poolChanged) {
		write = PatchPool{
			Why:       "Copied the group's size to spec.replicas",
			ResizedAt: cmp.Or(d.Timers.targetChanged, g.Reading.Started),
			Events: []Event{newEvent(corev1.EventTypeNormal, "Mirrored",
				"spec.replicas of %s went from %d to %d, the size of %s",
				f.Pool, patch.Replicas, state.Size, g.Spec.Description)},
		}
		patch.Replicas = state.Size
	}
	setBounds(f, patch)
	s.recordGroup(f, patch)
	// Where a scaler has bounds of its own, status gets those that it has.
	if f.LinkedService == "" && (f.Traits.BoundsIn == nil || d.status.Scaler == nil) {
		d.reportBounds(bounds(f))
	}
	if next := syncPool(f, d, patch, write); next != nil {
		return next
	}
	if state != nil && state.Size == f.Pool.Replicas() && g.Reading.Started.After(d.Timers.targetChanged) {
		d.Timers.targetChanged = time.Time{}
	}
	if sizeInBounds(f, d) {
		d.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonSynced, "spec.replicas follows %s", g.Spec.Description)
	}
	return nil
}

// recordGroup notes which group is scaled, and has the provider list its instances anew when they have changed. Until
// then Cluster API leaves its start-up taint on a new node, and a provider looks only when the pool changes.
func (cloudGroup) recordGroup(f *Facts, patch *pool.Patch) {
	if f.group.Reading.State == nil || f.deleting() {
		return
	}
	patch.AddInfrastructure()
	if ids, differ := f.group.instancesDifferFrom(f.Pool.ProviderIDs()); differ {
		patch.Annotations[v1alpha1.InstancesAnnotation] = digest.Of(ids)
	}
}

// ifMarkIsOurs skips a step for a pool with someone else's mark, whose size is no longer ours to keep.
func (cloudGroup) ifMarkIsOurs(s step) step {
	return func(f *Facts, d *Decision) Action {
		if f.Pool.ForeignManager() != nil {
			return nil
		}
		return s(f, d)
	}
}

// handleLostGroup lets go of a pool whose size cannot be confirmed. The mark stays while there may be nodes to lose.
func (s cloudGroup) handleLostGroup(f *Facts, d *Decision) Action {
	switch g := &f.group; {
	case g.ObjectGone:
		return leaveMarked(f, "does not exist")
	case g.foreign != nil:
		return leaveMarked(f, "is someone else's")
	case g.unrecorded:
		return leaveMarked(f, "may be someone else's")
	case g.Ref.Name == "", g.Reading.Gone() && !g.Spec.Created && d.status.Group == "":
		return s.unmark(f, d) // No group is left whose size the mark would protect.
	case g.Reading.Gone():
		return leaveMarked(f, "cannot be found")
	}
	return nil
}

func (cloudGroup) removeTags(f *Facts, d *Decision) Action {
	_, pending, next := writeTags(f, d, nil, "Removed the capacity tags, since no scaler reads them any more")
	if next != nil || pending == nil {
		return next
	}
	return holdClaim(f, d, pending.problem)
}

func (cloudGroup) awaitHandover(f *Facts, d *Decision) Action {
	if conflict := writerConflict(f, d); conflict != nil {
		return holdClaim(f, d, conflict)
	}
	if unsettled := f.group.Reading.State.Unsettled; unsettled != "" {
		return holdClaim(f, d, problem.New(v1alpha1.ReasonWaitingForProvider, "%s; this passes once they agree", unsettled))
	}
	if agreedLongEnough(f, d) {
		return nil
	}
	return d.waitFor(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonHandingOver,
		"the scaler has stopped; the mark comes off once %s and %s have agreed on the size for %s",
		f.Pool, f.group.Spec.Description, f.HandoverPeriod))
}

// unmark takes the mark off and drops the claim, in one patch.
func (cloudGroup) unmark(f *Facts, _ *Decision) Action {
	patch := f.Pool.Patch()
	patch.SetClaim(f.Binding.Name)
	patch.Unmark(f.Binding.Spec.Scaler)
	if f.group.Reading.State == nil || f.Pool.ForeignManager() != nil {
		return handBack(f, patch, "no scaler knows it, and it has no size for a mark of ours to protect")
	}
	return handBack(f, patch, "no scaler knows it and spec.replicas is its group's size")
}
