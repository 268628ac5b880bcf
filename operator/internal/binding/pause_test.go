package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

var poolIsPaused = annotated(clusterv1.PausedAnnotation, "")

func objectIsPaused(w *world)  { w.group.Paused = true }
func objectIsResumed(w *world) { w.group.Paused = false }

func saysNothingOf(text string) step {
	return func(w *world) {
		Expect(w.binding.Status.Conditions).NotTo(ContainElement(HaveField("Message", ContainSubstring(text))))
	}
}

var _ = DescribeTable("A paused pool or infrastructure object", play,
	Entry("is named, and nothing else changes",
		bound, poolIsPaused, settle, notReady("Paused", "MachinePool web", "freeze"), changedNothing, sameEntry,
		condition("Bound", "True", "Bound"), after(time.Minute), didNot("status"),
		without(clusterv1.PausedAnnotation), settle, ready("Ready"),
		objectIsPaused, settle, notReady("Paused", "AWSMachinePool web"), objectIsResumed, settle, ready("Ready")),
	Entry("is named in place of a scaler's complaint that it sees no pool",
		pointedAt("ExampleMachinePool", "web"), editGroup(func(g *group) { g.HasMachines = true }), bounds(0, 5), bound,
		poolIsPaused, releaseSays("PoolNotSeen", "check its credentials"), settle, notReady("Paused")),
	Entry("is named in place of a wait for its provider",
		objectIsPaused, replicas(5), refused("Paused", "AWSMachinePool web", "a resize to finish")),
	Entry("hides no other fault",
		bound, poolIsPaused, releaseSays("ScalerStale", "no loop"), settle, notReady("ScalerStale"),
		recovers, readsFail, settle, notReady("CloudUnavailable")),
	Entry("does not explain a cloud group that the scaler cannot see",
		bound, poolIsPaused, releaseSays("PoolNotSeen", "check its credentials"), settle,
		notReady("PoolNotSeen", "check its credentials")),
	Entry("leaves ScalerReady's reason to a backoff, which an alert goes by",
		bound, objectIsPaused, notice("BackingOff", "no capacity"), settle, notReady("Paused", "freeze"),
		condition("ScalerReady", "True", "BackingOff"), after(time.Minute), didNot("status"),
		objectIsResumed, settle, ready("BackingOff")),
	Entry("gets no advice to freeze under Spot, which cannot be frozen",
		underSpot, bound, poolIsPaused, settle, notReady("Paused"), saysNothingOf("freeze")),
	Entry("gets none under a cloud's own autoscaler either",
		autoscaling, poolIsPaused, settle, notReady("Paused"), saysNothingOf("freeze")),
	Entry("can be frozen", bound, poolIsPaused, objectIsPaused, frozen, settle, did("Leave"), notReady("Frozen")),
	Entry("can be given a lower maximum", bound, poolIsPaused, objectIsPaused, bounds(0, 3), settle, did("Join 0..3")),
	Entry("gets a stripped mark back, and its size mirrored",
		bound, poolIsPaused, objectIsPaused, without(mark), size(5), settle, did("+mark", "replicas=5")),
	Entry("is handed back with its real size",
		bound, poolIsPaused, objectIsPaused, size(5), deleted, after(time.Minute), bindingIsGone, hasReplicas(5),
		lacksAnnotation(mark)),
	Entry("holds back a maximum that the cloud would learn of only after it has grown",
		aksPool, settle, providerCounts(2), bound, objectIsPaused, bounds(1, 3), settle, didNot("autoscaler 1..3"),
		notReady("Paused", "unpause"), objectIsResumed, settle, did("autoscaler 1..3")),
	Entry("gets a stripped autoscaler back, or its provider would resume by enforcing an old count",
		autoscaling, objectIsPaused, autoscalerIs(nil), settle, did("autoscaler 1..10"), notReady("Paused"),
		bounds(1, 8), settle, didNot("autoscaler 1..8")),
	Entry("holds back turning the cloud's autoscaler off",
		aksPool, settle, providerCounts(2), bound, objectIsPaused, deleted, after(time.Minute), didNot("autoscaler off"),
		notReady("Paused", "Orphan"), objectIsResumed, after(time.Minute), did("autoscaler off"), bindingIsGone),
	Entry("holds back the earlier bounds of the cloud's autoscaler",
		aksPool, autoscalerIs(&infra.Limits{Min: 1, Max: 4}), providerCounts(2), bound, objectIsPaused, deleted,
		after(time.Minute), didNot("autoscaler 1..4"), notReady("Paused")),
)
