package binding

import (
	"cmp"
	"context"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// bind keeps the order that protects the nodes: mark the pool, publish its capacity, and only then tell the scaler.
func (p *pass) bind(ctx context.Context) error {
	held, refusal, err := p.standing(ctx)
	if err != nil {
		return err
	}
	refusal = cmp.Or(refusal, p.unsupported, p.foreignManager())
	if p.mode == v1alpha1.ModeClusterAPI {
		// With no mark to shield them, each node that the scaler added would be deleted again.
		refusal = cmp.Or(refusal, p.pool.TopologyConflict(p.cluster))
	}
	switch {
	case refusal != nil && held && !p.builtIn() && !p.memory.evicted:
		p.followFormerGroup(ctx)
		p.locate(ctx)
		return p.evict(ctx, refusal)
	case refusal != nil:
		p.refuse(refusal)
		return nil
	}
	if p.builtIn() {
		return p.bindBuiltIn(ctx, held)
	}
	if held && p.binding.Spec.Freeze {
		// Scaling must stop even while the pool cannot be written to.
		p.leave()
	}
	if held {
		// A stripped mark goes back before anything that could fail.
		if err := p.claim(ctx); err != nil {
			return p.keepPlace(err)
		}
	}
	switch p.locate(ctx); {
	case p.foreign != nil && held:
		return p.evict(ctx, p.foreign)
	case p.foreign != nil:
		p.refuse(p.foreign)
		return nil
	}
	if !held {
		if !p.admit(ctx) {
			return nil
		}
		if err := p.claim(ctx); err != nil {
			return err
		}
	}
	p.succeed(v1alpha1.ConditionBound, v1alpha1.ReasonBound, "%s is claimed", p.pool)

	if err := p.mirror(ctx); err != nil {
		return p.keepPlace(err)
	}
	placed, err := p.publish(ctx)
	if err != nil {
		return p.keepPlace(err)
	}
	if p.binding.Spec.Freeze {
		err = p.freeze(ctx)
	} else {
		err = p.join(ctx, placed)
	}
	if err == nil {
		p.tryFormerGroups(ctx)
	}
	return err
}

// admit reports whether an unclaimed pool may be marked now. Until it may, nothing about the pool is changed.
func (p *pass) admit(ctx context.Context) bool {
	if refusal := p.unfit(); refusal != nil {
		p.refuse(refusal)
		return false
	}
	placed := p.place(ctx)
	p.admitted = &placed
	proposed := p.identity()
	if placed.known {
		proposed = placed.Pool
	}
	report := p.post(release.Request{Intent: release.Propose, Pool: proposed, Marked: p.pool.Marked() && p.marks(), Blocked: placed.blocked()})
	if report == nil {
		return false
	}

	// In these two cases the provider cannot go on without the mark, and the cluster may not be up until it does.
	limits, state := p.limits(), p.reading.State
	// Whose the group is shows only in a read.
	read := !p.reading.Started.IsZero()
	unborn := !p.group.Created && state == nil && p.reading.Err == nil
	outOfLimits := limits != nil && (p.pool.Replicas() < limits.Min || p.pool.Replicas() > limits.Max)
	urgent := p.marks() && read && (unborn || outOfLimits)
	if report.Known && p.marks() && read && (state == nil || state.Size >= p.pool.Replicas()) {
		// An old pod can scale this pool already, and only the mark keeps the provider from undoing that.
		return true
	}
	if report.Problem != nil && (!urgent || report.Problem.Reason != v1alpha1.ReasonClusterUnreachable) {
		p.fail(v1alpha1.ConditionBound, report.Problem)
		return false
	}

	switch {
	case urgent:
		return true
	case state == nil:
		p.fail(v1alpha1.ConditionBound, p.unread())
	case !placed.known:
		p.fail(v1alpha1.ConditionBound, cmp.Or(placed.shapeless, placed.objection))
	case p.pool.Marked() || state.Size == p.pool.Replicas():
		return true
	case p.readSince(p.memory.changed):
		p.fail(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s has %d replicas and %s a size of %d, so its provider has a resize to finish first; to keep the group's size instead, set spec.replicas to %[4]d",
			p.pool, p.pool.Replicas(), p.group.Description, state.Size))
	}
	return false
}

// unfit says why no scaler could be given the located pool as it is.
func (p *pass) unfit() *problem.Problem {
	return cmp.Or(p.unlocated, p.foreign, p.pool.TopologyConflict(p.cluster), p.boundsRequired())
}

// refuse keeps the pool out of the scaler, and says why.
func (p *pass) refuse(why *problem.Problem) {
	p.fail(v1alpha1.ConditionBound, why)
	p.status.Scaler = nil
	if p.group == nil {
		p.Poller.Forget(p.name)
	}
	// A binding that never held its pool has no business with the workload cluster, unless an earlier one of its name has
	// left an entry there that stands in the holder's way.
	if p.clusterName != "" && (p.hasFinalizer() || why.Reason == v1alpha1.ReasonPoolAlreadyBound && p.deployed()) {
		p.leave()
	} else {
		p.Board.Withdraw(p.name)
	}
}

// evict refuses a pool that is still claimed, and frees the nodes that its scaler was removing, as a freeze does.
func (p *pass) evict(ctx context.Context, why *problem.Problem) (err error) {
	p.fail(v1alpha1.ConditionBound, why)
	p.status.Scaler = nil
	if p.memory.evicted, _, err = p.stopScaler(ctx); err == nil {
		p.tryFormerGroups(ctx)
	}
	return err
}

// identity is the part of the pool's entry that is known before its shape is.
func (p *pass) identity() scalers.Pool {
	entry := scalers.Pool{Binding: p.name.Name, Name: p.pool.ID()}
	if p.mode == v1alpha1.ModeClusterAPI {
		entry.Group = scalers.Group{Cloud: scalers.ClusterAPI, Parent: contract.Resource(p.pool.Template.Spec.InfrastructureRef), Label: p.pool.Label()}
	} else if p.group != nil {
		entry.Group = p.group.Scaled
	}
	return entry
}
