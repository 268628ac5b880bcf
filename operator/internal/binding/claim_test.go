package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

func claimedBy(name string) step {
	return annotated(v1alpha1.ClaimAnnotation, `{"binding":"`+name+`"}`)
}

func firstExists(w *world) { w.others = append(w.others, newBinding("first")) }

func cacheStops(w *world) { w.cachedPool = w.pool }

// exported is the binding as a manifest or a backup brings it back: with its finalizer and annotations, and a new UID.
func exported(withStatus bool) step {
	return func(w *world) {
		w.binding.UID, w.binding.Status.Conditions = "restored", nil
		if !withStatus {
			w.binding.Status = v1alpha1.ScalerBindingStatus{}
		}
		restart(w)
	}
}

var _ = DescribeTable("The claim", play,
	Entry("keeps a second binding out",
		claimedBy("first"), firstExists, refused("PoolAlreadyBound"), stalled("PoolAlreadyBound", "ScalerBinding first"),
		didNot("Leave", "Check"), deleted, settle, changedNothing, didNot("Leave")),
	Entry("keeps it out of a pool that was stripped while another binding held it",
		firstExists, func(w *world) { w.others[0].Status.Pool = &v1alpha1.PoolStatus{UID: w.pool.GetUID()} },
		refused("PoolAlreadyBound")),
	Entry("makes a binding that lost it give up its own entry, and not wait for the holder's",
		bound, claimedBy("first"), firstExists, refused("PoolAlreadyBound"), did("Leave no pool"),
		deleted, settle, wrote("binding -finalizer")),
	Entry("guard 7: is taken over only once the API server says that its binding is gone", guard,
		claimedBy("first"), func(w *world) { w.uncachedClaimant = new(newBinding("first")) }, refused("PoolAlreadyBound"),
		func(w *world) { w.uncachedClaimant = nil }, bound, did("read claimant", "+finalizer", "+mark")),
	Entry("guard 7: is not taken over while the API server does not say", guard,
		claimedBy("first"), failing("read claimant", errDenied), refused("ReconcileFailed")),
	Entry("is taken over from a binding of that name that wants another pool",
		claimedBy("first"), func(w *world) {
			w.uncachedClaimant = new(newBinding("first"))
			w.uncachedClaimant.Spec.PoolRef.Name = "batch"
		}, bound),
	Entry("guard 7: is confirmed at the API server before the first Join", guard,
		bound, deleted, func(w *world) {
			stale := w.pool
			after(time.Minute)(w)
			w.cachedPool = stale
		}, createdAgain, settle, did("confirm claim"), didNot("Join"),
		recovers, settle, did("+mark", "Join")),
	Entry("guard 7: is not judged by a cached pool that has yet to show our own patch", guard,
		bound, size(4), groupIsRead, cacheStops, once, did("replicas=4"), once, didNot("locate", "status")),

	Entry("is made afresh for a pool that is created again",
		bound, poolIsDeleted, settle, notReady("PoolNotFound", "being deleted"), did("Leave MachinePool/web"),
		poolIsGone, settle, notReady("PoolNotFound"),
		newPool(4), refused("WaitingForProvider", "4 replicas"), did("Check"),
		size(4), bound, didNot("replicas=", "MarkRestored"), func(w *world) {
			Expect(w.binding.Annotations).To(HaveKeyWithValue(v1alpha1.PoolUIDAnnotation, string(w.pool.GetUID())))
		}),
	Entry("is made afresh even if the pool was never seen to be gone",
		bound, newPool(4), refused("WaitingForProvider", "4 replicas")),
	Entry("is made afresh by a binding from an exported manifest",
		bound, stripped, replicas(5), exported(false), refused("WaitingForProvider", "5 replicas")),
	Entry("is made afresh by a binding from a backup with its status",
		bound, stripped, replicas(5), exported(true), refused("WaitingForProvider", "5 replicas")),
	Entry("is taken up by a binding from an exported manifest",
		bound, exported(false), settle, wrote("binding"), didNot("Leave", "Check"), sameEntry, ready("Ready")),
	Entry("is taken up by a binding from a backup with its status",
		bound, exported(true), settle, wrote("binding"), didNot("Leave", "Check"), sameEntry, ready("Ready")),
)
