package release

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("On OpenShift", func() {
	BeforeEach(func() {
		w.namespace.Annotations = map[string]string{"openshift.io/sa.scc.uid-range": "1000680000/10000"}
	})

	DescribeTable("the pod's ids are left to the namespace", func(arrange func(), left bool) {
		arrange()
		w.running(web)
		Expect(w.deployed().Runtime.OmitIDs).To(Equal(left))
	},
		Entry("in the management cluster", func() { w.profile("default").Placement = v1alpha1.PlacementManagement }, true),
		Entry("in a workload cluster", func() { w.profile("default").Namespace = "scalers" }, true),
		Entry("but not in kube-system, where nothing would fill them in", func() {}, false),
		Entry("nor at a low run level", func() {
			w.profile("default").Namespace, w.namespace.Labels = "scalers", map[string]string{"openshift.io/run-level": "1"}
		}, false),
		Entry("nor with no range", func() {
			w.profile("default").Namespace, w.namespace.Annotations = "scalers", nil
		}, false),
	)

	It("a failed read of the namespace changes nothing, and a settled release makes none", func() {
		w.running(inClusterAPIMode(web))
		w.reconcile()
		Expect(w.did()).NotTo(ContainElement("ReadNamespace"))
		w.restart()
		w.failing["ReadNamespace"] = errors.New("timed out")
		w.join(inClusterAPIMode(web))
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonReleaseFailed, "timed out"))
	})

	It("a range that comes after the install is followed", func() {
		given := w.namespace
		w.namespace.Annotations = nil
		w.running(inClusterAPIMode(web))
		w.namespace = given
		Expect(w.later()).To(write("upgrade web:10 in prod"))
		Expect(w.deployed().Runtime.OmitIDs).To(BeTrue())
	})
})
