package release

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("A dry run", func() {
	DescribeTable("waits for nothing, and takes the scaler to work", func(arrange func(), writes ...string) {
		w.running(web, gpu)
		w.restart()
		w.dryRun = true
		w.join(web, gpu)
		arrange()
		Expect(w.reconcile()).To(write(writes...))
		Expect(w.result("web")).To(beMet())
		Expect(w.result("gpu")).To(beMet())
		Expect(w.reconcile()).To(BeEmpty(), "since it remembers what it would have done")
	},
		Entry("with no change", func() {}),
		Entry("for a new maximum", func() { w.join(entry("web", 3)) }, "upgrade gpu:5 web:3"),
		Entry("for a pool that leaves", func() { w.leave(web) }, "upgrade gpu:5"),
		Entry("for the last that leaves", func() {
			w.leave(web)
			w.leave(gpu)
		}, "uninstall"),
		Entry("for a move", func() { w.profile("default").Namespace = "scalers" },
			"uninstall", "install gpu:5 web:10 in scalers"),
		Entry("for a repair", func() { delete(w.deployments, inWorkload) }, "upgrade gpu:5 web:10"),
		Entry("for a first install", func() {
			w.pods = nil
			clear(w.revisions)
			clear(w.deployments)
		}, "install gpu:5 web:10"),
	)

	It("refuses what would be refused", func() {
		w.dryRun = true
		w.check(web)
		w.addOurs(v1alpha1.ScalerSpot, gpu.Name)
		Expect(w.reconcile()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerConflict))
	})

	It("has the writes of linked groups, and their health from before", func() {
		w.useSpot()
		w.dryRun = true
		w.groups.Pools = map[string]scalers.PoolHealth{"web": {Problem: problem.New(v1alpha1.ReasonScalerStarting, "would")}}
		w.groupWrites = []scalers.GroupWrite{{Binding: "web"}}
		w.join(web)
		Expect(w.reconcile()).To(write("install web:10", "write the group of MachinePool/web"))
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStarting, "would"))
	})
})
