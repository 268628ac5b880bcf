package binding

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// awaitScalerStop takes the pool out of the release, and waits until no pod of the scaler knows it.
func awaitScalerStop(f *Facts, d *Decision) Action {
	waiting, next := leaveScaler(f, d)
	if next == wait {
		return holdClaim(f, d, waiting)
	}
	return next
}

// awaitUncordon waits until the nodes that the scaler was removing could be looked for.
func awaitUncordon(f *Facts, d *Decision) Action {
	if known, waiting := cordonsKnown(f, d); !known {
		return holdClaim(f, d, waiting)
	}
	return nil
}

// holdClaim says what an unbind is waiting for, if that is known, and starts the handover period again.
func holdClaim(f *Facts, d *Decision, why *problem.Problem) Action {
	d.Timers.agreed = time.Time{}
	if why == nil {
		return wait
	}
	state := "bound"
	if f.Mode == v1alpha1.ModeCloud {
		state = "marked"
	}
	return d.waitFor(v1alpha1.ConditionBound, problem.New(why.Reason,
		"%s stays %s for now (deletionPolicy Orphan lets the binding go regardless): %s", f.Pool, state, why.Message))
}

// agreedLongEnough outwaits a provider's reconcile that read the group earlier and has yet to write its figure back.
// The period starts again on any change or revert, and ends with a read from after its end.
func agreedLongEnough(f *Facts, d *Decision) bool {
	timers, size := &d.Timers, f.group.Reading.State.Size
	if size != f.Pool.Replicas() {
		timers.agreed = time.Time{}
		return false
	}
	if timers.agreed.IsZero() || timers.agreedSize != size || timers.conflicts.lastRevert().After(timers.agreed) {
		timers.agreed, timers.agreedSize = f.Now, size
	}
	end := timers.agreed.Add(f.HandoverPeriod)
	if left := end.Sub(f.Now); left > 0 {
		d.requeue(left)
		return false
	}
	return readSince(f, d, end) && readSince(f, d, timers.poolChanged)
}

// handBack restores what was published, and drops the claim.
func handBack(f *Facts, patch *pool.Patch, since string) Action {
	return removeClaim(f, patch, "Handed the pool back, since "+since,
		newEvent(corev1.EventTypeNormal, "HandedBack",
			"%s is handed back with %d replicas; its manifest must say the same, or leave replicas out",
			f.Pool, f.Pool.Replicas()))
}

// leaveMarked drops the claim and keeps the mark, since the group's size was never confirmed.
func leaveMarked(f *Facts, wrongWithGroup string) Action {
	group := f.group.Ref.Kind + " " + f.group.Ref.Name
	if f.group.Spec != nil {
		group = f.group.Spec.Description
	}
	patch := f.Pool.Patch()
	patch.SetClaim(f.Binding.Name)
	return removeClaim(f, patch, "Dropped the claim and left the mark, since the group "+wrongWithGroup,
		newEvent(corev1.EventTypeWarning, "LeftMarked", "%s stays marked, because %s %s", f.Pool, group, wrongWithGroup))
}

func removeClaim(f *Facts, patch *pool.Patch, why string, event Event) Action {
	patch.HandBack()
	return patchPool(f, patch, PatchPool{purpose: toRemoveClaim, Why: why, Events: append(warnNodesRemain(f), event)})
}
