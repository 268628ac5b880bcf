package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

var (
	poolWithMachines = all(genericPool, editGroup(func(g *group) { g.HasMachines = true }))
	unsafePool       = editGroup(func(g *group) {
		g.HasMachines, g.Unsafe = false, problem.New(v1alpha1.ReasonUnsupportedPool, "mend the manifest")
	})
	noAccess = editGroup(func(g *group) {
		g.NoAccess = problem.New(v1alpha1.ReasonIdentityNotAllowed, "use the other mode")
	})
)

var _ = DescribeTable("A pool that its provider calls unsafe", play,
	Entry("is refused in ClusterAPI mode", poolWithMachines, unsafePool, refused("UnsupportedPool", "mend the manifest")),
	Entry("stays with its scaler once bound, with a warning",
		poolWithMachines, bound, unsafePool, settle, ready("UnsupportedPool", "mend the manifest"), didNot("Leave"),
		bounds(0, 12), settle, statusShowsBounds(0, 12), deleted, settle, bindingIsGone),
	Entry("is refused a cloud's own autoscaler", aksPool, unsafePool, refused("UnsupportedPool", "mend the manifest")),
	Entry("keeps that autoscaler once bound, with a warning",
		autoscaling, unsafePool, bounds(1, 20), settle, did("autoscaler 1..20"), settle,
		ready("UnsupportedPool", "mend the manifest")),
	Entry("guard 14: does not have it turned off until that is mended", guard,
		autoscaling, unsafePool, deleted, after(time.Minute), after(time.Minute), changedNothing,
		notReady("UnsupportedPool", "mend the manifest"),
		editGroup(func(g *group) { g.Unsafe = nil }), after(time.Minute), after(time.Minute), bindingIsGone),
	Entry("is let go if its autoscaler stays on",
		aksPool, autoscalerIs(&infra.Limits{Min: 2, Max: 9}), settle, providerCounts(7), unsafePool, deleted, settle,
		did("autoscaler 2..9"), bindingIsGone),
)

var _ = DescribeTable("A pool whose cloud the operator cannot sign in to", play,
	Entry("is refused in Cloud mode",
		azurePool, bounds(0, 10), mode(v1alpha1.ModeCloud), noAccess, refused("IdentityNotAllowed", "use the other mode")),
	Entry("is bound in ClusterAPI mode",
		azurePool, bounds(0, 10), mode(v1alpha1.ModeClusterAPI), noAccess, settle, ready("Ready")),
)

var _ = DescribeTable("An unbind that waits for the provider's count", play,
	Entry("says how long that can take",
		autoscaling, editGroup(func(g *group) { g.BuiltIn.Lag = "an hour" }), deleted, nodesCounted(8), settle,
		notReady("WaitingForProvider", "8 nodes but 7 replicas", "can take an hour"),
		nodesCounted(7), replicas(9), settle, notReady("WaitingForProvider", "not yet in spec.replicas", "an hour")),
)
