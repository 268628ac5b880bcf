package binding

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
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
	ref := p.binding.Spec.PoolRef
	p.status.Pool = &v1alpha1.PoolStatus{Name: cmp.Or(ref.Name, ptr.Deref(p.binding.Status.Pool, v1alpha1.PoolStatus{Name: ref.TopologyName}).Name)}
	if found != nil {
		p.clusterName, p.status.Pool.Name = found.ClusterName, found.GetName()
		if found.Deleting() {
			p.poolGone = problem.New(v1alpha1.ReasonPoolNotFound, "%s is being deleted; delete this binding too, or create the pool again", found)
		} else {
			p.pool = found
			p.pair()
		}
	}
	if p.wasHeld() {
		p.status.Pool.UID = p.pool.GetUID()
	}
	p.status.Cluster = p.clusterName
	if p.clusterName == "" {
		return nil
	}
	p.cluster, err = pool.GetCluster(ctx, p.Client, p.releaseKey().Cluster)
	return err
}

// wasHeld goes by status, which a replace-style sync that strips the pool's annotations does not touch, or by memory
// before there is a status.
func (p *pass) wasHeld() bool {
	return p.pool != nil && (heldInStatus(p.binding, p.pool) || p.binding.Status.Pool == nil && p.memory.held == p.pool.GetUID())
}

// heldInStatus passes over a status that a restore has brought along from an earlier binding.
func heldInStatus(binding *v1alpha1.ScalerBinding, target *pool.Pool) bool {
	holder, noted := binding.Annotations[v1alpha1.BindingUIDAnnotation]
	return binding.Status.Pool != nil && binding.Status.Pool.UID == target.GetUID() && (!noted || holder == string(binding.UID))
}

// locate finds what is behind the pool, and takes the latest reading of it.
func (p *pass) locate(ctx context.Context) {
	if p.unlocated = p.unsupported; p.unsupported != nil {
		if !p.marks() {
			p.readPool(ctx)
		}
		return
	}
	group, err := p.provider.Locate(ctx, p.cluster, p.pool.BackedBy(p.infrastructure))
	if p.unlocated = problem.From(err, v1alpha1.ReasonWaitingForProvider); err == nil {
		p.group = group
		p.foreign = cmp.Or(p.otherPool(), p.sharedGroup(ctx))
	}
	if !p.marks() {
		p.readPool(ctx)
		return
	}
	if p.group == nil {
		p.Poller.Forget(p.name)
		return
	}
	if now := (sighting{p.pool.GetUID(), p.pool.GetGeneration(), p.group.Created}); now != p.memory.seen {
		p.memory.seen, p.memory.changed = now, time.Now()
	}
	p.reading = p.Poller.Follow(p.name, p.group.Account, p.group.ID)
	p.checkOwner(ctx)
	if state := p.reading.State; state != nil {
		p.status.Group, p.status.Replicas = state.CloudID, &state.Size
	}
}

// readPool stands in for a reading where the pool itself is what gets resized, so that unbinding needs no cloud.
func (p *pass) readPool(ctx context.Context) {
	state := &infra.State{
		Name: path.Join(string(p.pool.Kind), p.name.Namespace, p.pool.GetName()), Size: p.pool.Replicas(),
		Limits: infra.NoLimits, Zones: p.pool.Zones(), Instances: map[string]infra.Instance{},
	}
	p.reading, p.status.Replicas = infra.Reading{State: state}, &state.Size
	if p.builtIn() {
		return
	}
	machines, err := p.pool.Machines(ctx, p.Client)
	if err != nil {
		p.reading = infra.Reading{Err: err}
	}
	for id, going := range machines {
		state.Instances[strings.ToLower(id)] = infra.Instance{Terminating: going}
	}
	if refusal := p.lacksMachines(); refusal != nil {
		p.unlocated, p.group = refusal, nil
	}
}

// readSince reports whether the reading started after a moment, and otherwise asks for one that does.
func (p *pass) readSince(moment time.Time) bool {
	if !p.marks() || p.reading.Started.After(moment) {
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
		p.group.Description, p.group.Scaled.Region, p.group.Object)
}
