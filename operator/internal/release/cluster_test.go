package release

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

var _ = Describe("A release", func() {
	DescribeTable("is left as it is, with no read, while its Cluster", func(arrange func(), forgotten bool) {
		w.running(inClusterAPIMode(web))
		w.join(inClusterAPIMode(entry("web", 3)))
		arrange()
		w.later()
		Expect(w.did()).To(BeEmpty())
		Expect(w.last).To(And(HaveField("RequeueAfter", BeZero()), HaveField("Forget", forgotten)))
	},
		Entry("is paused", func() { w.cluster.Spec.Paused = new(true) }, false),
		Entry("is paused, and its last binding has gone", func() {
			w.cluster.Spec.Paused = new(true)
			w.remove("web", w.store.Withdraw)
		}, false),
		Entry("is another operator's", func() { w.unserved = true }, true),
		Entry("has no binding that has asked for anything", func() { w.restart() }, true),
	)

	DescribeTable("goes from the management cluster when its Cluster", func(arrange func()) {
		w.running(inClusterAPIMode(web))
		w.remove("web", w.store.Withdraw)
		arrange()
		Expect(w.reconcile()).To(write("uninstall in prod"))
		Expect(w.did()).To(Equal([]string{"Observe", "Uninstall"}))
		Expect(performed[Uninstall]()).To(
			And(HaveField("LabelLease", BeNil()), HaveField("Kinds", ContainElement(HaveField("Kind", "Deployment")))))
		Expect(w.last.Forget).To(BeTrue())
		Expect(w.store.Snapshot(w.key).Submissions).To(BeEmpty())
	},
		Entry("is gone", func() { w.cluster = nil }),
		Entry("is being deleted", func() { w.cluster.DeletionTimestamp = &metav1.Time{Time: w.now} }),
		Entry("has moved", func() {
			w.cluster.Spec.Paused, w.cluster.Annotations = new(true), map[string]string{pool.MoveAnnotation: ""}
		}),
		Entry("is gone, with Helm's record and the operator's memory", func() {
			w.cluster = nil
			clear(w.revisions)
			w.restart()
		}),
	)

	It("stays in a workload cluster that has moved", func() {
		w.running(web)
		w.cluster.Annotations = map[string]string{pool.MoveAnnotation: ""}
		Expect(w.reconcile()).To(BeEmpty())
		Expect(w.last.Forget).To(BeTrue())
	})

	It("is not forgotten until it has gone with its Cluster", func() {
		w.running(inClusterAPIMode(web))
		w.cluster, w.failing["Uninstall"] = nil, errors.New("denied")
		w.reconcile()
		Expect(w.last).To(And(HaveField("Forget", false), HaveField("Err", MatchError("denied"))))
	})

	It("answers nothing while it waits for its connection or its turn, which a pool that leaves does not need", func() {
		w.connecting = true
		w.join(web)
		w.soon()
		Expect(w.actions).To(HaveExactElements(Connect{First: true}))
		Expect(w.result("web")).To(BeNil())
		w.leave(web)
		w.soon()
		Expect(w.actions).To(HaveExactElements(Connect{}))
	})

	DescribeTable("in a workload cluster that cannot be used is not touched", func(why *problem.Problem) {
		w.running(web, gpu)
		w.unreachable = why
		w.join(entry("gpu", 8))
		w.leave(web)
		w.check(entry("batch", 1))
		Expect(w.soon()).To(BeEmpty())
		for _, binding := range []string{"web", "gpu", "batch"} {
			Expect(w.result(binding)).To(say(why.Reason))
		}
		Expect(w.published().Pools).To(HaveLen(2))

		w.unreachable = nil
		Expect(w.soon()).To(write("upgrade gpu:8"))
	},
		Entry("when it is unreachable", noRoute),
		Entry("guard 15: when its kubeconfig is unsafe", Label("guard"),
			problem.New(v1alpha1.ReasonUnsafeKubeconfig, "exec")),
	)

	It("tells the bindings its profile before the cluster can be reached", func() {
		w.unreachable = noRoute
		w.profile("default").Namespace = "scalers"
		w.check(web)
		w.reconcile()
		Expect(w.published()).To(And(HaveField("Profile.Namespace", "scalers"), HaveField("UpsetsRollouts", true)))
		Expect(w.last.StartedUp).To(BeTrue())
	})

	It("in the management cluster takes only a stop while the workload cluster is unreachable", func() {
		w.profile("default").Placement = v1alpha1.PlacementManagement
		w.running(web, gpu)
		w.unreachable = noRoute
		w.join(entry("gpu", 8))
		Expect(w.soon()).To(BeEmpty())
		w.leave(web)
		Expect(w.soon()).To(write("upgrade gpu:5 in prod"))
		w.rollOut()
		w.reconcile()
		Expect(w.result("web")).To(say(v1alpha1.ReasonClusterUnreachable), "since that cluster may have a pod too")
	})
})
