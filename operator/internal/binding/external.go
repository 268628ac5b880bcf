package binding

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// external is the strategy for a scaler that someone else runs, in either mode. Nothing is installed.
//
// That scaler cannot be stopped from here, so the mark never comes off. A binding that has been changed to a scaler of
// ours keeps this strategy until that one can take over: see takeover.go.
type external struct{}

func (s external) bind(f *Facts, d *Decision) Action {
	if f.Mode == v1alpha1.ModeCloud {
		var cloud cloudGroup
		return run(f, d,
			checkClaim,
			endIfTakenOver,
			cloud.refuseUnsupported,
			ifHeld(cloud.mark),
			cloud.locate,
			refuseForeignGroup,
			unlessHeld(cloud.admit, cloud.mark),
			reportClaimed,
			cloud.mirror,
			reportExternalBounds,
			publishCapacity(writeCapacityTags),
			s.reportScaler,
			tryFormerGroups,
			takeOver,
		)
	}
	var api clusterAPI
	return run(f, d,
		checkClaim,
		endIfTakenOver,
		api.refuseUnsupported,
		ifHeld(s.claim),
		api.locate,
		refuseForeignGroup,
		unlessHeld(api.admit, s.claim),
		reportClaimed,
		api.syncBounds,
		reportExternalBounds,
		publishCapacity(reportAnnotations),
		s.reportScaler,
		takeOver,
	)
}

func (s external) unbind(f *Facts, d *Decision) Action {
	var cloud cloudGroup
	switch {
	case f.migrating():
		return abandonTakeOver(f)
	case f.Mode != v1alpha1.ModeCloud:
		return s.removeClaim(f, d)
	}
	return run(f, d,
		cloud.ifMarkIsOurs(cloud.mark),
		cloud.locate,
		cloud.ifMarkIsOurs(cloud.mirror),
		awaitFormerGroups,
		s.removeTags,
		s.removeClaim,
	)
}

func (external) orphan(f *Facts, patch *pool.Patch, _ bool) {
	patch.SetExternal(true)
	if f.Mode == v1alpha1.ModeCloud {
		cloudGroup{}.orphan(f, patch, true)
	} else if keepsBounds(f) {
		clusterAPI{}.setPlainBounds(f, patch)
	}
}

// claim adds the finalizer, and then claims the pool. It gets no label, since no scaler of ours is to find it.
func (external) claim(f *Facts, d *Decision) Action {
	patch, write := claimPatch(f, d), PatchPool{Why: "Claimed the pool"}
	if !f.Pool.HeldBy(f.Binding.Name) {
		setBounds(f, patch)
		write.Events = []Event{claimedEvent(f)}
	}
	return claim(f, d, patch, write)
}

func (external) reportScaler(f *Facts, d *Decision) Action {
	d.status.Scaler, d.scalerUpdated = nil, d.published
	_, warning, next := checkJoinToken(f, d)
	if next != nil {
		return next
	}
	if d.notice(v1alpha1.ConditionScalerReady, warning); f.migrating() {
		return nil
	}
	if trouble := cmp.Or(f.invalidSchedule, boundsRequired(f)); trouble != nil {
		d.fail(v1alpha1.ConditionScalerReady, trouble)
	} else {
		reportNoScaler(f, d)
	}
	return nil
}

func reportNoScaler(f *Facts, d *Decision) {
	var bounds string
	switch _, annotated := f.Pool.AnnotatedBounds(); {
	case f.Mode == v1alpha1.ModeCloud:
		bounds = "; it goes by bounds of its own, not the binding's"
	case !annotated:
		bounds = "; cluster-autoscaler passes over a pool with no min-size and max-size annotations, " +
			"so for that one set spec.minReplicas and spec.maxReplicas"
	}
	d.succeed(v1alpha1.ConditionScalerReady, v1alpha1.ReasonNotNeeded,
		"someone else runs the scaler, and the operator does not check on it%s", bounds)
}

// removeTags passes over a group that is gone or someone else's.
func (external) removeTags(f *Facts, d *Decision) Action {
	switch g := &f.group; {
	case g.ObjectGone, g.foreign != nil, g.unrecorded, g.Ref.Name == "", g.Reading.Gone():
		return nil
	case g.Reading.State == nil:
		return holdClaim(f, d, sizeUnknown(f, d))
	}
	return cloudGroup{}.removeTags(f, d)
}

// removeClaim restores what was published, and leaves the mark.
func (s external) removeClaim(f *Facts, _ *Decision) Action {
	patch := f.Pool.Patch()
	patch.SetClaim(f.Binding.Name)
	s.orphan(f, patch, true)
	if f.Mode != v1alpha1.ModeCloud {
		return removeClaim(f, patch, "Dropped the claim, and left the pool to its external scaler",
			newEvent(corev1.EventTypeNormal, "HandedBack", "%s is left to its external scaler", f.Pool))
	}
	return removeClaim(f, patch, "Dropped the claim and left the mark, since the external scaler may still run",
		newEvent(corev1.EventTypeNormal, "LeftMarked",
			"%s stays marked, because its external scaler may still run; once that has stopped and spec.replicas is "+
				"the group's size, remove the annotation %s", f.Pool, pool.MarkAnnotation))
}
