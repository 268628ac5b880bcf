package binding

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// builtIn reports a binding for a cloud's own autoscaler. Nothing is installed for it, and the provider does the
// marking and the mirroring.
func (p *pass) builtIn() bool { return p.scaler == nil }

func (p *pass) bindBuiltIn(ctx context.Context, held bool) error {
	p.locate(ctx)
	if p.group != nil {
		p.status.MinReplicas, p.status.MaxReplicas = nil, nil
		if set := p.group.BuiltIn.Bounds; set != nil {
			p.status.MinReplicas, p.status.MaxReplicas = &set.Min, &set.Max
		}
	}
	objection := p.unfit()
	if objection == nil {
		objection = cmp.Or(p.group.BuiltIn.Refuses(*p.bounds()), p.markedByHand(held), p.unbornBelowMinimum())
	}
	if !held && objection != nil {
		p.refuse(objection)
		return nil
	}
	if err := p.claim(ctx); err != nil {
		return err
	}
	p.succeed(v1alpha1.ConditionBound, v1alpha1.ReasonBound, "%s is claimed", p.pool)
	p.succeed(v1alpha1.ConditionCapacityPublished, v1alpha1.ReasonNotNeeded, "%s needs no capacity published", p.binding.Spec.Scaler)
	if objection != nil {
		p.fail(v1alpha1.ConditionScalerReady, objection)
		return nil
	}

	// What was there before is on record before it is changed.
	autoscaler, patch := p.group.BuiltIn, p.pool.Patch()
	patch.RememberAutoscaling((*pool.Bounds)(autoscaler.Bounds))
	if err := p.save(ctx, patch); err != nil {
		return err
	}
	if err := p.mirror(ctx); err != nil {
		return err
	}
	return p.switchOn(ctx, autoscaler)
}

// refusedWindow names one that the cloud would refuse, before it opens.
func (p *pass) refusedWindow() *problem.Problem {
	plain := &p.binding.Spec
	for _, window := range plain.Schedules {
		bounds := infra.Limits{Min: *cmp.Or(window.MinReplicas, plain.MinReplicas), Max: *cmp.Or(window.MaxReplicas, plain.MaxReplicas)}
		if refusal := p.group.BuiltIn.Refuses(bounds); refusal != nil {
			return problem.New(refusal.Reason, "in schedule %s: %s", window.Name, refusal.Message)
		}
	}
	return nil
}

// markedByHand reports a mark that the provider would not replace with its own.
func (p *pass) markedByHand(held bool) *problem.Problem {
	if _, marked := p.pool.GetAnnotations()[pool.MarkAnnotation]; !marked || held || p.group.BuiltIn.Bounds != nil {
		return nil
	}
	return problem.New(v1alpha1.ReasonForeignManager,
		"%s has the annotation %s although its own autoscaling is off; stop whatever scales it, and remove the annotation", p.pool, pool.MarkAnnotation)
}

// unbornBelowMinimum reports a pool that the provider would try to create with a count that the cloud refuses.
func (p *pass) unbornBelowMinimum() *problem.Problem {
	if autoscaler := p.group.BuiltIn; autoscaler.Ready || autoscaler.Bounds != nil || p.pool.Replicas() >= p.bounds().Min {
		return nil
	}
	return problem.New(v1alpha1.ReasonWaitingForProvider,
		"%s has fewer replicas than minReplicas, so autoscaling waits until %s is ready; to start sooner, raise spec.replicas", p.pool, p.group.Object)
}

// holding widens bounds to a maximum that is not under the pool's size, since the cloud would remove nodes to meet it.
// The provider's count can be minutes old, so a maximum is lowered only once the nodes have been counted.
func (p *pass) holding(ctx context.Context, bounds infra.Limits) (*infra.Limits, *problem.Problem) {
	autoscaler := p.group.BuiltIn
	bounds.Max = max(bounds.Max, p.pool.Replicas(), autoscaler.Size)
	if autoscaler.Bounds == nil || autoscaler.Bounds.Max <= bounds.Max {
		return &bounds, nil
	}
	nodes, uncounted := p.Clusters.CountNodes(ctx, p.releaseKey().Cluster, autoscaler.NodeLabels)
	bounds.Max = max(bounds.Max, nodes)
	return &bounds, uncounted
}

func (p *pass) switchOn(ctx context.Context, autoscaler *infra.BuiltIn) error {
	m := p.memory
	wanted, uncounted := p.holding(ctx, *p.bounds())
	if uncounted != nil {
		p.fail(v1alpha1.ConditionScalerReady, uncounted)
		return nil
	}
	if !ptr.Equal(autoscaler.Bounds, wanted) {
		if ptr.Equal(m.switchedTo, wanted) && m.switchSeen {
			m.rivals.reverts = appendWrite(m.rivals.reverts, write{"the autoscaling in " + p.group.Object + ",", fmt.Sprint(autoscaler.Bounds), "unknown", time.Now()})
		}
		if m.switchSeen = false; p.backingOff() {
			return nil
		}
		if err := autoscaler.Set(ctx, wanted); err != nil {
			return err
		}
		m.switchedTo, m.rivals.repaired = wanted, time.Now()
		p.event(corev1.EventTypeNormal, "Autoscaling", "%s now autoscales from %d to %d", p.group.Object, wanted.Min, wanted.Max)
	}
	m.switchSeen = true
	switch trouble := cmp.Or(p.invalidSchedule, p.refusedWindow()); {
	case trouble != nil:
		p.fail(v1alpha1.ConditionScalerReady, trouble)
	case !autoscaler.Ready || !p.pool.Marked() || !ptr.Equal(autoscaler.Bounds, wanted):
		p.fail(v1alpha1.ConditionScalerReady, problem.New(v1alpha1.ReasonWaitingForProvider,
			"the provider has not confirmed that autoscaling is on; if this lasts, look at the conditions of %s", p.group.Object))
	default:
		p.succeed(v1alpha1.ConditionScalerReady, v1alpha1.ReasonRunning, "%s is autoscaling", p.group.Object)
	}
	return nil
}

// switchBack restores what was there before. With autoscaling off the provider enforces spec.replicas, so that must
// first have agreed with the cloud's count for the handover period.
func (p *pass) switchBack(ctx context.Context) error {
	p.locate(ctx)
	if p.unlocated != nil {
		p.holdMark(p.unlocated)
		return nil
	}
	if p.foreign != nil {
		return p.release(ctx, "is someone else's")
	}
	autoscaler, before := p.group.BuiltIn, ptr.Deref(p.pool.Claim(), pool.Claim{}).Autoscaling
	if before == nil || autoscaler.Bounds == nil {
		return p.release(ctx, "")
	}
	var restored *infra.Limits
	var waiting *problem.Problem
	if before.Bounds != nil {
		restored, waiting = p.holding(ctx, infra.Limits(*before.Bounds))
	} else if waiting = p.contested(); waiting == nil {
		waiting = p.countBehind(ctx, autoscaler)
	}
	if waiting != nil {
		p.memory.agreed = time.Time{}
		p.holdMark(waiting)
		return nil
	}
	if restored == nil && !p.agreedLongEnough() {
		p.fail(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonHandingOver,
			"autoscaling is turned off once %s has kept its size for %s", p.pool, p.HandoverPeriod))
		return nil
	}
	if !ptr.Equal(autoscaler.Bounds, restored) {
		if err := autoscaler.Set(ctx, restored); err != nil {
			return err
		}
	}
	return p.release(ctx, "")
}

// countBehind says why spec.replicas cannot yet be taken for the pool's size.
func (p *pass) countBehind(ctx context.Context, autoscaler *infra.BuiltIn) *problem.Problem {
	nodes, uncounted := p.Clusters.CountNodes(ctx, p.releaseKey().Cluster, autoscaler.NodeLabels)
	switch {
	case uncounted != nil:
		return uncounted
	case nodes > p.pool.Replicas():
		return problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s has %d nodes but %d replicas; this passes at the provider's next sync", p.pool, nodes, p.pool.Replicas())
	case nodes == 0 && autoscaler.Size == 0:
		// There is nothing to lose, and a pool that could not be created would never be ready.
	case !autoscaler.Ready || autoscaler.Size != p.pool.Replicas():
		return problem.New(v1alpha1.ReasonWaitingForProvider, "%s is not ready, or its count is not yet in spec.replicas", p.group.Object)
	}
	return nil
}
