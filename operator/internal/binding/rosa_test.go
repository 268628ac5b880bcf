package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// rosaPool is one of 2 that is ready, with its autoscaler off.
var rosaPool = all(aksPool, pointedAt("ROSAMachinePool", "web"), scaler(v1alpha1.ScalerROSA),
	editGroup(func(g *group) {
		g.Object, g.BuiltIn.Marking, g.BuiltIn.BoundsAlone = "ROSAMachinePool web", infra.ProviderOnlyMarks, true
	}))

func capaCounts(count int32) step { return all(providerCounts(count), annotated(mark, "rosa")) }

var (
	rosaAutoscaling = all(rosaPool, settle, capaCounts(7), bound)
	rosaSwitchedOff = all(rosaAutoscaling, deleted, after(40*time.Second), wrote("autoscaler off"))
)

var _ = DescribeTable("ROSA's autoscaler", play,
	Entry("is Ready once the provider has marked the pool",
		rosaPool, settle, wrote("binding +finalizer", "pool +claim bounds=1..10", "pool +old setting", "autoscaler 1..10"),
		notReady("WaitingForProvider"), capaCounts(2), settle, changedNothing, ready("Ready")),
	Entry("is turned on for an empty pool, which the provider never calls ready",
		rosaPool, replicas(0), editGroup(func(g *group) { g.BuiltIn.Ready = false }), settle, did("autoscaler 1..10")),
	Entry("takes a pool with the mark that the provider has left behind", rosaPool, annotated(mark, "rosa"), bound),
	Entry("is refused one with another mark", rosaPool, annotated(mark, "x"), refused("ForeignManager", "is off")),
	Entry("is the only scaler for its kind",
		rosaPool, scaler(v1alpha1.ScalerClusterAutoscaler), refused("UnsupportedPool", "create the binding with rosa")),
	Entry("guard 14: keeps a maximum that holds the nodes", guard,
		rosaAutoscaling, nodesCounted(8), bounds(1, 5), settle, did("count nodes", "autoscaler 1..8")),
	Entry("counts only the nodes that its provider owns",
		rosaAutoscaling, nodesCounted(9), editGroup(func(g *group) {
			g.BuiltIn.OwnsNode = func(labels map[string]string) bool { return len(labels) == 0 }
		}), func(w *world) { w.nodeZones = []string{"a"} }, bounds(1, 5), settle, did("autoscaler 1..8")),

	Entry("guard 14: is turned off first, and the mark comes off a handover period later", guard,
		rosaSwitchedOff, isMarked, notReady("HandingOver"), restart, after(20*time.Second), changedNothing,
		after(20*time.Second), wrote("pool -claim -mark", "binding -finalizer"), hasReplicas(7)),
	Entry("guard 14: stays on during a resize, since the provider copies only the current count", guard,
		rosaAutoscaling, busy(true), deleted, after(time.Minute), changedNothing,
		notReady("WaitingForProvider", "is changing")),
	Entry("guard 14: keeps the mark while the provider's count is under the nodes", guard,
		rosaSwitchedOff, capaCounts(6), nodesCounted(7), after(time.Minute), changedNothing,
		notReady("WaitingForProvider", "7 nodes but 6 replicas"),
		capaCounts(7), after(time.Minute), bindingIsGone, lacksAnnotation(mark)),
	Entry("keeps the mark while the provider is paused",
		rosaSwitchedOff, objectIsPaused, after(time.Minute), changedNothing, notReady("Paused")),
	Entry("is handed back empty, although the provider then never calls it settled",
		rosaAutoscaling, capaCounts(0), busy(true), handedBackWith(0)),
	Entry("keeps the mark if it was on before",
		rosaPool, autoscalerIs(&infra.Limits{Min: 2, Max: 3}), capaCounts(2), bound, capaCounts(7), deleted, settle,
		did("autoscaler 2..7"), bindingIsGone, hasAnnotation(mark, "rosa")),
	Entry("keeps the mark for an orphan", rosaAutoscaling, orphaned, once, bindingIsGone, hasAnnotation(mark, "rosa")),
)
