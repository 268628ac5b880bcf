package binding

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// mirror copies the group's size into spec.replicas, with the bounds that go with it. An unknown size changes nothing.
func (p *pass) mirror(ctx context.Context) error {
	state, before := p.reading.State, p.pool.Replicas()
	if state != nil && p.marks() && p.memory.rivals.checkReplicas(state.Size, p.reading.Started, 2*p.SyncPeriod+time.Second) {
		p.Poller.Refresh(p.name)
	}
	draft := p.pool.Draft()
	if state != nil && state.Size != before && p.readSince(p.memory.changed) {
		draft.Replicas = state.Size
	}
	p.setBounds(draft)
	if !p.backingOff() {
		if err := p.repair(ctx, draft); err != nil {
			return err
		}
		p.memory.rivals.keep(p.pool, clusterv1.AutoscalerMinSizeAnnotation, clusterv1.AutoscalerMaxSizeAnnotation)
	}
	if after := p.pool.Replicas(); after != before {
		p.event(corev1.EventTypeNormal, "Mirrored", "spec.replicas of %s went from %d to %d, the size of %s", p.pool, before, after, p.group.Description)
		mirrorLag.Observe(time.Since(cmp.Or(p.memory.reported, p.reading.Started)).Seconds())
	}
	if state != nil && state.Size == p.pool.Replicas() && p.reading.Started.After(p.memory.reported) {
		p.memory.reported = time.Time{}
	}

	if trouble := cmp.Or(p.contested(), p.unread()); trouble != nil && (state == nil || trouble != p.unlocated) {
		p.fail(v1alpha1.ConditionReplicasSynced, trouble)
	} else if state != nil && state.Size == p.pool.Replicas() {
		p.reportSize(state.Size)
	}
	return nil
}

// contested says who else is deciding the pool's replicas or annotations.
func (p *pass) contested() *problem.Problem {
	return cmp.Or(p.pool.TopologyConflict(p.cluster), p.competingWriter())
}

func (p *pass) reportSize(size int32) {
	switch bounds := p.bounds(); {
	case bounds != nil && size > bounds.Max:
		p.notice(v1alpha1.ConditionReplicasSynced, problem.New(v1alpha1.ReasonAboveMaximum,
			"%s has %d replicas, above its maximum of %d; no node is removed for that, and the scaler shrinks it as nodes become unneeded",
			p.pool, size, bounds.Max))
	case bounds != nil && size < bounds.Min:
		p.notice(v1alpha1.ConditionReplicasSynced, problem.New(v1alpha1.ReasonBelowMinimum,
			"%s has %d replicas, below its minimum of %d; if the scaler does not grow it, read the scaler's log", p.pool, size, bounds.Min))
	case !p.marks():
		p.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonNotNeeded, "the scaler or the provider writes spec.replicas itself")
	default:
		p.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonSynced, "spec.replicas follows %s", p.group.Description)
	}
}
