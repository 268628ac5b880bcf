package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// nodegroup is one of 2, with limits of 0 and 10.
var nodegroup = all(eksPool, editGroup(func(g *group) {
	g.SizeMustFit, g.Object = true, "AWSManagedMachinePool web"
	g.MinField, g.MaxField = "scaling.minSize", "scaling.maxSize"
}))

// scaling sets the limits in the provider's object alone.
func scaling(minimum, maximum int32) step {
	return editGroup(func(g *group) { g.Limits = &infra.Limits{Min: minimum, Max: maximum} })
}

var underEscalator = nodeLabel("web", false)

var _ = DescribeTable("Limits that the cloud takes only with a size that fits", play,
	Entry("go to the scaler, which grows the pool to a new minimum",
		nodegroup, bound, scaling(3, 20), settle, did("Join 3..10"), ready("BelowMinimum", "refuses every update"),
		size(3), settle, ready("Ready"), limits(3, 20), settle, did("Join 3..20")),
	Entry("go to the scaler, and a maximum under the size removes no node",
		nodegroup, size(6), replicas(6), bound, scaling(0, 4), settle, did("Join 0..4"), hasReplicas(6),
		hasAnnotation(maxSize, "6"), ready("AboveMaximum", "refuses every update of AWSManagedMachinePool web"),
		deleted, after(time.Minute), bindingIsGone, hasReplicas(6), hasAnnotation(maxSize, "6")),
	Entry("do not resize a pool that is handed back under its new minimum",
		nodegroup, bound, scaling(3, 10), deleted, after(time.Minute), bindingIsGone, hasReplicas(2)),
	Entry("never raise the binding's own maximum",
		nodegroup, bounds(0, 2), bound, scaling(3, 10), settle, did("Join 2..2"),
		stalled("BoundsOutOfRange", "raise maxReplicas to 3")),
	Entry("are named to a binding that asks for more",
		nodegroup, bounds(0, 8), bound, scaling(0, 5), settle, did("Join 0..5"),
		stalled("BoundsOutOfRange", "allows at most 5", "raise spec.scaling.maxSize")),
	Entry("take two steps when they are above the cloud's",
		nodegroup, bound, scaling(12, 20), settle, did("Join 10..10"),
		stalled("BoundsOutOfRange", "first set spec.scaling.minSize to 10")),
	Entry("take two steps when they are under the cloud's",
		nodegroup, limits(3, 10), size(5), replicas(5), bound, scaling(0, 2), settle, did("Join 3..3"),
		stalled("BoundsOutOfRange", "first set spec.scaling.maxSize to 3")),
	Entry("cannot have a maximum of 0",
		nodegroup, bound, scaling(0, 0), settle, did("Join 0..1"), stalled("BoundsOutOfRange", "at least 1")),
	Entry("cannot go to escalator, which keeps scaling",
		nodegroup, underEscalator, bound, scaling(3, 10), settle, didNot("Leave"), sameEntry, statusShowsBounds(0, 10),
		stalled("BoundsOutOfRange", "first set spec.scaling.minSize to 2"),
		size(3), settle, ready("Ready")),
	Entry("are not blamed for the size that an update adds",
		nodegroup, underEscalator, bound, size(12),
		editGroup(func(g *group) { g.state.Limits.Max, g.state.Updating = 12, true }), settle, ready("Ready")),
	Entry("cannot go to Spot",
		nodegroup, underSpot, bound, scaling(0, 1), settle, didNot("Leave"), statusShowsBounds(0, 50),
		stalled("BoundsOutOfRange", "first set spec.scaling.maxSize to 2")),
	Entry("keep a new binding from a pool that its scaler could not bring within them",
		nodegroup, underEscalator, scaling(3, 10), refused("BoundsOutOfRange", "set spec.replicas to 3"),
		replicas(3), size(3), limits(3, 10), settle, ready("Ready")),
	Entry("let a new binding have a pool that its scaler can",
		nodegroup, scaling(3, 10), settle, did("+mark", "Join 3..10")),
	Entry("name the replicas with which the group cannot be created",
		nodegroup, notCreated, scaling(3, 10), settle, stalled("BoundsOutOfRange", "set spec.replicas to 3"),
		replicas(3), settle, notReady("WaitingForProvider")),
	Entry("keep the scaler as it is while an update raises the group's maximum",
		nodegroup, bound, editGroup(func(g *group) { g.state.Limits.Max = 16 }), settle, changedNothing, didNot("Join"),
		ready("Ready")),
	Entry("are not those of a group whose provider enforces its limits",
		bound, scaling(3, 5), settle, changedNothing, sameEntry),
)
