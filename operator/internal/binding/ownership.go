package binding

import (
	"cmp"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

const doNotDelete = "do not delete this pool as it is, since its provider would delete the group: first pause its " +
	"infrastructure object and remove that object's finalizers, and then create both again under another name"

// checkOwner takes a cloud's reading away unless the group is known to be the pool's, so that nothing acts on it.
func checkOwner(f *Facts, g *Group) {
	if g.Spec == nil {
		return
	}
	if g.foreign = cmp.Or(otherPool(f.Pool, g.Spec), sharedGroup(g)); !g.polled {
		return
	}
	if g.Reading.State != nil && g.foreign == nil {
		g.foreign = otherOwner(f, g)
		// Two Clusters in different namespaces can have one name, so the tag is not enough.
		g.unrecorded = g.Spec.Ownership.TagPrefix != "" && !g.Spec.Created
	}
	why := g.foreign
	if why == nil && g.unrecorded {
		why = problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s exists, but %s has not recorded it as its own; if this lasts, look at that object's conditions, "+
				"and if the group is another pool's, %s", g.Spec.Description, g.Spec.Object, doNotDelete)
	}
	if why != nil {
		g.Reading, g.Nodes = infra.Reading{Err: why, Started: g.Reading.Started}, nil
	}
}

// otherPool reports an infrastructure object whose provider obeys another MachinePool, and so would not see our mark.
func otherPool(target *pool.Pool, group *infra.Group) *problem.Problem {
	if owner := group.Ownership.Pool; owner == "" || owner == target.GetName() {
		return nil
	}
	return problem.New(v1alpha1.ReasonForeignGroup,
		"%s belongs to MachinePool %s, whose size its provider enforces; bind that pool, or point %s at an "+
			"infrastructure object of its own (do not delete it before that, since Cluster API would delete the object "+
			"that it refers to)", group.Object, group.Ownership.Pool, target)
}

// otherOwner reports a group that has the name of the pool's, but is someone else's.
func otherOwner(f *Facts, g *Group) *problem.Problem {
	group, state := g.Spec, g.Reading.State
	if cluster := group.Ownership.OtherCluster(state.Tags); cluster != "" {
		return problem.New(v1alpha1.ReasonForeignGroup, "%s belongs to Cluster %s, by its tag %s%[2]s; %[4]s",
			group.Description, cluster, group.Ownership.TagPrefix, doNotDelete)
	}
	if recorded := group.Ownership.CloudID; recorded != "" && state.CloudID != "" && recorded != state.CloudID {
		return problem.New(v1alpha1.ReasonForeignGroup,
			"%s has recorded %s, but the group of that name is %s; "+
				"check that the operator's identity is in the provider's account", group.Object, recorded, state.CloudID)
	}
	for i := range g.Holders {
		holder := &g.Holders[i]
		if holder.Namespace == f.Binding.Namespace && holder.Status.Pool.Name == f.Pool.GetName() {
			continue
		}
		// Two that were let in at the same moment settle it by age.
		age := holder.CreationTimestamp.Compare(f.Binding.CreationTimestamp.Time)
		older := cmp.Or(age, cmp.Compare(holder.UID, f.Binding.UID)) < 0
		if older || f.Binding.Status.Group != state.CloudID || !f.wasHeld() {
			return problem.New(v1alpha1.ReasonForeignGroup, "%s belongs to MachinePool %s of ScalerBinding %s/%s; %s",
				group.Description, holder.Status.Pool.Name, holder.Namespace, holder.Name, doNotDelete)
		}
	}
	return nil
}

// MayBeShared reports whether another pool could name the same group. One that its provider tags takes its object's
// name, and so cannot be named twice.
func MayBeShared(target *pool.Pool, group *infra.Group) bool {
	return group.ID.Name != "" &&
		(group.Ownership.TagPrefix == "" || group.ID.Name != target.Template.Spec.InfrastructureRef.Name)
}

// sharedGroup reports another pool of the cluster whose own infrastructure object names the same group, as a copied
// manifest does. Its provider would undo what the scaler did.
func sharedGroup(g *Group) *problem.Problem {
	for _, other := range g.Siblings {
		if id := other.Group.ID; strings.EqualFold(id.Parent, g.Spec.ID.Parent) &&
			strings.EqualFold(id.Name, g.Spec.ID.Name) {
			return problem.New(v1alpha1.ReasonForeignGroup,
				"%s is also named by %s of %s, whose size its provider enforces; give each pool a group of its own, "+
					"and do not delete either as it is, since its provider would delete the group",
				g.Spec.Description, other.Group.Object, other.Pool)
		}
	}
	return nil
}
