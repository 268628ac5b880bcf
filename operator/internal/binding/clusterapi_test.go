package binding_test

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

func machineDeployment(w *world) {
	w.createPool(v1alpha1.PoolKindMachineDeployment, "ExampleMachineTemplate", 2)
	w.group.Group = infra.Group{Object: "ExampleMachineTemplate web"}
	w.binding.Spec.PoolRef.Kind = v1alpha1.PoolKindMachineDeployment
	bounds(0, 10)(w)
}

func rollingOut(status metav1.ConditionStatus) step {
	return editPool(func(p *pool.Pool) {
		deployment, _ := p.Object.(*clusterv1.MachineDeployment)
		deployment.Status.Conditions = []metav1.Condition{{Type: clusterv1.RollingOutCondition, Status: status}}
	})
}

func scalerUpsetsRollouts(upsets bool) step { return func(w *world) { w.upsetsRollouts = upsets } }

var undescribed = editGroup(func(g *group) { g.machine = capacity.Machine{Unknown: "it has no status.capacity"} })

var _ = DescribeTable("ClusterAPI mode", play,
	Entry("guard 1: the finalizer comes first, then claim and label, then the release, and there is no mark", guard,
		machineDeployment, bound, did("Check", "+finalizer", "+claim", "event Normal Claimed", "Join 0..10"),
		wrote("binding +finalizer", "pool +claim +label bounds=0..10 capacity"),
		condition("ReplicasSynced", "True", "NotNeeded"), statusShowsBounds(0, 10)),
	Entry("leaves replicas to the scaler, and costs no write across a restart",
		machineDeployment, bound, replicas(5), settle, changedNothing, restart, settle, changedNothing, didNot("status")),
	Entry("serves a pool that has a Cloud mode too, when asked",
		azurePool, mode(v1alpha1.ModeClusterAPI), bounds(0, 10), gpuMachines,
		bound, didNot("+mark", "+tags"), hasAnnotation(offers+"gpu-count", "1")),
	Entry("puts back a stripped label before anything else",
		machineDeployment, bound, stripped, settle, did("+claim +label", "locate"), didNot("Leave"), ready("Ready")),
	Entry("changes nothing for a pool that the release would not take",
		machineDeployment, releaseSays("ForeignScaler", "another runs"), refused("ForeignScaler")),
	Entry("changes nothing until the machine can be described",
		machineDeployment, failing("describe", errors.New("HTTP 403")), refused("CloudUnavailable", "HTTP 403"),
		recovers, bound),
	Entry("learns from a node what its provider does not say",
		machineDeployment, undescribed, refused("UnknownMachineType", "status.capacity"), node("first"), bound,
		hasAnnotation(offers+"memory", "15000Mi"),
		func(w *world) { Expect(w.pool.GetAnnotations()[offers+"labels"]).To(ContainSubstring("arch=arm64")) }),
	Entry("goes by the annotations that the pool's owner wrote, and gives them back as last edited",
		machineDeployment, undescribed, annotated(offers+"cpu", "2"), annotated(offers+"memory", "8Gi"),
		annotated(offers+"labels", "team=a"), bound,
		func(w *world) {
			Expect(w.binding.Status.Capacity.Sources.Resources["cpu"]).To(Equal(v1alpha1.SourceAnnotation))
		},
		annotated(offers+"labels", "team=b"), offering("cpu", "8"),
		settle, hasAnnotation(offers+"cpu", "8"),
		func(w *world) { Expect(w.pool.GetAnnotations()[offers+"labels"]).To(ContainSubstring("team=b")) },
		deleted, settle, hasAnnotation(offers+"cpu", "2"), hasAnnotation(offers+"labels", "team=b")),
	Entry("holds the minimum at the size while a scaler that upsets rollouts runs during one",
		machineDeployment, scalerUpsetsRollouts(true), bound,
		rollingOut("True"), settle, wrote("pool bounds=2..10"), sameEntry,
		scalerUpsetsRollouts(false), settle, wrote("pool bounds=0..10"),
		restart, once, wrote("pool bounds=2..10"), scalerUpsetsRollouts(true), settle, changedNothing,
		rollingOut("False"), settle, wrote("pool bounds=0..10")),

	Entry("freezes", machineDeployment, bound, scalingDown, frozen, settle, did("Leave", "uncordon"), notReady("Frozen")),
	Entry("is suspended",
		machineDeployment, bound, suspended, bounds(0, 3), settle, changedNothing, sameEntry, notReady("Suspended"),
		condition("Bound", "True", "Bound")),
	Entry("refuses a marked pool", machineDeployment, annotated(mark, "x"), refused("ForeignManager", "would undo")),
	Entry("takes out a bound pool that gains a mark, and uncordons its nodes",
		machineDeployment, bound, scalingDown, annotated(mark, "x"),
		settle, did("Leave", "uncordon draining"), stalled("ForeignManager", "would undo")),
	Entry("refuses a pool whose topology sets replicas",
		machineDeployment, topologySetsReplicas, refused("TopologySetsReplicas", "itself the annotations")),
	Entry("takes out a bound pool whose topology begins to set replicas, and uncordons its nodes",
		machineDeployment, bound, scalingDown, topologySetsReplicas,
		settle, did("Leave", "uncordon draining"), stalled("TopologySetsReplicas")),
	Entry("refuses a second binding",
		machineDeployment, claimedBy("first"), firstExists, refused("PoolAlreadyBound")),

	Entry("unbinds with no handover period, once the scaler has stopped",
		machineDeployment, bound, scalingDown, releaseSays("ScalerStopping", "a pod still lists it"), deleted,
		settle, changedNothing, notReady("ScalerStopping", "stays bound"),
		recovers, settle, wrote("uncordon draining", "pool -claim -label capacity", "binding -finalizer")),
	Entry("keeps the claim while the nodes cannot be seen",
		machineDeployment, bound, deleted, once, releaseAnswers, unreachable, once, changedNothing,
		notReady("ClusterUnreachable", "stays bound")),
	Entry("ends the hold of a rollout at unbind",
		machineDeployment, scalerUpsetsRollouts(true), rollingOut("True"), bound, deleted, settle,
		hasAnnotation(minSize, "0")),
	Entry("orphans a pool without its label or the hold of a rollout",
		machineDeployment, scalerUpsetsRollouts(true), rollingOut("True"), bound, orphaned,
		once, did("pool -claim -label bounds=0..10", "Leave", "-finalizer")),
	Entry("keeps the label for a scaler that outlives the CRD",
		machineDeployment, bound, crdIsDeleted, deleted, once, did("-claim", "Detach"), didNot("-label", "Leave")),
)
