package release

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

var _ = Describe("A release's profile", func() {
	asks := func(profile string, age int64) membership.Request {
		return membership.Join{Profile: membership.Profile{Name: profile, Required: true, Since: time.Unix(-age, 0)}}
	}

	DescribeTable("is taken", func(deployed string, all requests, expected string) {
		var current *Record
		if deployed != "" {
			current = &Record{Settings: Settings{ProfileName: deployed}}
		}
		existing := profiles{}
		for _, name := range []string{"new", "old", "first", "second", "real", "other", "kept"} {
			existing[name] = &v1alpha1.ScalerProfileSpec{}
		}
		Expect(chooseProfile(all, current, existing)).To(Equal(expected))
	},
		Entry("from the oldest binding", "", requests{"a": asks("new", 1), "b": asks("old", 2)}, "old"),
		Entry("then by name", "", requests{"a": asks("first", 1), "b": asks("second", 1)}, "first"),
		Entry("but not a missing one", "", requests{"a": asks("typo", 2), "b": asks("real", 1)}, "real"),
		Entry("as deployed while anyone agrees", "kept", requests{"a": asks("other", 2), "b": asks("kept", 1)}, "kept"),
		Entry("or has yet to say", "kept", requests{"a": asks("other", 2), "b": membership.Keep{Passive: true}}, "kept"),
		Entry("but not for one that is leaving", "kept", requests{"a": asks("other", 1), "b": membership.Leave{}}, "other"),
		Entry("as deployed when all that are asked for are missing", "kept", requests{"a": asks("typo", 1)}, "kept"),
	)

	It("must exist if it is named", func() {
		w.submit("web", membership.Check{Pool: web, Profile: named("keyed")})
		w.join(gpu)
		Expect(w.soon()).To(write("install gpu:5"))
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotFound, "keyed"))
	})

	Context("once it is deployed", func() {
		const slowly, quickly = "--scan-interval=1m", "--scan-interval=5s"
		BeforeEach(func() {
			w.profile("slow").ClusterAutoscaler.ScanInterval = "1m"
			w.profile("fast").ClusterAutoscaler.ScanInterval = "5s"
			w.joinWith(named("slow"), web, gpu)
			w.running()
		})

		It("guard 11: stays while any binding agrees, and the other keeps its entry", Label("guard"), func() {
			w.joinWith(named("fast"), entry("gpu", 8))
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("gpu")).To(say(v1alpha1.ReasonProfileConflict, "fast", "slow"))
			Expect(w.result("gpu").Bounds).To(HaveField("Max", int32(5)))
			Expect(w.result("web")).To(beMet())

			w.joinWith(named("fast"), web)
			Expect(w.soon()).To(write("upgrade gpu:8 web:10"))
			Expect(w.deployed().Args).To(ContainElement(quickly))
		})

		It("leaves its settings behind when it is deleted, and a pool can still leave", func() {
			delete(w.profiles, "slow")
			w.restart()
			w.leave(web)
			w.joinWith(named("slow"), gpu)
			Expect(w.soon()).To(write("upgrade gpu:5"))
			w.rollOut()
			Expect(w.soon()).To(BeEmpty())
			Expect(w.deployed().Args).To(ContainElement(slowly))
			Expect(w.result("gpu")).To(say(v1alpha1.ReasonProfileNotFound, "slow"))
		})
	})

	It("is missed even if it is the default one, which no binding requires", func() {
		w.profile("default").Namespace = "scalers"
		w.running(web)
		delete(w.profiles, "default")
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotFound, "was installed with"))
	})
})
