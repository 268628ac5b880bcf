package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

const cpuTag = template + "resources/cpu"

var (
	underExternal = scaler(v1alpha1.ScalerExternal)
	noBounds      = spec(func(s *bindingSpec) { s.MinReplicas, s.MaxReplicas = nil, nil })
	externalAPI   = all(machineDeployment, underExternal, noBounds)

	oldScalerRuns = releaseSays("ForeignScaler", "Deployment kube-system/theirs runs a scaler")
	migrated      = scaler(v1alpha1.ScalerClusterAutoscaler)
	// migrating has been changed to cluster-autoscaler while the old scaler still runs.
	migrating = all(underExternal, bound, oldScalerRuns, migrated, settle, stalled("ForeignScaler", "theirs"))
	// publishedStill checks all that a migration must not let lapse, but for the claim.
	publishedStill = all(isMarked, hasTag(cpuTag, "4"), hasAnnotation(offers+"cpu", "4"))
)

func annotatedBy(manager, key, value string) step {
	return func(w *world) {
		edited := copyOf(w.pool)
		edited.GetAnnotations()[key] = value
		w.savePool(edited, manager)
	}
}

// ownedBounds have a maximum of 5.
func ownedBounds(manager, minimum string) step {
	return all(annotatedBy(manager, minSize, minimum), annotatedBy(manager, maxSize, "5"))
}

// restored gives every annotation another field manager.
func restored(w *world) {
	for key := range w.annotationWriters {
		w.annotationWriters[key] = "velero"
	}
	editPool(func(*pool.Pool) {})(w)
}

func statusLost(w *world) { w.binding.Status = v1alpha1.ScalerBindingStatus{} }

var _ = DescribeTable("An external scaler in Cloud mode", play,
	Entry("gets the mark, the mirror and the tags, with no release",
		underExternal, oldScalerRuns, bound, didNot("Check", "Join", "Keep"),
		wrote("binding +finalizer", "pool +claim +mark bounds=0..10", "pool capacity", "+tags web"), publishedStill,
		hasAnnotation(mark, "external"), condition("ScalerReady", "True", "NotNeeded"), ready("Ready", "does not check"),
		size(5), settle, hasReplicas(5), restart, settle, changedNothing, didNot("status")),
	Entry("keeps the nodes that it added before the pool was marked", underExternal, size(6), bound, hasReplicas(6)),
	Entry("guard 3: waits for the provider to finish growing the group", guard,
		underExternal, replicas(5), refused("WaitingForProvider"), size(5), bound),
	Entry("needs no workload cluster, to bind or to unbind",
		underExternal, unreachable, bound, deleted, settle, bindingIsGone),
	Entry("needs no bounds for a group that has no limits",
		azurePool, underExternal, bound, isMarked, lacksAnnotation(maxSize),
		func(w *world) { Expect(w.binding.Status.MaxReplicas).To(BeNil()) }),
	Entry("is told that a schedule does nothing",
		underExternal, bounds(0, 10), window(5), settle, ready("OptionIgnored", "schedules")),
	Entry("guard 2: has a stripped mark put back first", guard,
		underExternal, bound, stripped, settle, did("+claim +mark", "locate"), hasReplicas(2)),
	Entry("is not told to freeze a pool that is paused",
		underExternal, bound, poolIsPaused, settle, notReady("Paused", "its external scaler")),
	Entry("is refused a pool that its cloud scales", aksPool, underExternal, refused("UnsupportedPool", "with aks")),
	Entry("is refused a pool whose topology sets replicas",
		underExternal, topologySetsReplicas, refused("TopologySetsReplicas")),
	Entry("keeps its taints when the pool has to be refused",
		underExternal, bound, scalingDown, annotated(mark, "false"), refused("ForeignManager")),
	Entry("has the tags taken off a group that the pool has left",
		underExternal, bound, scalingDown, pointedAt("AWSMachinePool", "other"),
		settle, did("+tags other", "-tags web"), didNot("uncordon")),
	Entry("guard 18: keeps the mark and its taints at unbind", guard,
		underExternal, bound, scalingDown, size(4), deleted, settle, bindingIsGone, isMarked, hasReplicas(4),
		did("event Normal LeftMarked"), didNot("uncordon"), lacksTag(cpuTag), lacksAnnotation(offers+"cpu"),
		lacksAnnotation(v1alpha1.ClaimAnnotation)),
	Entry("keeps the mark of a group that was never created",
		underExternal, notCreated, settle, isMarked, deleted, after(time.Minute), bindingIsGone, isMarked),
	Entry("waits at unbind until the tags can be removed",
		underExternal, bound, readsFail, groupIsRead, deleted, settle, notReady("CloudUnavailable"),
		recovers, settle, bindingIsGone, lacksTag(cpuTag)),
	Entry("keeps everything when orphaned, and no release is asked to let go",
		underExternal, bound, orphaned, settle, bindingIsGone, publishedStill, lacksAnnotation(v1alpha1.OrphanedAnnotation)),
	Entry("keeps the mark through a later binding of another scaler",
		underExternal, bound, deleted, settle, createdAgain, migrated, bound, deleted, after(time.Minute), bindingIsGone,
		isMarked),
	Entry("follows an orphaned binding with no gap, whose scaler must still let go",
		bound, orphaned, once, createdAgain, underExternal, bound, didNot("-mark", "-tags"), publishedStill,
		hasAnnotation(v1alpha1.OrphanedAnnotation, "cluster-autoscaler")),
)

var _ = DescribeTable("An external scaler in ClusterAPI mode", play,
	Entry("gets only capacity from a binding with no bounds",
		externalAPI, bound, wrote("binding +finalizer", "pool +claim capacity"),
		condition("ScalerReady", "True", "NotNeeded", "no min-size"), restart, settle, changedNothing, didNot("status"),
		deleted, settle, wrote("pool -claim capacity", "binding -finalizer")),
	Entry("gets the binding's bounds, and no hold during a rollout",
		externalAPI, bounds(0, 7), rollingOut("True"), bound, hasAnnotation(minSize, "0"), statusShowsBounds(0, 7),
		restored, bounds(1, 9), bound, hasAnnotation(maxSize, "9")),
	Entry("needs both bounds or neither",
		externalAPI, spec(func(s *bindingSpec) { s.MaxReplicas = new(int32(5)) }), refused("BoundsRequired")),
	Entry("shows the pool's own bounds, and never changes them",
		externalAPI, ownedBounds("kubectl-annotate", "3"), bound, statusShowsBounds(3, 5),
		deleted, settle, bindingIsGone, hasAnnotation(minSize, "3")),
	Entry("replaces what was written by hand, and gives the capacity back",
		externalAPI, bounds(0, 7), ownedBounds("kubectl-annotate", "1"),
		annotatedBy("kubectl-edit", offers+"labels", "team=a"), bound, hasAnnotation(maxSize, "7"),
		condition("CapacityPublished", "True", "Published"), deleted, settle, hasAnnotation(offers+"labels", "team=a")),
	Entry("leaves a topology its annotations, and adds the rest",
		externalAPI, gpuMachines, bounds(0, 7), ownedBounds("capi-topology", "3"),
		annotatedBy("capi-topology", offers+"labels", "team=a"), annotatedBy("capi-topology", offers+"cpu", "8"),
		settle, ready("OptionIgnored", "capi-topology"), didNot("bounds=", "co-owner"), statusShowsBounds(3, 5),
		hasAnnotation(offers+"labels", "team=a"), hasAnnotation(offers+"gpu-count", "1"),
		condition("CapacityPublished", "True", "PartlyPublished", `by: `+offers+`labels (field manager "capi-topology");`),
		deleted, settle, didNot("bounds="), hasAnnotation(offers+"cpu", "8"), lacksAnnotation(offers+"gpu-count")),
	Entry("gives way to a controller that sets an annotation later",
		externalAPI, bounds(0, 7), bound, ownedBounds("helm", "0"), annotatedBy("helm", offers+"labels", "team=a"),
		after(time.Minute), hasAnnotation(maxSize, "5"), hasAnnotation(offers+"labels", "team=a"),
		deleted, settle, hasAnnotation(offers+"labels", "team=a")),
	Entry("keeps its own capacity up to date after a restore",
		externalAPI, bound, restored, offering("cpu", "8"), settle, hasAnnotation(offers+"cpu", "8")),
	Entry("is refused a marked pool", externalAPI, annotated(mark, "x"), refused("ForeignManager")),
)

var _ = DescribeTable("A change from external to a scaler of ours", play,
	Entry("guard 18: changes nothing, and goes on mirroring and publishing, while the old scaler runs", guard,
		migrating, changedNothing, didNot("Join"), condition("Bound", "True", "Bound"), publishedStill,
		size(5), offering("cpu", "8"), restart, settle, hasReplicas(5), hasTag(cpuTag, "8"), didNot("Join")),
	Entry("takes over in one patch once that has gone, and then unbinds as any other",
		migrating, recovers, bound, did("event Normal TakenOver", "Join"), didNot("-mark", "-claim", "tags", "capacity"),
		hasAnnotation(mark, "cluster-autoscaler"), condition("ScalerReady", "True", "Running"),
		deleted, after(time.Minute), did("Leave", "-tags", "-mark"), bindingIsGone),
	Entry("gives our scaler no pool that could not be taken over",
		migrating, recovers, failing("pool", errDenied), settle, didNot("Join"), notReady("ReconcileFailed")),
	Entry("leaves a mark that the user had set as theirs",
		annotated(mark, "theirs"), migrating, recovers, bound, deleted, after(time.Minute), hasAnnotation(mark, "theirs")),
	Entry("guard 18: leaves everything if the binding is deleted just then", guard,
		migrating, scalingDown, deleted, settle, bindingIsGone, wrote("pool -claim", "binding -finalizer"), publishedStill),
	Entry("guard 18: even if the operator has not seen the change", guard,
		underExternal, bound, migrated, deleted, restart, settle, bindingIsGone, publishedStill),
	Entry("guard 18: even if the claim and the status were lost", guard,
		migrating, stripped, statusLost, restart, deleted, settle, bindingIsGone, isMarked),
	Entry("guard 18: even if the binding was restored with nothing but its spec", guard,
		migrating, createdAgain, settle, stalled("ForeignScaler"), deleted, settle, bindingIsGone, publishedStill),
	Entry("does not say that a pool is frozen while the old scaler runs",
		migrating, scalingDown, frozen, settle, stalled("ForeignScaler"), didNot("uncordon"),
		recovers, settle, notReady("Frozen")),
	Entry("does not say that the new scaler runs while the binding is suspended",
		migrating, recovers, suspended, settle, notReady("Suspended"), condition("ScalerReady", "True", "NotNeeded")),
	Entry("says, before the old scaler has gone, that Spot would refuse the pool",
		underExternal, kubeadm, bound, oldScalerRuns, scaler(v1alpha1.ScalerSpot), imports, settle,
		stalled("UnsupportedPool", "Ocean's group", "virtualNodeGroupID"), recovers, settle, hasAnnotation(mark, "external"),
		namesGroup, bound, hasAnnotation(mark, "spot")),
	Entry("keeps the warning that machines cannot join",
		boundedSet, kubeadm, underExternal, settle, ready("JoinTokenExpires"), oldScalerRuns, migrated, settle,
		condition("Bound", "True", "JoinTokenExpires")),
	Entry("keeps publishing until escalator can take over, and cleans up at unbind",
		underExternal, bound, oldScalerRuns, nodeLabel("web", true), settle, stalled("ForeignScaler"), publishedStill,
		recovers, bound, hasAnnotation(mark, "escalator"),
		deleted, after(time.Minute), bindingIsGone, lacksTag(cpuTag), lacksAnnotation(offers+"cpu")),
	Entry("goes on as external for a scaler that cannot serve the pool",
		underExternal, bound, scaler(v1alpha1.ScalerAKS), size(4), settle, stalled("UnsupportedPool"), hasReplicas(4),
		deleted, settle, bindingIsGone, publishedStill),
	Entry("asks for bounds before it labels the pool in ClusterAPI mode",
		externalAPI, bound, migrated, settle, stalled("BoundsRequired"), changedNothing,
		oldScalerRuns, bounds(0, 7), settle, stalled("ForeignScaler"), didNot("+label"),
		recovers, bound, did("+label", "Join 0..7"), didNot("-claim", "capacity")),
)
