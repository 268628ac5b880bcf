package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// aksPool is one of 2 that is ready, with its autoscaler off.
var aksPool = all(pointedAt("AzureManagedMachinePool", "web"), scaler(v1alpha1.ScalerAKS), bounds(1, 10),
	nodesCounted(2),
	editGroup(func(g *group) { g.Group = agentPool("web") }))

func agentPool(name string) infra.Group {
	return infra.Group{
		ID: infra.ID{Name: name}, Object: "AzureManagedMachinePool " + name, Description: "agent pool " + name,
		Unlimited: true,
		BuiltIn: &infra.BuiltIn{
			Ready: true, Size: 2,
			Refuses: func(bounds infra.Limits) *problem.Problem {
				if bounds.Min > 0 {
					return nil
				}
				return problem.New(v1alpha1.ReasonBoundsOutOfRange, "it is a system pool")
			},
			Set: func(bounds *infra.Limits) contract.Patch {
				return contract.Patch{Ref: refTo("AzureManagedMachinePool", name), Edits: []contract.Edit{{Value: bounds}}}
			},
		},
	}
}

func nodesCounted(count int32) step { return func(w *world) { w.nodeCount = count } }

func autoscalerIs(bounds *infra.Limits) step {
	return editGroup(func(g *group) { g.BuiltIn.Bounds = bounds })
}

// providerCounts is the provider's sync of a pool whose autoscaler is on.
func providerCounts(count int32) step {
	return all(annotated(mark, "aks"), replicas(count), nodesCounted(count),
		editGroup(func(g *group) { g.BuiltIn.Size = count }))
}

var autoscaling = all(aksPool, settle, providerCounts(7), bound)

var _ = DescribeTable("A cloud's own autoscaler", play,
	Entry("guard 14: has its old setting saved before it is turned on", guard,
		aksPool, settle, wrote("binding +finalizer", "pool +claim bounds=1..10", "pool +old setting", "autoscaler 1..10"),
		didNot("Check", "Join", "Keep", "Leave"), notReady("WaitingForProvider", "not confirmed"),
		providerCounts(2), settle, changedNothing, ready("Ready"), statusShowsBounds(1, 10),
		condition("CapacityPublished", "True", "NotNeeded")),
	Entry("guard 14: is not touched while its old setting cannot be saved", guard,
		aksPool, failing("+old setting", errDenied), settle, didNot("autoscaler 1"), notReady("ReconcileFailed")),
	Entry("guard 14: keeps a maximum that holds the pool's size", guard,
		autoscaling, nodesCounted(5), bounds(1, 4), settle, did("autoscaler 1..7"), ready("AboveMaximum"),
		statusShowsBounds(1, 7)),
	Entry("guard 14: has its maximum lowered only after the nodes are counted", guard,
		autoscaling, nodesCounted(8), bounds(1, 5), settle, did("count nodes", "autoscaler 1..8"), didNot("autoscaler 1..7")),
	Entry("guard 14: keeps its maximum while they cannot be", guard,
		autoscaling, failing("count nodes", errDenied), bounds(1, 8), settle, didNot("autoscaler 1"),
		notReady("ClusterUnreachable")),
	Entry("has its maximum raised with no count",
		autoscaling, bounds(1, 20), settle, did("autoscaler 1..20"), didNot("count nodes")),

	Entry("is the only scaler for its kind",
		aksPool, scaler(v1alpha1.ScalerClusterAutoscaler), refused("UnsupportedPool", "with aks")),
	Entry("is refused bounds that the cloud would refuse",
		aksPool, bounds(0, 10), refused("BoundsOutOfRange", "system pool")),
	Entry("is refused where its provider says that it cannot be kept on",
		aksPool, editGroup(func(g *group) {
			g.BuiltIn.Refuses = func(infra.Limits) *problem.Problem {
				return problem.New("UnsupportedPool",
					"use the ClusterClass")
			}
		}), refused("UnsupportedPool", "ClusterClass")),
	Entry("keeps its setting when the bounds become such", autoscaling, bounds(0, 10), refused("BoundsOutOfRange")),
	Entry("names a window that the cloud would refuse, before it opens",
		autoscaling, window(0), settle, stalled("BoundsOutOfRange", "in schedule office")),
	Entry("waits for a new pool that has fewer replicas than the minimum",
		aksPool, editGroup(func(g *group) { g.BuiltIn.Ready = false }), replicas(3), bounds(4, 10),
		refused("WaitingForProvider", "fewer replicas than minReplicas")),
	Entry("is refused a pool that was marked by hand", aksPool, annotated(mark, "x"), refused("ForeignManager", "is off")),
	Entry("guard 8: is turned on only once a period when something keeps turning it off", guard,
		autoscaling, autoscalerIs(nil), settle, autoscalerIs(nil), settle, autoscalerIs(nil), settle, changedNothing,
		condition("ReplicasSynced", "False", "CompetingWriter", "the autoscaling in"), after(syncPeriod),
		wrote("autoscaler 1..10")),
	Entry("is left alone while suspended", autoscaling, suspended, bounds(1, 20), refused("Suspended")),

	Entry("guard 14: is turned off only once nodes, count and replicas have agreed for the handover period", guard,
		autoscaling, deleted, nodesCounted(8), after(time.Minute), changedNothing,
		notReady("WaitingForProvider", "8 nodes but 7 replicas"),
		providerCounts(8), replicas(9), after(time.Minute), changedNothing,
		notReady("WaitingForProvider", "count is not yet in spec.replicas"),
		replicas(8), after(20*time.Second), changedNothing, notReady("HandingOver"),
		after(20*time.Second), wrote("autoscaler off", "pool -claim", "binding -finalizer"), didNot("Leave")),
	Entry("stays on while the nodes cannot be counted",
		autoscaling, deleted, failing("count nodes", errDenied), after(time.Minute), changedNothing,
		notReady("ClusterUnreachable")),
	Entry("keeps the claim while its object cannot be read",
		autoscaling, deleted, failing("locate", errDenied), refused("WaitingForProvider", "stays bound")),
	Entry("stays on while a topology sets replicas",
		autoscaling, deleted, topologySetsReplicas, after(time.Minute), changedNothing, notReady("TopologySetsReplicas")),
	Entry("is turned off for an empty pool that never became ready",
		autoscaling, providerCounts(0), editGroup(func(g *group) { g.BuiltIn.Ready = false }), deleted,
		after(time.Minute), did("autoscaler off"), bindingIsGone),
	Entry("guard 14: gets its earlier bounds back, widened to hold the nodes", guard,
		aksPool, autoscalerIs(&infra.Limits{Min: 2, Max: 3}), settle, providerCounts(7), restart, nodesCounted(8), deleted,
		settle, did("count nodes", "autoscaler 2..8", "-claim"), bindingIsGone),
	Entry("stays on for an orphan",
		autoscaling, orphaned, once, wrote("pool -claim", "binding -finalizer"),
		lacksAnnotation(v1alpha1.OrphanedAnnotation)),
)
