package binding

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Action is something that the controller does for a decision. Those that have a Record method are not asked for
// again in the same reconcile once it has been called. The reads are in this file, and the writes in writes.go.
type Action interface{ isAction() }

type action struct{}

func (action) isAction() {}

// wait ends a reconcile. Decide never returns it.
var wait Action = action{}

// ReadClaimant asks the API server for the binding that the pool's claim names.
type ReadClaimant struct {
	action
	Name string
}

// Record takes the claimant, or nil if it does not exist.
func (ReadClaimant) Record(f *Facts, claimant *v1alpha1.ScalerBinding, err error) {
	if f.Failure = err; err == nil {
		f.claimantGone = new(claimant == nil || !slices.Contains(f.Pool.References(), claimant.Spec.PoolRef))
	}
}

// ReadCRD asks the API server whether the ScalerBinding CRD is being deleted.
type ReadCRD struct{ action }

// Record takes the answer.
func (ReadCRD) Record(f *Facts, deleted bool, err error) {
	if f.Failure = err; err == nil {
		f.crdDeleted = &deleted
	}
}

// ConfirmClaim asks the API server for the pool.
type ConfirmClaim struct{ action }

// Record takes the pool's resource version.
func (ConfirmClaim) Record(f *Facts, version string, err error) {
	if f.Failure = err; err == nil {
		f.claimRead, f.Timers.claimCurrent = true, version == f.Pool.GetResourceVersion()
	}
}

// ConfirmAutoscaler asks the API server for the provider's object that sets a cloud's own autoscaler.
type ConfirmAutoscaler struct {
	action
	Ref    clusterv1.ContractVersionedObjectReference
	cached string
}

// Record takes the object's resource version.
func (a ConfirmAutoscaler) Record(f *Facts, version string, err error) {
	if f.Failure = err; err == nil {
		f.autoscalerCurrent = new(version == a.cached)
	}
}

// Source is where a group's size and instances come from.
type Source int

const (
	// FromPoller takes the poller's latest read of the cloud.
	FromPoller Source = iota + 1
	// FromMachines takes the pool's own replicas and Machines, so that unbinding needs no cloud.
	FromMachines
	// FromReplicas takes only the pool's own replicas.
	FromReplicas
)

// LocateGroup finds what is behind the pool.
type LocateGroup struct {
	action
	// Ref is the infrastructure object. It is empty if the pool has none that the binding can serve.
	Ref clusterv1.ContractVersionedObjectReference
	// IfExists counts an object that does not exist as none.
	IfExists bool
	Source   Source
}

// Record takes the group.
func (a LocateGroup) Record(f *Facts, group Group) {
	if a.Source == FromPoller && group.Spec != nil && group.Spec.NoAccess != nil {
		group = Group{Ref: group.Ref, Unlocated: group.Spec.NoAccess, Unreachable: group.Unreachable}
	}
	group.located, group.polled = true, a.Source == FromPoller
	if group.Ref.Name == "" {
		group.Unlocated = f.unsupported
	}
	if group.polled && group.Spec != nil {
		observed := observedPool{f.Pool.GetUID(), f.Pool.GetGeneration(), group.Spec.Created}
		if observed != f.Timers.observed {
			f.Timers.observed, f.Timers.poolChanged = observed, f.Now
		}
	}
	checkOwner(f, &group)
	if a.Source == FromMachines {
		if group.Spec != nil && group.Spec.BuiltIn != nil {
			group.Spec.Unsafe = needsBuiltIn(f, group.Spec)
		}
		if refusal := lacksMachines(f.Pool, group.Spec); refusal != nil {
			group.Unlocated, group.Spec = refusal, nil
		}
	}
	f.group = group
}

// ReadFormerGroup reads, from the cloud, a group that the pool has left.
type ReadFormerGroup struct {
	action
	Ref clusterv1.ContractVersionedObjectReference
}

// Record takes the group, which has no Reading if it is gone.
func (a ReadFormerGroup) Record(f *Facts, group Group, err error) {
	if f.formerGroups == nil {
		f.formerGroups = map[clusterv1.ContractVersionedObjectReference]*Group{}
	}
	group.former, group.polled = true, true
	f.formerGroups[a.Ref] = &group
	recordCleanup(f, err)
}

// ListNodes asks the API server for those of a group's nodes that are not on their way out.
type ListNodes struct {
	action
	Group *Group
	// Machines is set where it is the pool's Machines that say so. They must come from the API server too.
	Machines bool
}

// Record takes them in place of the cached ones.
func (a ListNodes) Record(f *Facts, nodes []*corev1.Node, err error) {
	if err == nil {
		a.Group.Nodes, a.Group.nodesListed = nodes, true
	}
	a.Group.recordFailure(f, err)
}

// ReadTerminating asks the cloud which of a group's instances are on their way out.
type ReadTerminating struct {
	action
	Group *Group
}

// Record takes their provider ids, in lower case.
func (a ReadTerminating) Record(f *Facts, ids sets.Set[string], err error) {
	if err == nil {
		a.Group.terminating = ids.Clone()
	}
	a.Group.recordFailure(f, err)
}

// BuildEntry works out what a new node offers, and has the scaler make the pool's entry of that.
type BuildEntry struct {
	action
	Group *Group
	// Inputs lack the machine and the kubelet, which have to be read.
	Inputs    capacity.Inputs
	candidate scalers.Candidate
}

// Candidate returns what the scaler is asked about.
func (a *BuildEntry) Candidate(offered *capacity.Result, view scalers.Workload) scalers.Candidate {
	candidate := a.candidate
	var keys []string
	for _, taint := range offered.StartupTaints {
		keys = append(keys, string(taint.Key))
	}
	candidate.Pool.StartupTaints, candidate.StartupTaints = slices.Compact(keys), offered.StartupTaints
	candidate.Pool.Shape = offered.Digest
	candidate.Capacity, candidate.Workload = &offered.Capacity, view
	return candidate
}

// Record takes as much as could be worked out.
func (a *BuildEntry) Record(f *Facts, entry Entry) {
	entry.authored = a.candidate.Authored
	f.entry = &entry
}

// CountNodes asks the workload cluster how many nodes have some labels.
type CountNodes struct {
	action
	Labels map[string]string
}

func countNodes(f *Facts) Action { return CountNodes{Labels: f.group.Spec.BuiltIn.NodeLabels} }

type nodeCount struct {
	nodes int32
	// byZone leaves out those that name none.
	byZone  map[string]int32
	problem *problem.Problem
}

// Record takes the nodes, or why they could not be listed.
func (CountNodes) Record(f *Facts, nodes []metav1.PartialObjectMetadata, why *problem.Problem) {
	f.nodeCount = &nodeCount{byZone: map[string]int32{}, problem: why}
	for i := range nodes {
		labels := nodes[i].Labels
		if owns := f.group.Spec.BuiltIn.OwnsNode; owns != nil && !owns(labels) {
			continue
		}
		f.nodeCount.nodes++
		if zone := labels[corev1.LabelTopologyZone]; zone != "" {
			f.nodeCount.byZone[zone]++
		}
	}
}
