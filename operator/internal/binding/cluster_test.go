package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

func paused(w *world) { w.cluster.Spec.Paused = new(true) }

var _ = DescribeTable("What is around a binding", play,
	Entry("a missing pool is waited for, and bound when it appears",
		poolIsGone, refused("PoolNotFound", "MachinePool web"), condition("Reconciling", "True", "PoolNotFound"),
		didNot("Leave"),
		newPool(2), bound, func(w *world) { Expect(w.binding.Status.Conditions).To(HaveLen(5)) }),
	Entry("a reason for which the controller cannot start is put in status",
		bound, func(w *world) {
			f := binding.NewFacts(binding.Observed{Binding: w.binding}, *w.timers, w.now)
			w.binding.Status = binding.Report(f, problem.New("MissingCRDs", "install them")).Status.ScalerBindingStatus
		}, notReady("MissingCRDs", "install them")),
	Entry("a missing Cluster is waited for",
		func(w *world) { w.cluster = nil }, refused("ClusterNotFound", "Cluster prod")),
	Entry("a Cluster that is being deleted is let go of at once",
		bound, unreachable, releaseIsSilent, func(w *world) { w.cluster.DeletionTimestamp = new(metav1.NewTime(w.now)) },
		settle, wrote("binding -finalizer"), did("Detach"), didNot("Leave"), notReady("ClusterNotFound")),
	Entry("a Cluster that another operator serves is left to it",
		bound, func(w *world) { w.unserved = true }, size(5), settle, changedNothing, did("Detach"), didNot("status")),
	Entry("a paused Cluster gets no write, not even of status",
		bound, paused, size(5), bounds(0, 3), settle, changedNothing, didNot("status", "Join", "Keep", "Leave")),
	Entry("a paused Cluster is named to a new binding", paused, refused("Paused")),
	Entry("a paused Cluster is named to a binding that is being deleted", bound, paused, deleted, refused("Paused")),
	Entry("a binding that clusterctl has moved goes, and touches nothing",
		bound, paused, func(w *world) { w.binding.Annotations[pool.MoveAnnotation] = "" }, deleted,
		settle, wrote("binding -finalizer"), didNot("Leave"), sameEntry),
	Entry("a binding that clusterctl has brought picks up where it was",
		bound, createdAgain, restart, settle, wrote("binding +finalizer"), didNot("Leave", "Check"), sameEntry,
		ready("Ready")),
)

var _ = DescribeTable("A suspended binding", play,
	Entry("writes nothing and lowers no maximum, even after a restart or when it is deleted",
		bound, suspended, bounds(0, 3), size(5), refused("Suspended"), did("Keep passive=true"), sameEntry,
		restart, deleted, after(time.Minute), changedNothing, notReady("Suspended"), didNot("Leave"), sameEntry),
	Entry("claims no pool", suspended, refused("Suspended"), didNot("Keep")),
	Entry("is not Bound once its mark is stripped",
		bound, suspended, stripped, refused("Suspended"), condition("Bound", "False", "Suspended")),
)
