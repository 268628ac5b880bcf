package binding

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// A binding that someone wrote succeeds one that a set made, with no hand-back:
//
//  1. The successor passes the checks of any new binding, while its predecessor goes on scaling the pool.
//  2. One patch of the pool moves the claim, which from then on names both. The mark stays.
//  3. With the same scaler, the successor's requests take over the predecessor's entry in the release. With another,
//     the successor waits until the predecessor's has stopped.
//  4. The predecessor drops its finalizer, and its set deletes it.

func contender(f *Facts, name string) *v1alpha1.ScalerBinding {
	for i := range f.Contenders {
		if f.Contenders[i].Name == name {
			return &f.Contenders[i]
		}
	}
	return nil
}

// predecessor returns the set's binding that still holds the pool, if this one may take its place.
func predecessor(f *Facts) *v1alpha1.ScalerBinding {
	if f.Pool == nil || f.deleting() || f.Pool.HeldBy(f.Binding.Name) || bindingset.Made(f.Binding) {
		return nil
	}
	holder, _ := f.Pool.Holders()
	if other := contender(f, holder); other != nil && bindingset.Made(other) && other.DeletionTimestamp.IsZero() {
		return other
	}
	return nil
}

// successor returns the binding that has taken the pool from this one.
func successor(f *Facts) *v1alpha1.ScalerBinding {
	if f.Pool == nil {
		return nil
	}
	if holder, from := f.Pool.Holders(); from == f.Binding.Name {
		return contender(f, holder)
	}
	return nil
}

// replaces names the binding whose place this one is about to take, or has taken.
func replaces(f *Facts) string {
	if other := predecessor(f); other != nil {
		return other.Name
	}
	if f.Pool == nil {
		return ""
	}
	if holder, from := f.Pool.Holders(); holder == f.Binding.Name {
		return from
	}
	return ""
}

// inheritedMode is the predecessor's, if this binding's scaler has it.
func inheritedMode(f *Facts) v1alpha1.Mode {
	if predecessor(f) == nil {
		return ""
	}
	picked, _ := Pick(f.Pairings, f.Scaler(), f.Pool.Claim().Mode)
	return picked.Mode
}

// checkSuccession refuses another mode, since one needs the mark and the other cannot work with it. It also waits for
// whoever has stopped the set's binding, since a takeover would undo that unseen.
func checkSuccession(f *Facts, d *Decision, other *v1alpha1.ScalerBinding) Action {
	if mode := f.Pool.Claim().Mode; mode != f.Mode && f.unsupported == nil {
		return refuse(f, d, problem.New(v1alpha1.ReasonPoolAlreadyBound,
			"%s is bound in mode %s by ScalerBinding %s, which a set made, and no pool changes mode without a hand-back; "+
				"create this binding again in that mode, or delete that one, which its set will not make again",
			f.Pool, mode, other.Name))
	}
	switch frozen, suspended := bindingset.Stopped(other); {
	case suspended:
		return refuse(f, d, problem.New(v1alpha1.ReasonSuspended,
			"%s stays with ScalerBinding %s, which a set made and someone has given spec.suspend; unset it there, "+
				"and this binding takes over", f.Pool, other.Name))
	case frozen && !f.Binding.Spec.Freeze:
		return refuse(f, d, problem.New(v1alpha1.ReasonFrozen,
			"%s stays with ScalerBinding %s, which a set made and someone has given spec.freeze; unset it there, "+
				"or set it here too, and this binding takes over", f.Pool, other.Name))
	}
	d.notice(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonHandingOver,
		"until this binding can take over, %s stays with ScalerBinding %s, which a set made", f.Pool, other.Name))
	return nil
}

// admitSuccessor closes the short cuts by which a pool that needs the mark is claimed early. This pool has it already.
func admitSuccessor(f *Facts, d *Decision, write *PatchPool) Action {
	other := predecessor(f)
	if other == nil {
		return nil
	}
	if !f.BuiltIn {
		if result := f.Release.Result; !f.External && result != nil && result.Problem != nil {
			return d.waitFor(v1alpha1.ConditionBound, result.Problem)
		}
		if next := awaitEntry(f, d); next != nil {
			return next
		}
	}
	write.Why = "Moved the claim from a set's binding to one that someone wrote"
	write.Events = []Event{newEvent(corev1.EventTypeNormal, "TakenOver",
		"%s is taken over from ScalerBinding %s, which a set made", f.Pool, other.Name)}
	return nil
}

// awaitPredecessor keeps the pool from a second scaler until the first has forgotten it.
func awaitPredecessor(f *Facts, d *Decision) Action {
	other := contender(f, replaces(f))
	if other == nil || other.Spec.Scaler == f.Binding.Spec.Scaler ||
		!slices.Contains(other.Finalizers, v1alpha1.Finalizer) {
		return nil
	}
	return d.waitFor(v1alpha1.ConditionScalerReady, problem.New(v1alpha1.ReasonScalerStopping,
		"waiting for %s to let go of the pool; if this lasts, look at ScalerBinding %s", other.Spec.Scaler, other.Name))
}

// outlivedByScaler reports a binding that has yet to take the pool out of its scaler, since its successor has another.
func outlivedByScaler(f *Facts) bool {
	next := successor(f)
	return next != nil && next.Spec.Scaler != f.Binding.Spec.Scaler && f.hasFinalizer()
}

// giveWay serves a binding that has a successor.
func giveWay(f *Facts, d *Decision) Action {
	name := successor(f).Name
	d.status.Pool.UID, d.Timers.heldPool = "", ""
	if !f.hasFinalizer() {
		d.status.Scaler, d.ForgetGroup = nil, true
		d.fail(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonPoolAlreadyBound,
			"ScalerBinding %s has taken %s over; delete this binding, if its set does not", name, f.Pool))
		return cmp.Or(withdraw(f), wait)
	}
	handOver := passEntryOn
	if outlivedByScaler(f) {
		handOver = stopForSuccessor
	}
	handing := problem.New(v1alpha1.ReasonHandingOver, "ScalerBinding %s is taking %s over", name, f.Pool)
	waiting, next := handOver(f, d)
	if d.fail(v1alpha1.ConditionBound, problem.Join(handing, waiting)); next != nil {
		return next
	}
	return dropFinalizer(f, d, "ScalerBinding "+name+" has taken the pool over")
}

// passEntryOn waits until the release has the entry under the successor's name. Without this binding, a restart of the
// operator before then would drop it.
func passEntryOn(f *Facts, d *Decision) (*problem.Problem, Action) {
	d.ForgetGroup = true
	result, next := submit(f, d, membership.Keep{Pool: identity(f), Profile: profile(f), Passive: true})
	switch {
	case next != nil:
		return nil, next
	case result.Problem != nil && result.Problem.Reason != v1alpha1.ReasonPending:
		return result.Problem, wait
	case f.deployed():
		return nil, wait
	}
	return nil, nil
}

// stopForSuccessor leaves the nodes' taints to an external scaler, which may be removing some of them itself.
func stopForSuccessor(f *Facts, d *Decision) (*problem.Problem, Action) {
	if f.External || f.Mode != v1alpha1.ModeCloud || successor(f).Spec.Scaler == v1alpha1.ScalerExternal {
		return leaveScaler(f, d)
	}
	if next := (cloudGroup{}).locate(f, d); next != nil {
		return nil, next
	}
	stopped, waiting, next := stopScaler(f, d)
	if next == nil && !stopped {
		next = wait
	}
	return waiting, next
}
