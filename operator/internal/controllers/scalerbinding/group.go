package scalerbinding

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
)

// locate finds what is behind the pool, and takes the latest reading of it.
func (c *Controller) locate(ctx context.Context, f *binding.Facts, action binding.LocateGroup) (g binding.Group) {
	if action.Ref.Name != "" && (!action.IfExists || !c.Objects.Missing(ctx, f.Binding.Namespace, action.Ref)) {
		var err error
		if g, err = c.describe(ctx, f, action.Ref); err == nil {
			// A MachineDeployment has only a template, which no provider acts on.
			g.Spec.Paused = f.Pool.Kind == v1alpha1.PoolKindMachinePool && c.Objects.Paused(ctx, f.Binding.Namespace, g.Ref)
			g.Siblings, err = c.siblings(ctx, f, &g)
		}
		if err != nil {
			g.Spec, g.Unlocated = nil, problem.From(err, v1alpha1.ReasonWaitingForProvider)
			g.ObjectGone = !f.Binding.DeletionTimestamp.IsZero() && c.liveObjects().Missing(ctx, f.Binding.Namespace, g.Ref)
		}
	}
	switch {
	case action.Source == binding.FromReplicas:
		g.Reading.State = binding.StateOf(f.Pool, nil)
		return g
	case action.Source == binding.FromMachines:
		if machines, err := f.Pool.ListMachines(ctx, c.Client); err != nil {
			g.Reading.Err = err
		} else {
			g.Reading.State, g.Progress = binding.StateOf(f.Pool, f.Pool.Instances(machines)), pool.ProgressOf(machines)
		}
	case g.Spec != nil:
		g.Reading = c.Poller.Follow(client.ObjectKeyFromObject(f.Binding), g.Spec.Account, g.Spec.ID)
		c.addHolders(ctx, &g)
	}
	c.addNodes(f, &g)
	return g
}

// readFormerGroup returns a group with no reading if it is gone.
func (c *Controller) readFormerGroup(
	ctx context.Context, f *binding.Facts, ref clusterv1.ContractVersionedObjectReference,
) (binding.Group, error) {
	// A provider deletes the group with its object.
	if kind, _ := c.Providers.Lookup(ref.GroupKind()); kind.Cloud == "" ||
		c.Objects.Missing(ctx, f.Binding.Namespace, ref) {
		return binding.Group{}, nil
	}
	g, err := c.describe(ctx, f, ref)
	if err != nil {
		return g, err
	}
	read := g.Spec.Account.Read(ctx, []infra.ID{g.Spec.ID})[g.Spec.ID]
	g.Reading = infra.Reading{State: read.State, Err: read.Err}
	c.addHolders(ctx, &g)
	c.addNodes(f, &g)
	return g, g.Reading.Err
}

func (c *Controller) describe(
	ctx context.Context, f *binding.Facts, ref clusterv1.ContractVersionedObjectReference,
) (binding.Group, error) {
	_, provider := c.Providers.Lookup(ref.GroupKind())
	spec, err := provider.Locate(ctx, f.Cluster, f.Pool.BackedBy(ref))
	return binding.Group{Ref: ref, Spec: spec}, err
}

// siblings returns the cluster's other pools that may name the same group.
func (c *Controller) siblings(
	ctx context.Context, f *binding.Facts, g *binding.Group,
) (all []binding.Sibling, _ error) {
	if !binding.MayBeShared(f.Pool, g.Spec) {
		return nil, nil
	}
	_, provider := c.Providers.Lookup(g.Ref.GroupKind())
	others, err := pool.List(ctx, c.Client, v1alpha1.PoolKindMachinePool,
		client.InNamespace(f.Binding.Namespace), client.UnsafeDisableDeepCopy)
	for _, other := range others {
		ref := other.Template.Spec.InfrastructureRef
		if other.ClusterName != f.Pool.ClusterName || ref.Kind != g.Ref.Kind || ref.Name == g.Ref.Name {
			continue
		}
		if spec, err := provider.Locate(ctx, f.Cluster, other); err == nil {
			all = append(all, binding.Sibling{Pool: other, Group: spec})
		}
	}
	return all, err
}

// addHolders takes the reading away if they cannot be listed, since the group might be theirs.
func (c *Controller) addHolders(ctx context.Context, g *binding.Group) {
	if g.Reading.State == nil {
		return
	}
	var err error
	if g.Holders, err = c.list(ctx, "", groupIndex, g.Reading.State.CloudID); err != nil {
		g.Reading = infra.Reading{Err: err, Started: g.Reading.Started}
	}
}

func (c *Controller) addNodes(f *binding.Facts, g *binding.Group) {
	connection, err := c.Clusters.Get(f.ReleaseKey().Cluster)
	g.Connecting = errors.Is(err, workload.ErrConnecting)
	if g.Unreachable = problem.From(err, v1alpha1.ReasonClusterUnreachable); err == nil && g.Reading.State != nil {
		g.Nodes = slices.DeleteFunc(connection.Nodes(g.Owns), g.Leaving)
	}
}

func (c *Controller) listNodes(
	ctx context.Context, f *binding.Facts, action binding.ListNodes,
) ([]*corev1.Node, error) {
	g := *action.Group
	if action.Machines {
		machines, err := f.Pool.Machines(ctx, c.Live)
		if err != nil {
			return nil, err
		}
		g.Reading.State = binding.StateOf(f.Pool, machines)
	}
	connection, err := c.Clusters.Get(f.ReleaseKey().Cluster)
	if err != nil {
		return nil, err
	}
	nodes, err := connection.ListNodes(ctx, g.Owns)
	return slices.DeleteFunc(nodes, g.Leaving), err
}
