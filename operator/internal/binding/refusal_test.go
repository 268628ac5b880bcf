package binding_test

import (
	"cmp"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

var genericPool = all(pointedAt("ExampleMachinePool", "web"), bounds(0, 10),
	editGroup(func(g *group) { g.Group = infra.Group{Object: "ExampleMachinePool web"} }))

var _ = DescribeTable("A pool that cannot be served gets a clear answer, and no change", play,
	Entry("with no Machines",
		genericPool, refused("UnsupportedPool", "ExampleMachinePool", "could grow but never shrink")),
	Entry("under escalator, with no cloud group",
		genericPool, scaler(v1alpha1.ScalerEscalator), refused("UnsupportedPool", "cluster-autoscaler (mode ClusterAPI)")),
	Entry("under aks, on AWS", scaler(v1alpha1.ScalerAKS), refused("UnsupportedPool", "escalator or spot")),
	Entry("under spot, on Azure", azurePool, scaler(v1alpha1.ScalerSpot),
		refused("UnsupportedPool", "(mode Cloud) or cluster-autoscaler (mode ClusterAPI)")),
	Entry("in ClusterAPI mode, on AWS", mode(v1alpha1.ModeClusterAPI), refused("UnsupportedPool", "mode Cloud")),
	Entry("with the default limits",
		limits(1, 1), editGroup(func(g *group) { g.DefaultLimits = true }), refused("BoundsRequired", "spec.maxSize")),
	Entry("with no limits and no bounds", azurePool, refused("BoundsRequired", "spec.minReplicas")),
	Entry("with the mark false", annotated(mark, "false"), refused("ForeignManager", `"false"`)),
	Entry("with its provider's mark", annotated(mark, "rosa"), refused("ForeignManager", "rosa")),
	Entry("with replicas in its topology", topologySetsReplicas, refused("TopologySetsReplicas")),
)

var _ = DescribeTable("A bound pool that has to be refused", play,
	Entry("leaves the scaler and has its nodes uncordoned",
		bound, scalingDown, annotated(mark, "false"), settle, did("Leave", "uncordon draining"), stalled("ForeignManager"),
		hasAnnotation(mark, "false"), once, didNot("locate"), without(mark), settle, ready("Ready")),
	Entry("has them uncordoned even by a restored binding with no finalizer",
		bound, scalingDown, annotated(mark, "false"), createdAgain, restart, settle, did("Leave", "uncordon draining")),
	Entry("keeps its mode when it turns to a kind that has another, and is handed back from its former group",
		bound, scalingDown, size(4), pointedAt("ExampleMachinePool", "other"),
		settle, did("Leave", "uncordon draining"), stalled("UnsupportedPool", "bound in mode Cloud"),
		func(w *world) { Expect(w.binding.Status.Mode).To(Equal(v1alpha1.ModeCloud)) },
		deleted, after(time.Minute), did("replicas=4", "-tags web", "-mark"), bindingIsGone),
	Entry("keeps the mode of a claim that did not record one",
		bound, claimedBy("web"), pointedAt("ExampleMachinePool", "other"), settle, stalled("UnsupportedPool", "mode Cloud")),
	Entry("keeps its bounds at unbind if nothing says which mode it was bound in",
		nodeLabel("web", true), bounds(0, 50), settle, claimedBy("web"), annotated(mark, "false"),
		pointedAt("ExampleMachinePool", "other"), deleted, settle, bindingIsGone, hasAnnotation(maxSize, "10")),
	Entry("is unmarked at once if that group's object is gone",
		bound, pointedAt("ExampleMachinePool", "other"), func(w *world) { delete(w.groups, "web") }, deleted,
		settle, did("-mark"), bindingIsGone),
)

// validated checks what Validate says of the pool, which is nothing for an empty reason.
func validated(mode v1alpha1.Mode, reason string) step {
	return func(w *world) {
		refusal := binding.Validate(w.cluster, w.pool, w.group.describe(), mode, &w.binding.Spec)
		Expect(cmp.Or(refusal, &problem.Problem{}).Reason).To(Equal(reason))
	}
}

var _ = DescribeTable("A pool that has no binding yet is judged as a binding would judge it", play,
	Entry("in Cloud mode",
		validated(v1alpha1.ModeCloud, ""), ownedByAnotherPool, validated(v1alpha1.ModeCloud, "ForeignGroup"),
		annotated(mark, "false"), validated(v1alpha1.ModeCloud, "ForeignManager")),
	Entry("in ClusterAPI mode",
		azurePool, validated(v1alpha1.ModeClusterAPI, "BoundsRequired"),
		genericPool, validated(v1alpha1.ModeClusterAPI, "UnsupportedPool")),
	Entry("under a cloud's own autoscaler", aksPool, validated("", ""), bounds(0, 10), validated("", "BoundsOutOfRange")),
)
