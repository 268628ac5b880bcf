package binding

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// mirror copies the group's size into spec.replicas, with the bounds that go with it. An unknown size changes nothing.
func (p *pass) mirror(ctx context.Context) error {
	state, before := p.reading.State, p.pool.Replicas()
	if state != nil && p.marks() && p.memory.rivals.checkReplicas(state.Size, p.reading.Started, 2*p.SyncPeriod+time.Second) {
		p.Poller.Refresh(p.name)
	}
	patch := p.pool.Patch()
	if state != nil && state.Size != before && p.readSince(p.memory.changed) {
		patch.Replicas = state.Size
	}
	p.setBounds(patch)
	p.noteGroup(patch)
	if !p.backingOff() {
		if err := p.repair(ctx, patch); err != nil {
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

// noteGroup records which group is scaled, and has the provider list its instances anew when they have changed. Until
// then Cluster API leaves its start-up taint on a new node, and a provider looks only when the pool changes.
func (p *pass) noteGroup(patch *pool.Patch) {
	state := p.reading.State
	if !p.marks() || state == nil || p.deleting() {
		return
	}
	patch.AddInfrastructure()
	listed, ids := p.pool.ProviderIDs(), slices.Collect(maps.Keys(state.Instances))
	differs := len(ids) != len(listed) || slices.ContainsFunc(listed, func(id string) bool { _, member := state.Instance(id); return !member })
	if state.Instances == nil {
		// A read that lists no instances leaves only the nodes to go by.
		differs = false
		for _, node := range p.nodes() {
			ids = append(ids, node.Spec.ProviderID)
			differs = differs || !slices.ContainsFunc(listed, func(id string) bool { return strings.EqualFold(id, node.Spec.ProviderID) })
		}
	}
	if differs {
		slices.Sort(ids)
		patch.Annotations[v1alpha1.InstancesAnnotation] = digest.Of(ids)
	}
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
	case p.waitsForRollout():
		p.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonNotNeeded,
			"%s is rolling out, so its minimum is held at its size: this version of the scaler could remove the wrong node", p.pool)
	case !p.marks():
		p.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonNotNeeded, "the scaler or the provider writes spec.replicas itself")
	default:
		p.succeed(v1alpha1.ConditionReplicasSynced, v1alpha1.ReasonSynced, "spec.replicas follows %s", p.group.Description)
	}
}
