package release

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("A scaler whose record is lost", Label("guard"), func() {
	BeforeEach(func() {
		w.running(web, gpu)
		clear(w.revisions)
	})

	It("is repaired from memory", func() {
		w.keep(gpu)
		Expect(w.later()).To(write("upgrade gpu:5 web:10"))
	})

	Context("along with the operator's memory", func() {
		BeforeEach(func() {
			w.restart()
			w.join(web)
			w.keep(gpu)
		})

		DescribeTable("runs on unchanged", func(arrange func()) {
			arrange()
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(say(v1alpha1.ReasonReleaseFailed, "is lost", "MachinePool/gpu"))
			w.join(gpu)
			Expect(w.soon()).To(write("upgrade gpu:5 web:10"))
		},
			Entry("guard 11: while a pool cannot be described", func() {}),
			Entry("guard 11: while a binding is silent", func() {
				w.restart()
				w.join(web)
				silent := w.bindings["gpu"]
				silent.Status.Scaler, silent.Status.Pool = &v1alpha1.ScalerStatus{}, &v1alpha1.PoolStatus{Name: "gpu"}
				w.bindings["gpu"] = silent
			}),
			Entry("guard 11: when a binding went with the CRD", func() {
				delete(w.bindings, "gpu")
				w.crdDeleted = true
				w.restart()
				w.join(web)
			}),
			Entry("guard 11: in a dry run too", func() {
				w.dryRun = true
			}),
		)

		It("guard 11: is not uninstalled when no pool can be described", func() {
			w.keep(web)
			Expect(w.soon()).To(BeEmpty())
		})

		It("lets no new pool be marked", func() {
			w.check(entry("batch", 1))
			w.soon()
			Expect(w.result("batch")).To(say(v1alpha1.ReasonReleaseFailed, "is lost"))
		})

		It("is stale when its pod does not work", func() {
			w.crash(cannotPull)
			w.soon()
			Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStale, "is lost", "no working pod"))
		})

		It("lets a pool leave all the same", func() {
			w.leave(web)
			Expect(w.soon()).To(write("uninstall"))
			w.endPods()
			w.soon()
			Expect(w.result("web")).To(beMet())
		})
	})
})
