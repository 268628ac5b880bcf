package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// gkePool is one of 3 in 3 zones that is ready, with its autoscaler off.
var gkePool = all(aksPool, pointedAt("GCPManagedMachinePool", "web"), scaler(v1alpha1.ScalerGKE), replicas(3),
	editGroup(func(g *group) {
		g.Object, g.BuiltIn.Marking = "GCPManagedMachinePool web", infra.OperatorMarks
	}), zonesAre(infra.Zones{Count: 3}), zonesHave(1, 1, 1))

var gkeAutoscaling = all(gkePool, settle, zonesHave(2, 2, 1), bound)

// gkeDefault is what a pool with no scaling has. Equal bounds that were written out are another pointer.
var (
	gkeDefault = &infra.Limits{Max: 1}
	noScaling  = autoscalerIs(gkeDefault)
)

// countedNodes are in nodeZones, as far as those go.
func (w *world) countedNodes() []metav1.PartialObjectMetadata {
	nodes := make([]metav1.PartialObjectMetadata, w.nodeCount)
	for i, zone := range w.nodeZones[:min(len(nodes), len(w.nodeZones))] {
		nodes[i].Labels = map[string]string{corev1.LabelTopologyZone: zone}
	}
	return nodes
}

// nodesIn changes the Nodes, of which the provider has yet to hear.
func nodesIn(counts ...int32) step {
	return func(w *world) {
		w.nodeCount, w.nodeZones = 0, nil
		for zone, count := range counts {
			for range count {
				w.nodeCount, w.nodeZones = w.nodeCount+1, append(w.nodeZones, string(rune('a'+zone)))
			}
		}
	}
}

func zonesHave(counts ...int32) step {
	return all(nodesIn(counts...), func(w *world) { w.group.BuiltIn.Size = w.nodeCount })
}

func zonesAre(zones infra.Zones) step { return editGroup(func(g *group) { g.BuiltIn.Zones = &zones }) }
func busy(is bool) step               { return editGroup(func(g *group) { g.BuiltIn.Busy = is }) }

func handedBackWith(count int32) step {
	return all(deleted, after(2*time.Minute), did("autoscaler off", "-claim -mark"), bindingIsGone, hasReplicas(count))
}

var _ = DescribeTable("GKE's autoscaler", play,
	Entry("gets a mark from the operator, which also copies the count",
		gkePool, settle,
		wrote("binding +finalizer", "pool +claim +mark bounds=1..10", "pool +old setting", "autoscaler 1..10"),
		hasAnnotation(mark, "gke"), ready("Ready"), zonesHave(2, 2, 1), settle, wrote("pool replicas=5"),
		condition("ReplicasSynced", "True", "Synced"), zonesHave(1, 1, 0), settle, wrote("pool replicas=2"),
		after(time.Minute), changedNothing, without(mark), settle, wrote("pool +mark")),
	Entry("guard 14: has no count copied while the provider enforces spec.replicas", guard,
		gkePool, replicas(6), failing("autoscaler 1", errDenied), settle, hasReplicas(6)),
	Entry("has none copied from a pool that does not exist yet",
		gkePool, zonesHave(), editGroup(func(g *group) { g.BuiltIn.Ready = false }), settle, did("autoscaler 1..10"),
		hasReplicas(3), notReady("WaitingForProvider")),
	Entry("guard 14: keeps a maximum that holds the nodes", guard,
		gkeAutoscaling, nodesIn(3, 2, 2), bounds(1, 4), settle, did("count nodes", "autoscaler 1..7")),
	Entry("gets its bounds back while paused, if a sync has left it the default of 0 to 1",
		gkeAutoscaling, objectIsPaused, noScaling, settle, wrote("autoscaler 1..10")),
	Entry("gets them back too if it has grown during the pause",
		gkeAutoscaling, zonesHave(1), settle, objectIsPaused, nodesIn(2, 2, 1), noScaling, settle, wrote("autoscaler 1..10")),
	Entry("guard 14: gets them back wide enough for nodes that the provider has not heard of", guard,
		gkeAutoscaling, nodesIn(3, 2, 2), bounds(1, 4), settle, noScaling, settle, wrote("autoscaler 1..7")),
	Entry("gets them back even while the nodes cannot be counted",
		gkeAutoscaling, failing("count nodes", errDenied), noScaling, settle, wrote("autoscaler 1..10")),
	Entry("guard 14: gets them back while an unbind waits", guard,
		gkeAutoscaling, busy(true), deleted, settle, noScaling, settle, wrote("autoscaler 1..10"),
		busy(false), handedBackWith(6)),
	Entry("guard 14: is handed back wide enough for its nodes, if a sync strips it just then", guard,
		gkePool, noScaling, settle, zonesHave(2, 2, 1), settle, nodesIn(3, 2, 2), noScaling, deleted, after(time.Minute),
		did("autoscaler 1..10", "autoscaler 0..7"), bindingIsGone),
	Entry("is the only scaler for a new binding",
		gkePool, scaler(v1alpha1.ScalerClusterAutoscaler), refused("UnsupportedPool", "create the binding with gke")),
	Entry("leaves a pool that is bound in ClusterAPI mode running, with a warning",
		poolWithMachines, bound, gkePool, scaler(v1alpha1.ScalerClusterAutoscaler), restart, settle, didNot("Leave"),
		ready("UnsupportedPool", "no Machines", "with scaler gke"), bounds(0, 12), settle, statusShowsBounds(0, 12),
		deleted, settle, didNot("autoscaler"), bindingIsGone),
	Entry("is refused a pool whose mark keeps others out",
		gkePool, autoscalerIs(&infra.Limits{Max: 1}), annotated(mark, "false"), refused("ForeignManager")),

	Entry("guard 14: is turned off only after spec.replicas is rounded up, and the claim outlasts that", guard,
		gkeAutoscaling, deleted, after(20*time.Second), wrote("pool replicas=6"), notReady("HandingOver"),
		after(20*time.Second), wrote("autoscaler off"), isMarked, notReady("HandingOver"),
		after(40*time.Second), wrote("pool -claim -mark", "binding -finalizer"), hasReplicas(6)),
	Entry("guard 14: is handed back with the fullest zone's count in each", guard,
		gkeAutoscaling, zonesHave(4, 1, 0), handedBackWith(12), hasAnnotation(maxSize, "12")),
	Entry("is handed back as it is if its zones are even", gkeAutoscaling, zonesHave(2, 2, 2), handedBackWith(6)),
	Entry("is handed back empty", gkeAutoscaling, zonesHave(), handedBackWith(0)),
	Entry("counts Nodes that the provider has not heard of", gkeAutoscaling, nodesIn(3, 2, 1), handedBackWith(9)),
	Entry("counts machines that have yet to join",
		gkeAutoscaling, zonesAre(infra.Zones{Count: 3, Instances: map[string]int32{"a": 3}}), handedBackWith(9)),
	Entry("rounds up a count whose zones are not known", gkeAutoscaling, nodesIn(), handedBackWith(6)),
	Entry("sees more zones than were assumed",
		gkeAutoscaling, zonesAre(infra.Zones{Count: 3, Assumed: true}), zonesHave(2, 1, 1, 1), handedBackWith(8)),
	Entry("guard 14: keeps the nodes that come before GKE learns that it is off", guard,
		gkeAutoscaling, deleted, after(40*time.Second), did("autoscaler off"), busy(true), nodesIn(3, 2, 1),
		restart, after(time.Minute), wrote("pool replicas=9"), notReady("WaitingForProvider", "is changing"),
		busy(false), after(time.Minute), bindingIsGone, hasReplicas(9)),
	Entry("does not take the provider's own resize for such nodes",
		gkeAutoscaling, zonesAre(infra.Zones{Count: 3, Assumed: true}), zonesHave(2), deleted, after(40*time.Second),
		did("autoscaler off"), zonesHave(6), after(time.Minute), bindingIsGone, hasReplicas(6)),
	Entry("stays on while GKE is changing the pool",
		gkeAutoscaling, busy(true), deleted, after(time.Minute), didNot("autoscaler off"),
		notReady("WaitingForProvider", "is changing")),
	Entry("stays on while the nodes cannot be counted",
		gkeAutoscaling, deleted, failing("count nodes", errDenied), after(time.Minute), changedNothing,
		notReady("ClusterUnreachable")),
	Entry("guard 8: stays on while another writer keeps resetting spec.replicas", guard,
		gkeAutoscaling, replicas(3), settle, replicas(3), settle, replicas(3), settle, stalled("CompetingWriter"),
		deleted, after(time.Minute), didNot("autoscaler off"), notReady("CompetingWriter")),
	Entry("guard 14: stays on, wide enough for the nodes, if it had the default of 0 to 1", guard,
		gkePool, noScaling, settle, zonesHave(2, 2, 1), settle, deleted, settle,
		wrote("autoscaler 0..5", "pool -claim -mark", "binding -finalizer"), hasReplicas(5)),
	Entry("leaves a mark that the user had set",
		gkePool, autoscalerIs(&infra.Limits{Max: 9}), annotated(mark, "external"), bound, deleted, settle,
		bindingIsGone, hasAnnotation(mark, "external")),
)
