package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var (
	// azurePool has no limits of its own.
	azurePool = all(pointedAt("AzureMachinePool", "web"), editGroup(func(g *group) {
		g.Scaled.Cloud, g.Unlimited, g.HasMachines = scalers.Azure, true, true
		g.Limits, g.state.Limits, g.Ownership.TagPrefix = nil, infra.NoLimits, ""
	}))
	// eksPool has a group with another name, whose tags only its provider may write.
	eksPool = all(pointedAt("AWSManagedMachinePool", "web"), editGroup(func(g *group) {
		g.Scaled.ManagedName, g.state.Name, g.Ownership.TagPrefix = "web", "eks-web-1234", ""
		g.Tags.Advice = func(tags []scalers.Tag) string { return "add " + tags[0].Key + " to spec.additionalTags" }
	}))
	notCreated = all(notRecorded, groupIsMissing)
)

func oldPodKnowsPool(w *world) { w.oldPodKnowsPool = true }

var _ = DescribeTable("Binding a cloud group", play,
	Entry("guard 1: the finalizer comes first, then claim and mark in one patch, then capacity, then the release", guard,
		settle, did("Check", "+finalizer", "+claim +mark", "event Normal Marked", "+tags", "Join 0..10"),
		wrote("binding +finalizer", "pool +claim +mark bounds=0..10 capacity", "+tags web"), ready("Ready"),
		condition("Bound", "True", "Bound"), condition("ScalerReady", "True", "Running"),
		condition("ReplicasSynced", "True", "Synced"), condition("CapacityPublished", "True", "Published")),
	Entry("guard 1: a pool is not marked without the finalizer", guard,
		failing("+finalizer", errDenied), refused("ReconcileFailed", "denied")),
	Entry("guard 1: the scaler gets no pool that could not be marked", guard,
		failing("+mark", errDenied), settle, didNot("+tags", "Join"), notReady("ReconcileFailed", "denied")),
	Entry("guard 1: the scaler gets no pool whose tags could not be written", guard,
		failing("+tags", errDenied), settle, didNot("Join"), notReady("CloudUnavailable", "denied"),
		recovers, settle, did("+tags", "Join")),
	Entry("changes nothing, and writes no status, until the release has answered",
		releaseIsSilent, settle, changedNothing, didNot("status"), after(time.Minute), notReady("Pending")),
	Entry("changes nothing for a pool that the release would not take",
		releaseSays("ProfileNotFound", "no profile keyed"), refused("ProfileNotFound", "keyed")),

	Entry("guard 3: marking waits for the provider to finish a resize", guard,
		replicas(5), refused("WaitingForProvider", "5 replicas", "a size of 2"),
		size(5), settle, did("+mark"), hasReplicas(5)),
	Entry("guard 3: a group that is not created is marked without waiting", guard,
		notCreated, settle, did("+claim +mark"), didNot("Join"), notReady("WaitingForProvider", "does not exist yet")),
	Entry("guard 3: replicas outside the group's limits are marked without waiting", guard,
		limits(3, 10), size(3), replicas(1), settle, did("+mark", "replicas=3"), ready("Ready")),
	Entry("guard 3: such a pool is marked even before its cluster can be reached", guard,
		notCreated, limits(3, 10), replicas(1), unreachable,
		settle, did("+finalizer", "+claim +mark bounds=3..10"), notReady("ClusterUnreachable", "prod-kubeconfig")),
	Entry("guard 3: but not when the release refuses it, or before the first read", guard,
		notCreated, once, releaseAnswers, once, changedNothing,
		releaseSays("ScalerConflict", "another region"), releaseAnswers, refused("ScalerConflict")),
	Entry("does not mark any other pool before its cluster can be reached", unreachable, refused("ClusterUnreachable")),
	Entry("marks at once a new pool that an old pod still knows",
		size(6), oldPodKnowsPool, settle, did("+mark", "replicas=6")),
	Entry("lets such a pool grow first", replicas(5), oldPodKnowsPool, refused("WaitingForProvider")),

	Entry("guard 2: a stripped mark goes back before the group is looked at", guard,
		size(6), replicas(6), bound, stripped,
		settle, did("+claim +mark", "event Warning MarkRestored", "locate", "replicas=6"), didNot("Leave"),
		hasAnnotation(offers+"cpu", "4"), sameEntry, ready("Ready")),
	Entry("guard 2: it goes back after a restart, with the cloud and the cluster out of reach", guard,
		bound, restart, stripped, readsFail, unreachable, once, wrote("pool +claim +mark")),
	Entry("guard 2: it goes back before there is a status", guard,
		bound, func(w *world) { w.binding.Status = v1alpha1.ScalerBindingStatus{} }, restart, stripped,
		once, wrote("pool +claim +mark")),
	Entry("guard 6: a mark that someone else set gets a co-owner, and stays at unbind", guard,
		annotated(mark, "by-hand"), settle, did("+claim +co-owner"),
		deleted, after(time.Minute), did("-claim -co-owner"), hasAnnotation(mark, "by-hand")),
	Entry("guard 6: so do bounds that someone else set", guard,
		annotated(minSize, "0"), annotated(maxSize, "10"), settle, did("+co-owner")),

	Entry("costs no write once settled, even across a restart",
		bound, after(time.Minute), changedNothing, didNot("status", "Join", "Keep", "confirm"),
		restart, after(time.Minute), changedNothing, didNot("status", "Leave", "event"), sameEntry),
	Entry("waits for its infrastructure object",
		func(w *world) { delete(w.groups, "web") }, refused("WaitingForProvider", "web is missing")),
)

var _ = DescribeTable("Mirroring a cloud group", play,
	Entry("guard 4: one read from after the pool last changed sets replicas", guard,
		bound, size(4), groupIsRead, once, did("replicas=4", "event Normal Mirrored")),
	Entry("guard 4: a read from before the pool last changed sets nothing", guard,
		bound, size(4), groupIsRead, replicas(5), once, changedNothing, asksForRead,
		size(5), settle, changedNothing),
	Entry("guard 4: a failed read changes nothing, and the pool stays in the scaler", guard,
		bound, readsFail, after(time.Minute), notReady("CloudUnavailable", "denied"), changedNothing, didNot("Leave")),
	Entry("guard 4: only three periodic misses take the pool out of the scaler", guard,
		bound, groupIsMissing, after(2*syncPeriod), notReady("CloudUnavailable", "does not list"), didNot("Leave"),
		changedNothing, settle, did("Leave MachinePool/web"), changedNothing,
		recovers, settle, did("Join"), ready("Ready")),
	Entry("tags a group that is back without its tags",
		bound, groupIsMissing, after(time.Minute), recovers,
		editGroup(func(g *group) { g.state.CloudID, g.Ownership.CloudID = "arn:new", "arn:new"; clear(g.state.Tags) }),
		settle, did("+tags", "Join"), ready("Ready")),
	Entry("puts back annotations that were removed",
		bound, without(offers+"cpu"), without(maxSize), settle, wrote("pool bounds=0..10", "pool capacity")),
	Entry("goes on while the cluster is out of reach",
		bound, unreachable, size(5), settle, wrote("pool replicas=5"), notReady("ClusterUnreachable")),
	Entry("reads the group at once when the scaler has a new target",
		bound, size(5), scalerSays(scalers.PoolHealth{Target: new(int32(5))}), releaseAnswers, once, asksForRead),
	Entry("has the provider list its instances anew when they have changed",
		bound, lacksAnnotation(v1alpha1.InstancesAnnotation), node("new"), settle,
		func(w *world) { Expect(w.pool.GetAnnotations()).To(HaveKey(v1alpha1.InstancesAnnotation)) }),
	Entry("guard 5: max-size never falls below replicas, and both bounds outlive the binding", guard,
		bounds(0, 4), bound, size(6), settle, wrote("pool replicas=6 bounds=0..6"), sameEntry,
		ready("AboveMaximum", "maximum of 4"),
		deleted, after(time.Minute), bindingIsGone, hasAnnotation(minSize, "0"), hasAnnotation(maxSize, "6")),
	Entry("guard 5: a patch that loses a race changes nothing else, and is worked out again", guard,
		bound, size(4), groupIsRead, failing("pool", errConflict), once, didNot("Keep", "Join", "status"),
		func(w *world) { Expect(w.failure).To(MatchError(errConflict)) }, recovers, settle, hasReplicas(4)),
)

var _ = DescribeTable("Unbinding a cloud group", play,
	Entry("guard 13: the scaler stops, the size holds for the handover period, and only then does the mark go", guard,
		bound, deleted, settle, did("Leave MachinePool/web", "-tags"), notReady("HandingOver"),
		after(handoverPeriod-time.Second), changedNothing,
		after(time.Second), wrote("pool -claim -mark capacity", "binding -finalizer"),
		did("event Normal HandedBack: MachinePool web is handed back with 2 replicas")),
	Entry("guard 13: the handover ends with a read from after its end", guard,
		bound, deleted, settle, groupIsRead, clockMoves(handoverPeriod), size(3), once, changedNothing, asksForRead,
		settle, wrote("pool replicas=3"), after(handoverPeriod), bindingIsGone, hasReplicas(3)),
	Entry("guard 13: the handover restarts when the group's size changes", guard,
		bound, deleted, settle, after(20*time.Second), size(3), settle,
		after(20*time.Second), isMarked, after(syncPeriod), did("-mark")),
	Entry("guard 13: the handover restarts when the provider writes an old size back", guard,
		bound, size(9), settle, deleted, settle, after(20*time.Second), replicas(5), settle, wrote("pool replicas=9"),
		after(20*time.Second), isMarked, after(syncPeriod), did("-mark"), hasReplicas(9)),
	Entry("guard 13: the handover restarts after a revert that no reconcile saw", guard,
		bound, deleted, settle, after(20*time.Second), replicas(5), replicas(2), settle,
		after(20*time.Second), isMarked, after(syncPeriod), did("-mark")),
	Entry("guard 13: the handover restarts with the operator", guard,
		bound, deleted, settle, after(20*time.Second), restart, settle,
		after(20*time.Second), isMarked, after(syncPeriod), did("-mark")),
	Entry("guard 2: a pool that is stripped during the handover is marked again", guard,
		bound, size(9), settle, deleted, settle, after(20*time.Second), stripped,
		settle, did("+claim +mark", "locate", "replicas=9"), after(20*time.Second), notReady("HandingOver"),
		after(syncPeriod), bindingIsGone, hasReplicas(9), lacksAnnotation(mark)),
	Entry("guard 9: the result of a Join does not pass for that of the Leave", guard,
		bound, scalingDown, releaseIsSilent, deleted, after(time.Minute), did("Leave"), isMarked,
		didNot("uncordon", "-tags")),
	Entry("keeps the mark and mirrors the size until the scaler has stopped",
		bound, scalingDown, releaseSays("ScalerStopping", "a pod still lists it"), deleted, size(5),
		after(time.Minute), wrote("pool replicas=5"), notReady("ScalerStopping", "stays marked")),
	Entry("keeps the mark while the scaler cannot be stopped",
		bound, releaseSays("ClusterUnreachable", "no route"), deleted, after(time.Minute), changedNothing,
		notReady("ClusterUnreachable", "stays marked", "Orphan")),
	Entry("keeps the mark while the size cannot be read",
		bound, readsFail, deleted, after(10*time.Minute), changedNothing, notReady("CloudUnavailable", "stays marked")),
	Entry("keeps the mark while the cloud disagrees with itself",
		eksPool, bound, editGroup(func(g *group) { g.state.Unsettled = "EKS says 2, and its group 5" }),
		deleted, after(time.Minute), isMarked, notReady("WaitingForProvider", "EKS says 2")),
	Entry("keeps the mark while a topology sets replicas",
		bound, topologySetsReplicas, settle, stalled("TopologySetsReplicas"), didNot("Leave"),
		deleted, after(time.Minute), notReady("TopologySetsReplicas", "stays marked")),
	Entry("guard 16: the claim stays until the tags are gone", guard,
		bound, failing("-tags", errDenied), deleted, after(time.Minute), changedNothing,
		notReady("CloudUnavailable", "stays marked", "denied"), recovers, after(time.Minute), did("-tags", "-claim")),
	Entry("guard 16: the finalizer stays until the claim is gone", guard,
		bound, failing("-claim", errDenied), deleted, after(time.Minute), notReady("ReconcileFailed"),
		recovers, settle, did("-claim", "-finalizer")),
	Entry("does not mark the pool again when only the finalizer is left",
		bound, failing("-finalizer", errConflict), deleted, after(time.Minute), did("-mark"), didNot("+mark"),
		recovers, once, wrote("binding -finalizer")),
	Entry("leaves the mark on a pool whose group is gone",
		bound, groupIsMissing, deleted, after(time.Minute), bindingIsGone, isMarked, did("event Warning LeftMarked")),
	Entry("unmarks a pool whose group was never created",
		notCreated, settle, deleted, after(time.Minute), did("-claim -mark"), bindingIsGone),
	Entry("leaves someone else's mark, and the size, as they are",
		bound, annotated(mark, "false"), size(5), deleted, settle, bindingIsGone, hasAnnotation(mark, "false"),
		hasReplicas(2)),
)
