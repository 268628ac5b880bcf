package binding

import (
	"cmp"
	"context"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

const doNotDelete = "do not delete this pool as it is, since its provider would delete the group: first pause its infrastructure " +
	"object and remove that object's finalizers, and then create both again under another name"

// otherPool reports an infrastructure object whose provider obeys another MachinePool, and so would not see our mark.
func (p *pass) otherPool() *problem.Problem {
	if p.group == nil || p.group.Ownership.Pool == "" || p.group.Ownership.Pool == p.pool.GetName() {
		return nil
	}
	return problem.New(v1alpha1.ReasonForeignGroup,
		"%s belongs to MachinePool %s, whose size its provider enforces; bind that pool, or point %s at an infrastructure object of its own "+
			"(do not delete it before that, since Cluster API would delete the object that it refers to)",
		p.group.Object, p.group.Ownership.Pool, p.pool)
}

// otherOwner reports a group that has the name of the pool's, but is someone else's.
func (p *pass) otherOwner(ctx context.Context, group *infra.Group, state *infra.State) (*problem.Problem, error) {
	if cluster := group.Ownership.OtherCluster(state.Tags); cluster != "" {
		return problem.New(v1alpha1.ReasonForeignGroup, "%s belongs to Cluster %s, by its tag %s%[2]s; %[4]s",
			group.Description, cluster, group.Ownership.TagPrefix, doNotDelete), nil
	}
	if recorded := group.Ownership.CloudID; recorded != "" && state.CloudID != "" && recorded != state.CloudID {
		return problem.New(v1alpha1.ReasonForeignGroup,
			"%s has recorded %s, but the group of that name is %s; check that the operator's identity is in the provider's account",
			group.Object, recorded, state.CloudID), nil
	}
	holders, err := p.list(ctx, "", groupIndex, state.CloudID)
	for i := range holders {
		holder := &holders[i]
		if holder.Namespace == p.name.Namespace && holder.Status.Pool.Name == p.pool.GetName() {
			continue
		}
		// Two that were let in at the same moment settle it by age.
		older := cmp.Or(holder.CreationTimestamp.Compare(p.binding.CreationTimestamp.Time), cmp.Compare(holder.UID, p.binding.UID)) < 0
		if older || p.binding.Status.Group != state.CloudID || !p.wasHeld() {
			return problem.New(v1alpha1.ReasonForeignGroup, "%s belongs to MachinePool %s of ScalerBinding %s; %s",
				group.Description, holder.Status.Pool.Name, client.ObjectKeyFromObject(holder), doNotDelete), nil
		}
	}
	return nil, err
}

// checkOwner takes the reading away unless the group is known to be the pool's, so that nothing acts on it.
func (p *pass) checkOwner(ctx context.Context) {
	var err error
	if state := p.reading.State; state != nil && p.foreign == nil {
		p.foreign, err = p.otherOwner(ctx, p.group, state)
		p.unrecorded = p.group.Ownership.TagPrefix != "" && !p.group.Created
	}
	switch {
	case p.foreign != nil:
		err, p.status.Group, p.status.Replicas = p.foreign, "", nil
	case p.unrecorded:
		// Two Clusters in different namespaces can have one name, so the tag is not enough.
		err = problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s exists, but %s has not recorded it as its own; if this lasts, look at that object's conditions, and if the group is another pool's, %s",
			p.group.Description, p.group.Object, doNotDelete)
	}
	if err != nil {
		p.reading = infra.Reading{Err: err, Started: p.reading.Started}
	}
}

// sharedGroup reports another pool of the cluster whose own infrastructure object names the same group, as a copied
// manifest does. Its provider would undo what the scaler did.
func (p *pass) sharedGroup(ctx context.Context) *problem.Problem {
	own := p.pool.Template.Spec.InfrastructureRef
	// A group that its provider tags takes its object's name, and so cannot be named twice.
	if p.group.ID.Name == "" || p.group.Ownership.TagPrefix != "" && p.group.ID.Name == own.Name {
		return nil
	}
	others, err := pool.List(ctx, p.Client, v1alpha1.PoolKindMachinePool, client.InNamespace(p.name.Namespace), client.UnsafeDisableDeepCopy)
	for _, other := range others {
		if ref := other.Template.Spec.InfrastructureRef; other.ClusterName != p.clusterName || ref.Kind != own.Kind || ref.Name == own.Name {
			continue
		}
		group, err := p.provider.Locate(ctx, p.cluster, other)
		if err == nil && strings.EqualFold(group.ID.Parent, p.group.ID.Parent) && strings.EqualFold(group.ID.Name, p.group.ID.Name) {
			return problem.New(v1alpha1.ReasonForeignGroup,
				"%s is also named by %s of %s, whose size its provider enforces; give each pool a group of its own, and do not delete either as it is, "+
					"since its provider would delete the group", p.group.Description, group.Object, other)
		}
	}
	return problem.From(err, v1alpha1.ReasonReconcileFailed)
}
