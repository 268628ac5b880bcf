package binding

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// unbind serves a binding that is being deleted.
func (p *pass) unbind(ctx context.Context) error {
	if !p.hasFinalizer() {
		p.silent = true
		p.Board.Withdraw(p.name)
		return nil
	}
	uninstalling, err := p.uninstalling(ctx)
	switch {
	case err != nil:
		return err
	case uninstalling || p.binding.Spec.DeletionPolicy == v1alpha1.DeletionPolicyOrphan:
		return p.orphan(ctx, uninstalling)
	case p.pool == nil || !p.stillHeld():
		return p.leaveWithoutPool(ctx)
	case p.binding.Spec.Suspend:
		p.suspend()
		return nil
	}
	if p.builtIn() {
		return p.switchBack(ctx)
	}
	return p.handBack(ctx)
}

// stillHeld counts a pool that was stripped of its claim. One that was handed back just before a crash looks the same,
// and goes through it again.
func (p *pass) stillHeld() bool {
	return p.pool.HeldBy(p.name.Name) || p.pool.Claim() == nil && p.wasHeld() && !p.memory.released
}

// leaveWithoutPool needs no size, but waits for the scaler to let go, lest it meet a new pool of the same name.
func (p *pass) leaveWithoutPool(ctx context.Context) error {
	if p.clusterName != "" && !p.memory.released {
		answer := p.leave()
		if answer == nil {
			return nil
		}
		if why := answer.Problem; why != nil {
			p.fail(v1alpha1.ConditionBound, problem.New(why.Reason,
				"the scaler has yet to let go of the pool (deletionPolicy Orphan lets the binding go regardless): %s", why.Message))
			return nil
		}
		p.sayFarewell()
	}
	return p.dropFinalizer(ctx)
}

// handBack keeps the order that protects the nodes: the scaler forgets the pool, spec.replicas catches up and stays
// right for a while, and only then does the mark come off.
func (p *pass) handBack(ctx context.Context) error {
	p.followFormerGroup(ctx)
	// With a mark of someone else's on the pool, its size is no longer ours to keep.
	mirroring := p.marks() && p.foreignManager() == nil
	if mirroring {
		if err := p.claim(ctx); err != nil {
			return err
		}
	}
	p.locate(ctx)
	if mirroring {
		if err := p.mirror(ctx); err != nil {
			return err
		}
	}

	if !p.unschedule(ctx) {
		return nil
	}
	stopped, waiting, err := p.stopScaler(ctx)
	if err != nil {
		return err
	}
	if !p.memory.stopped.IsZero() {
		if err := p.clearFormerGroups(ctx); err != nil {
			p.holdMark(problem.From(err, v1alpha1.ReasonCloudUnavailable))
			return nil
		}
		switch {
		case p.marks() && p.foreign != nil:
			return p.release(ctx, "is someone else's")
		case p.unrecorded:
			return p.release(ctx, "may be someone else's")
		case p.marks() && p.unsupported != nil, p.reading.Gone() && !p.group.Created && p.status.Group == "":
			return p.release(ctx, "") // No group is left whose size the mark would protect.
		case p.reading.Gone():
			return p.release(ctx, "cannot be found")
		}
	}
	if stopped {
		_, stopped, err = p.writeTags(ctx, nil)
		waiting = problem.From(err, v1alpha1.ReasonCloudUnavailable)
	}
	if stopped && mirroring {
		waiting = cmp.Or(p.contested(), p.unsettled())
	}
	if !stopped || waiting != nil {
		p.memory.agreed = time.Time{}
		p.holdMark(waiting)
		return nil
	}
	if mirroring && !p.agreedLongEnough() {
		p.fail(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonHandingOver,
			"the scaler has stopped; the mark comes off once %s and %s have agreed on the size for %s", p.pool, p.group.Description, p.HandoverPeriod))
		return nil
	}
	return p.release(ctx, "")
}

func (p *pass) holdMark(why *problem.Problem) {
	state := "bound"
	if p.marks() {
		state = "marked"
	}
	if why != nil {
		p.fail(v1alpha1.ConditionBound, problem.New(why.Reason,
			"%s stays %s for now (deletionPolicy Orphan lets the binding go regardless): %s", p.pool, state, why.Message))
	}
}

func (p *pass) unsettled() *problem.Problem {
	if p.reading.State.Unsettled == "" {
		return nil
	}
	return problem.New(v1alpha1.ReasonWaitingForProvider, "%s; this passes once they agree", p.reading.State.Unsettled)
}

// agreedLongEnough outwaits a provider's reconcile that read the group earlier and has yet to write its figure back.
func (p *pass) agreedLongEnough() bool {
	m, size := p.memory, p.reading.State.Size
	if size != p.pool.Replicas() {
		m.agreed = time.Time{}
		return false
	}
	if m.agreed.IsZero() || m.agreedSize != size || m.rivals.lastRevert().After(m.agreed) {
		m.agreed, m.agreedSize = time.Now(), size
	}
	end := m.agreed.Add(p.HandoverPeriod)
	if wait := time.Until(end); wait > 0 {
		p.requeue(wait)
		return false
	}
	return p.readSince(end) && p.readSince(m.changed)
}

// release lets go of the pool. If something is wrong with its group the mark stays, since its size was never confirmed.
func (p *pass) release(ctx context.Context, wrongWithGroup string) error {
	patch, unmark := p.pool.Patch(), wrongWithGroup == ""
	p.setPlainBounds(patch)
	patch.SetClaim(p.name.Name)
	if unmark && p.marks() {
		patch.Unmark(p.binding.Spec.Scaler)
	}
	patch.Release()
	if err := p.save(ctx, patch); err != nil {
		return err
	}
	p.memory.released = true
	p.sayFarewell()
	if unmark {
		p.event(corev1.EventTypeNormal, "HandedBack",
			"%s is handed back with %d replicas; its manifest must say the same, or leave replicas out", p.pool, p.pool.Replicas())
	} else {
		p.event(corev1.EventTypeWarning, "LeftMarked", "%s stays marked, because %s %s", p.pool, p.group.Description, wrongWithGroup)
	}
	return p.dropFinalizer(ctx)
}

// sayFarewell tells of the nodes that the scaler started outside the pool, which unbinding leaves as they are.
func (p *pass) sayFarewell() {
	if p.traits.OwnNodes == "" || p.status.LinkedGroup == nil {
		return
	}
	agent := ""
	if standing := p.Board.Standing(p.releaseKey()); standing != nil && len(standing.Pools) == 0 {
		agent = ", and its agent has been removed from the cluster"
	}
	p.event(corev1.EventTypeWarning, "NodesRemain", "%s still holds the nodes of its group %s%s; remove them there if they are not wanted",
		p.traits.OwnNodes, p.status.LinkedGroup.ID, agent)
}
