package binding

import (
	"context"
	"errors"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/cloud"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// resolve finds the pool and its Cluster.
func (p *pass) resolve(ctx context.Context) error {
	var reader client.Reader = p.Client
	if p.deleting() {
		// A stale copy that lacked our claim would let the binding go with the mark still on.
		reader = p.Live
	}
	found, err := pool.Get(ctx, reader, p.name.Namespace, p.binding.Spec.PoolRef)
	p.poolGone, _ = errors.AsType[*problem.Problem](err)
	if err != nil && p.poolGone == nil {
		return err
	}

	p.clusterName = p.binding.Labels[clusterv1.ClusterNameLabel]
	p.status.Pool = &v1alpha1.PoolStatus{Name: p.binding.Spec.PoolRef.Name}
	if found != nil {
		p.clusterName = found.ClusterName
		if found.Deleting() {
			p.poolGone = problem.New(v1alpha1.ReasonPoolNotFound, "%s is being deleted; delete this binding too, or create the pool again", found)
		} else {
			p.pool = found
		}
	}
	if p.wasHeld() {
		p.status.Pool.UID = p.pool.GetUID()
	}
	p.status.Cluster = p.clusterName
	if p.clusterName == "" {
		return nil
	}
	p.cluster, err = pool.LiveCluster(ctx, p.Client, p.releaseKey().Cluster)
	return err
}

// wasHeld goes by status, which a replace-style sync that strips the pool's annotations does not touch.
func (p *pass) wasHeld() bool {
	return p.pool != nil && heldInStatus(p.binding, p.pool)
}

func heldInStatus(binding *v1alpha1.ScalerBinding, target *pool.Pool) bool {
	return binding.Status.Pool != nil && binding.Status.Pool.UID == target.GetUID()
}

// provider returns the cloud that serves this pairing of pool, scaler and mode.
func (p *pass) provider() (cloud.Provider, *problem.Problem) {
	ref := p.pool.Template.Spec.InfrastructureRef
	provider := p.Providers[ref.GroupKind()]
	switch {
	case provider == nil || p.pool.Kind != v1alpha1.PoolKindMachinePool:
		return nil, problem.New(v1alpha1.ReasonUnsupportedPool,
			"%s is backed by kind %s, which %s cannot scale; bind a MachinePool that is backed by an AWSMachinePool or an AWSManagedMachinePool",
			p.pool, ref.Kind, p.binding.Spec.Scaler)
	case p.binding.Spec.Mode == v1alpha1.ModeClusterAPI:
		return nil, problem.New(v1alpha1.ReasonUnsupportedPool,
			"mode ClusterAPI cannot serve %s, because with %s the cloud picks which node to remove, undrained; create the binding with mode Cloud",
			p.pool, ref.Kind)
	}
	return provider, nil
}

// locate finds the pool's group and takes the latest reading of it.
func (p *pass) locate(ctx context.Context) {
	provider, unsupported := p.provider()
	if p.unlocated = unsupported; unsupported == nil {
		p.status.Mode = v1alpha1.ModeCloud
		group, err := provider.Locate(ctx, p.cluster, p.pool)
		p.group, p.unlocated = group, problem.From(err, v1alpha1.ReasonWaitingForProvider)
	}
	if p.unlocated != nil {
		p.group = nil
		p.Poller.Forget(p.name)
		return
	}
	if now := (sighting{p.pool.GetUID(), p.pool.GetGeneration(), p.group.Created}); now != p.memory.seen {
		p.memory.seen, p.memory.changed = now, time.Now()
	}
	p.reading = p.Poller.Follow(p.name, p.group.Account, p.group.ID)
	if state := p.reading.State; state != nil {
		p.status.Group, p.status.Replicas = state.CloudID, &state.Size
	}
}

// readSince reports whether the reading started after a moment, and otherwise asks for one that does.
func (p *pass) readSince(moment time.Time) bool {
	if p.reading.Started.After(moment) {
		return true
	}
	p.Poller.Refresh(p.name)
	return false
}

// unread says why the group's size is not known. It is nil when it is known, or when the first read is under way.
func (p *pass) unread() *problem.Problem {
	switch {
	case p.unlocated != nil:
		return p.unlocated
	case p.reading.Err != nil:
		return problem.From(p.reading.Err, v1alpha1.ReasonCloudUnavailable)
	case p.reading.State != nil || p.reading.Started.IsZero():
		return nil
	case !p.group.Created:
		return problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s does not exist yet; if this lasts, look at the conditions of %s", p.group.Description, p.group.Object)
	case !p.reading.Gone() && !p.readSince(p.memory.changed):
		return nil
	}
	return problem.New(v1alpha1.ReasonCloudUnavailable,
		"the cloud does not list %s in %s, although %s has it; nothing is changed until it does, so check that the operator's identity is in the same account",
		p.group.Description, p.group.Region, p.group.Object)
}
