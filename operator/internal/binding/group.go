package binding

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Group is what is known of the group behind a pool. Outside Cloud mode, the pool is its own group.
type Group struct {
	// Ref is the infrastructure object. It is empty if the pool has none that the binding can serve.
	Ref clusterv1.ContractVersionedObjectReference
	// Spec is nil when Unlocated is set.
	Spec      *infra.Group
	Unlocated *problem.Problem
	// ObjectGone is set, for a binding that is being deleted, if the API server has no infrastructure object.
	ObjectGone bool
	Reading    infra.Reading
	// Progress is that of the pool's Machines, in ClusterAPI mode.
	Progress pool.Progress
	// Nodes are the group's that are not on their way out. There are none while Unreachable is set.
	Nodes       []*corev1.Node
	Unreachable *problem.Problem
	// Connecting is set with Unreachable until the first try at the cluster has ended.
	Connecting bool
	// Siblings are the cluster's other pools that may name the same group, and Holders the bindings that scale it.
	Siblings []Sibling
	Holders  []v1alpha1.ScalerBinding

	located, polled, former bool
	// foreign is set when the group is someone else's, and unrecorded when it may be.
	foreign    *problem.Problem
	unrecorded bool
	// terminating is nil until the cloud has been asked.
	terminating        sets.Set[string]
	uncordoned, tagged bool
	// nodesListed is set once Nodes are from the API server.
	nodesListed bool
	// annotated is set once Nodes have been sent their annotations, and annotateErr if that failed.
	annotated   bool
	annotateErr error
}

// Sibling is another pool of the same kind, with its group.
type Sibling struct {
	Pool  *pool.Pool
	Group *infra.Group
}

// StateOf describes a pool that is its own group. Machines says of each provider id whether it is on its way out.
func StateOf(target *pool.Pool, machines map[string]bool) *infra.State {
	state := &infra.State{
		Name: path.Join(string(target.Kind), target.GetNamespace(), target.GetName()), Size: target.Replicas(),
		Limits: infra.NoLimits, Zones: target.Zones(), Instances: map[string]infra.Instance{},
	}
	for id, going := range machines {
		state.Instances[strings.ToLower(id)] = infra.Instance{Terminating: going}
	}
	return state
}

// Owns reports whether the instance behind a node is the group's. The group must have been read.
func (g *Group) Owns(providerID string) bool {
	_, member := g.Reading.State.Instance(providerID)
	return member || g.Spec != nil && containsFold(g.Spec.Members, providerID)
}

// Leaving reports whether one of the group's nodes is on its way out.
func (g *Group) Leaving(node *corev1.Node) bool {
	instance, _ := g.Reading.State.Instance(node.Spec.ProviderID)
	return instance.Terminating || !node.DeletionTimestamp.IsZero()
}

// Outsider reports whether a node that the group does not own is surely someone else's. It passes over one that may
// have joined the group since it was read, and one whose machine has gone.
func (g *Group) Outsider(node *corev1.Node) bool {
	gone := slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
		return condition.Status == corev1.ConditionUnknown
	})
	return !gone && node.CreationTimestamp.Time.Before(g.Reading.Started)
}

// instancesDifferFrom compares the group's instances with those that the provider has listed.
func (g *Group) instancesDifferFrom(listed []string) (ids []string, differ bool) {
	if state := g.Reading.State; state.Instances != nil {
		ids = slices.Collect(maps.Keys(state.Instances))
		differ = len(ids) != len(listed) || slices.ContainsFunc(listed, func(id string) bool {
			_, member := state.Instance(id)
			return !member
		})
	} else {
		// A read that lists no instances leaves only the nodes to go by.
		for _, node := range g.Nodes {
			ids = append(ids, node.Spec.ProviderID)
			differ = differ || !containsFold(listed, node.Spec.ProviderID)
		}
	}
	if differ {
		slices.Sort(ids)
	}
	return ids, differ
}

// recordFailure ends the reconcile, unless the group is one that the pool has left.
func (g *Group) recordFailure(f *Facts, err error) {
	if g.former {
		recordCleanup(f, err)
	} else {
		f.Failure = err
	}
}

func containsFold(ids []string, wanted string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(id, wanted) })
}

// locateFromPool is the locate step of a pool that is its own group.
func locateFromPool(f *Facts, d *Decision, source Source) Action {
	if f.group.located {
		d.status.Replicas = new(f.Pool.Replicas())
		return nil
	}
	locate := LocateGroup{Source: source}
	if f.unsupported == nil {
		locate.Ref = f.Pool.Template.Spec.InfrastructureRef
	}
	return locate
}

// readSince reports whether the reading started after a moment, and otherwise asks for one that does.
func readSince(f *Facts, d *Decision, moment time.Time) bool {
	if !f.group.polled || f.group.Reading.Started.After(moment) {
		return true
	}
	d.RefreshGroup = true
	return false
}

// sizeUnknown says why the group's size is not known. It is nil when it is known, or when the first read is under way.
func sizeUnknown(f *Facts, d *Decision) *problem.Problem {
	g := &f.group
	switch {
	case g.Unlocated != nil:
		return g.Unlocated
	case g.Reading.Err != nil:
		return problem.From(g.Reading.Err, v1alpha1.ReasonCloudUnavailable)
	case g.Reading.State != nil || g.Reading.Started.IsZero():
		return nil
	case !g.Spec.Created:
		return cmp.Or(unfitReplicas(f), problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s does not exist yet; if this lasts, look at the conditions of %s", g.Spec.Description, g.Spec.Object))
	case !g.Reading.Gone() && !readSince(f, d, d.Timers.poolChanged):
		return nil
	}
	return problem.New(v1alpha1.ReasonCloudUnavailable,
		"the cloud does not list %s in %s, although %s has it; nothing is changed until it does, "+
			"so check that the operator's identity is in the same account",
		g.Spec.Description, g.Spec.Scaled.Region, g.Spec.Object)
}
