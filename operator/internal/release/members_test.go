package release

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("A release's pools", func() {
	It("are those that join, and the last good entry of those in trouble", func() {
		asked := func(name string) scalers.Pool { return scalers.Pool{Binding: name, Max: 2} }
		deployed, all := &Record{}, requests{
			"joins": membership.Join{Pool: asked("joins")}, "refused": membership.Join{Pool: asked("refused")},
			"keeps": membership.Keep{Pool: asked("keeps")}, "leaves": membership.Leave{},
			"unmarked": membership.Check{Pool: asked("unmarked")},
			"marked":   membership.Check{Pool: asked("marked"), Marked: true},
		}
		for name := range all {
			deployed.Pools = append(deployed.Pools, scalers.Pool{Binding: name, Max: 1})
		}
		all["unknown"] = membership.Keep{}
		scaler := w.observed().Scalers[w.key.Scaler]
		Expect(members(all, deployed, map[string]*problem.Problem{"refused": {}}, scaler)).To(Equal([]scalers.Pool{
			{Binding: "joins", Max: 2}, {Binding: "keeps", Max: 1}, {Binding: "marked", Max: 1}, {Binding: "refused", Max: 1},
		}))
	})

	It("share one release, which goes with the last of them", func() {
		batch := entry("batch", 3)
		w.join(web, gpu, batch)
		Expect(w.soon()).To(write("install batch:3 gpu:5 web:10"))
		w.rollOut()
		w.leave(batch)
		Expect(w.soon()).To(write("upgrade gpu:5 web:10"))
		Expect(w.published().Pools).To(Equal([]scalers.Pool{gpu, web}))
		w.rollOut()
		w.leave(web)
		w.leave(gpu)
		Expect(w.soon()).To(write("uninstall"))
		w.endPods()
		Expect(w.soon()).To(write("clean up"))
		Expect(w.published().Pools).To(BeEmpty())
	})

	DescribeTable("after a restart, when web leaves", Label("guard"), func(arrange func(), expected string) {
		w.running(web, gpu)
		w.restart()
		arrange()
		w.leave(web)
		Expect(w.soon()).To(write(expected))
	},
		Entry("guard 11: keep one whose binding is silent", func() {}, "upgrade gpu:5"),
		Entry("guard 11: keep one whose binding cannot describe it", func() {
			w.keep(scalers.Pool{Binding: "gpu", Name: gpu.Name})
		}, "upgrade gpu:5"),
		Entry("guard 11: keep one whose silent binding names a topology entry", func() {
			w.bindings["gpu"] = v1alpha1.ScalerBinding{Spec: v1alpha1.ScalerBindingSpec{Scaler: w.key.Scaler}}
		}, "upgrade gpu:5"),
		Entry("guard 11: keep one whose binding is detached", func() {
			w.join(gpu)
			w.remove("gpu", w.store.Detach)
		}, "upgrade gpu:5"),
		Entry("lose one whose binding is gone", func() { delete(w.bindings, "gpu") }, "uninstall"),
		Entry("lose one whose binding's name is now for another pool", func() {
			w.keep(scalers.Pool{Binding: "gpu", Name: "MachinePool/other"})
		}, "uninstall"),
		Entry("lose one whose silent binding is now for another scaler", func() {
			w.bindings["gpu"] = v1alpha1.ScalerBinding{Spec: v1alpha1.ScalerBindingSpec{Scaler: v1alpha1.ScalerEscalator}}
		}, "uninstall"),
	)

	It("keep one that is detached beside one that joins, or beside nothing", func() {
		w.running(web, gpu)
		w.remove("gpu", w.store.Detach)
		Expect(w.soon()).To(BeEmpty())
		w.remove("web", w.store.Detach)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.last.Forget).To(BeTrue())
		Expect(w.store.Snapshot(w.key).Submissions).To(BeEmpty())
	})

	labelled := func(entry scalers.Pool) scalers.Pool {
		entry.Escalator = &v1alpha1.EscalatorOptions{NodeLabel: &v1alpha1.NodeLabel{Key: "pool", Value: "shared"}}
		return entry
	}
	DescribeTable("do not include one", func(scaler v1alpha1.Scaler, first, second scalers.Pool, words ...string) {
		w.key.Scaler = scaler
		w.running(first)
		for _, ask := range []func(scalers.Pool){w.check, func(entry scalers.Pool) { w.join(entry) }} {
			ask(second)
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("gpu")).To(say(v1alpha1.ReasonScalerConflict, words...))
			Expect(w.result("web")).To(beMet())
		}
	},
		Entry("in another resource group", v1alpha1.ScalerClusterAutoscaler,
			on(scalers.Azure, "A", web), on(scalers.Azure, "B", gpu), "resource group A"),
		Entry("in another mode", v1alpha1.ScalerClusterAutoscaler, web, inClusterAPIMode(gpu), "same mode"),
		Entry("with a label that is taken", v1alpha1.ScalerEscalator,
			labelled(web), labelled(gpu), "ScalerBinding web", "pool=shared"),
	)

	It("include the older of two that conflict", func() {
		older := anyProfile
		older.Since = older.Since.Add(-time.Hour)
		w.joinWith(older, on(scalers.Azure, "A", web))
		w.join(on(scalers.Azure, "B", gpu))
		Expect(w.soon()).To(write("install web:10"))
	})

	It("include one in another mode once the first has left", func() {
		w.running(web)
		w.join(inClusterAPIMode(gpu))
		w.leave(web)
		Expect(w.soon()).To(write("uninstall"))
		w.endPods()
		Expect(w.soon()).To(write("clean up", "install gpu:5 in prod"))
	})

	It("are named for the log, with those that are leaving", func() {
		f := &Facts{Observed: w.observed()}
		f.record, f.pools = &Record{Pools: []scalers.Pool{web}}, []scalers.Pool{gpu}
		bindings, pools := f.Members()
		Expect(bindings).To(Equal([]string{"prod/gpu", "prod/web"}))
		Expect(pools).To(Equal([]string{"MachinePool/gpu", "MachinePool/web"}))
	})
})
