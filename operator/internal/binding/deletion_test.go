package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// objectIsGone is what a provider leaves once the pool's infrastructure object has been deleted.
func objectIsGone(w *world) { delete(w.groups, "web") }

var _ = DescribeTable("Deleting a binding", play,
	Entry("only withdraws the request of one that never held its pool",
		replicas(5), settle, deleted, once, did("Withdraw"), changedNothing, didNot("status")),
	Entry("needs no handover or group when the pool is deleted too",
		bound, poolIsDeleted, deleted, settle, did("Leave MachinePool/web", "-finalizer"), didNot("locate", "pool ")),
	Entry("waits for the scaler to let go of a pool that is gone",
		bound, poolIsGone, deleted, unreachable, settle, notReady("ClusterUnreachable", "yet to let go"),
		recovers, settle, wrote("binding -finalizer")),
	Entry("leaves the mark on a pool whose infrastructure object is gone, once the scaler has let go",
		bound, objectIsGone, deleted, releaseSays("ScalerStopping", "a pod still lists it"), after(time.Minute),
		notReady("ScalerStopping"), recovers, settle, wrote("pool -claim capacity", "binding -finalizer"), isMarked,
		did("event Warning LeftMarked: MachinePool web stays marked, because AWSMachinePool web does not exist")),
	Entry("does so when the object goes during the handover",
		bound, deleted, settle, notReady("HandingOver"), objectIsGone, settle, bindingIsGone, isMarked),
	Entry("does so for a scaler with groups of its own",
		underSpot, window(10), bound, objectIsGone, deleted, settle, did("Leave", "NodesRemain"), bindingIsGone, isMarked),
	Entry("does so for a cloud's own autoscaler",
		autoscaling, objectIsGone, deleted, settle, wrote("pool -claim", "binding -finalizer"), isMarked),
	Entry("waits for an infrastructure object that is there but cannot be read",
		bound, failing("locate", errDenied), deleted, after(time.Minute), changedNothing,
		notReady("WaitingForProvider", "stays marked", "denied")),
	Entry("is no failure if it has gone before its finalizer could be removed",
		bound, failing("-finalizer", apierrors.NewNotFound(schema.GroupResource{}, "web")), orphaned,
		once, did("failed"), func(w *world) { Expect(w.failure).NotTo(HaveOccurred()) }),
	Entry("guard 7: changes nothing until the API server has said whether the CRD is being deleted", guard,
		bound, deleted, failing("read CRD", errDenied), refused("ReconcileFailed"), didNot("Leave")),

	Entry("lets an orphan go at once, with its mark and a note for the release",
		bound, unreachable, orphaned, once,
		did("pool -claim", "event Normal Orphaned", "Leave MachinePool/web", "-finalizer"),
		isMarked, hasAnnotation(v1alpha1.OrphanedAnnotation, "cluster-autoscaler"), hasTag(template+"resources/cpu", "4")),
	Entry("lets a later binding clean up after an orphan",
		bound, orphaned, settle, createdAgain, bound, lacksAnnotation(v1alpha1.OrphanedAnnotation),
		deleted, after(time.Minute), did("-tags", "-mark"), lacksAnnotation(offers+"cpu")),
	Entry("guard 2: an orphan's stripped mark goes back", guard,
		bound, stripped, orphaned, once, did("+mark", "-finalizer"), didNot("locate")),
	Entry("leaves the note on a pool that has taken the orphan's place",
		bound, newPool(2), orphaned, once, hasAnnotation(v1alpha1.OrphanedAnnotation, "cluster-autoscaler"),
		didNot("+mark", "Orphaned")),
	Entry("does not orphan another binding's pool",
		bound, claimedBy("first"), orphaned, once, wrote("binding -finalizer")),

	Entry("leaves the mark and the scaler when the CRD is being deleted",
		bound, restart, crdIsDeleted, deleted, once, did("pool -claim", "Keep passive=true", "Detach", "-finalizer"),
		didNot("Leave"), isMarked, lacksAnnotation(v1alpha1.OrphanedAnnotation), settle, sameEntry),
	Entry("does not hold up the CRD's deletion for a paused Cluster",
		bound, paused, crdIsDeleted, deleted, once, wrote("binding -finalizer"), did("Detach")),
)
