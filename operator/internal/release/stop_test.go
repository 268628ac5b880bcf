package release

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

var _ = Describe("A stop", func() {
	BeforeEach(func() { w.running(web, gpu) })

	DescribeTable("goes out on the last settings that ran while the wanted ones cannot", func(stop func(), pools string) {
		w.profile("default").ClusterAutoscaler.Image = "typo:v1.34.9"
		Expect(w.soon()).To(write("upgrade gpu:5 web:10"))
		w.stall(cannotPull)
		w.restart()
		w.join(gpu)
		stop()
		Expect(w.soon()).To(write("upgrade " + pools))
		Expect(w.deployed().Runtime).To(And(HaveField("Image", HaveSuffix(":v1.34.5")), HaveField("StopOldPods", false)))

		w.rollOut()
		Expect(w.soon()).To(write("upgrade " + pools))
		Expect(w.deployed().Runtime.Image).To(Equal("typo:v1.34.9"))
	},
		Entry("for a pool that leaves", func() { w.leave(web) }, "gpu:5"),
		Entry("for a lower maximum", func() { w.join(entry("web", 3)) }, "gpu:5 web:3"),
	)

	It("ends the old pod when no new one starts in time", func() {
		w.leave(web)
		Expect(w.soon()).To(write("upgrade gpu:5"))
		w.stall(cannotPull)
		Expect(w.after(stopAfter - time.Millisecond)).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStopping))
		Expect(w.after(time.Millisecond)).To(write("upgrade gpu:5"))
		Expect(w.deployed().Runtime.StopOldPods).To(BeTrue())

		w.stall(cannotPull)
		w.endPods()
		Expect(w.soon()).To(write("upgrade gpu:5"))
		Expect(w.deployed().Runtime.StopOldPods).To(BeFalse())
		w.stall(cannotPull)
		w.reconcile()
		Expect(w.result("web")).To(beMet())
	})

	It("is not what a higher maximum is, however long that takes", func() {
		w.join(entry("web", 20))
		w.soon()
		w.stall(cannotPull)
		Expect(w.later()).To(BeEmpty())
		Expect(w.later()).To(BeEmpty())
		Expect(w.result("web").Bounds.Max).To(BeEquivalentTo(10))
	})

	It("names a pod that can still pass the maximum", func() {
		w.join(entry("web", 3))
		Expect(w.soon()).To(write("upgrade gpu:5 web:3"))
		w.startPod()
		Expect(w.later()).To(BeEmpty())
		Expect(w.result("web")).To(And(
			say(v1alpha1.ReasonScalerStopping, "pod kube-system/revision-1", "to 10"), HaveField("Bounds.Max", int32(10))))
		Expect(w.result("gpu")).To(beMet())
		w.endPods()
		w.reconcile()
		Expect(w.result("web")).To(And(beMet(), HaveField("Bounds.Max", int32(3))))
	})

	It("is open to a binding in trouble, which can lower its maximum but not raise it", func() {
		w.profile("other")
		w.joinWith(named("other"), entry("gpu", 8))
		Expect(w.soon()).To(BeEmpty())
		w.joinWith(named("other"), entry("gpu", 4))
		Expect(w.soon()).To(write("upgrade gpu:4 web:10"))
		w.submit("gpu", membership.Keep{Pool: gpu, Profile: anyProfile, Max: new(int32(3))})
		Expect(w.soon()).To(write("upgrade gpu:3 web:10"))
	})

	It("takes the minimum down with the maximum", func() {
		busy := web
		busy.Min = 6
		w.join(busy)
		w.soon()
		w.submit("web", membership.Keep{Pool: web, Profile: anyProfile, Max: new(int32(3))})
		w.soon()
		Expect(w.deployed().Args).To(ContainElement("--nodes=3:3:web"))
	})
})
