package release

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("A pool that another binding takes over", Label("guard"), func() {
	var mine scalers.Pool
	BeforeEach(func() {
		mine = web
		mine.Binding = "mine"
		w.running(web)
	})
	ask := func(request membership.Request) { w.submit("mine", membership.Replacing(request, "web")) }

	It("guard 19: stays as it is during the check, which neither its entry nor its profile fails", func() {
		w.profile("other")
		ask(membership.Check{Pool: mine, Profile: named("other")})
		w.soon()
		Expect(w.result("mine")).To(beMet())
		Expect(w.published().Pools).To(Equal([]scalers.Pool{web}))
	})

	It("guard 19: is not disturbed by a check that fails", func() {
		ask(membership.Check{Pool: mine, Profile: named("missing")})
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("mine")).To(say(v1alpha1.ReasonProfileNotFound))
		Expect(w.result("web")).To(beMet())
	})

	DescribeTable("guard 19: gets the new name in one revision, with no restart", func(request func() membership.Request) {
		inputs := w.inputs()
		ask(request())
		Expect(w.soon()).To(HaveExactElements(HavePrefix("upgrade")))
		mine.Former = "web"
		Expect(w.published().Pools).To(Equal([]scalers.Pool{mine}))
		Expect(w.inputs()).To(Equal(inputs))
	},
		Entry("on a Join", func() membership.Request { return membership.Join{Pool: mine, Profile: anyProfile} }),
		Entry("on a Keep", func() membership.Request { return membership.Keep{Pool: mine, Profile: anyProfile} }),
	)

	It("guard 19: leaves when the successor asks, whatever the old binding last said", func() {
		ask(membership.Leave{Pool: mine.Name})
		Expect(w.soon()).To(write("uninstall"))
	})
})
