package release

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

func (w *world) freeze(entries ...scalers.Pool) {
	for _, entry := range entries {
		w.submit(entry.Binding, membership.Leave{Pool: entry.Name, AtOnce: true})
	}
}

// freezeAndRestart uninstalls the scaler, and returns what a binding asks for when the freeze ends.
func (w *world) freezeAndRestart(only scalers.Pool) membership.Profile {
	GinkgoHelper()
	asked := anyProfile
	if kept := w.published().InstalledWith; kept != nil {
		asked.InstalledWith = *kept
	}
	w.leave(only)
	Expect(w.soon()).To(ContainElement(HavePrefix("uninstall")))
	w.endPods()
	w.soon()
	Expect(w.published().InstalledWith).To(BeNil(), "so that the binding keeps its own")
	w.restart()
	return asked
}

var _ = Describe("A profile's freeze", func() {
	BeforeEach(func() { w.running(web, gpu) })

	It("stops the scaler with one action, and leaves the uninstall for later", func() {
		w.freeze(web)
		Expect(w.reconcile()).To(BeEmpty())
		Expect(w.did()).To(HaveExactElements("Connect"), "the other pool is about to follow")
		w.freeze(gpu)
		Expect(w.reconcile()).To(write("stop"))
		Expect(w.did()).To(HaveExactElements("Connect", "Stop"))
		Expect(w.result("web")).To(BeNil())

		Expect(w.after(w.last.RequeueAfter)).To(write("uninstall"))
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStopping))
		w.endPods()
		Expect(w.soon()).To(write("clean up"))
		Expect(w.result("web")).To(beMet())
	})

	It("does not stop a scaler that has another pool, nor wait long for that", func() {
		w.freeze(web)
		w.reconcile()
		Expect(w.after(quietPeriod)).To(write("upgrade gpu:5"))
	})

	It("goes on to the uninstall if the stop fails", func() {
		w.failing["Stop"] = errors.New("timeout")
		w.freeze(web, gpu)
		Expect(w.soon()).To(write("stop"))
		Expect(w.soon()).To(write("uninstall"))
	})

	It("keeps a Deployment for the uninstall if nothing else would lead to the rest", func() {
		delete(w.revisions, inWorkload)
		w.failing["WriteExtraObjects"] = errors.New("timeout")
		w.later()
		w.freeze(web, gpu)
		Expect(w.soon()).To(write("uninstall"))
	})

	It("that ends before the uninstall brings the scaler back", func() {
		w.freeze(web, gpu)
		Expect(w.reconcile()).To(write("stop"))
		w.join(web, gpu)
		Expect(w.soon()).To(write("upgrade gpu:5 web:10"))
		Expect(w.deployments).To(HaveLen(1))
	})
})

var _ = Describe("When a freeze of all its pools ends, a scaler", func() {
	It("waits for a layer that has slipped, until that is dropped", func() {
		w.layer("fleet").ClusterAutoscaler.ScanInterval = "1m"
		w.running(web)
		w.clusterProfiles = nil
		w.soon()
		w.joinWith(w.freezeAndRestart(web), web)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotFound, "ClusterScalerProfile fleet", "drop-profiles=fleet"))
		w.cluster.Annotations = map[string]string{v1alpha1.DropProfilesAnnotation: "fleet"}
		Expect(w.soon()).To(write("install web:10"))
	})

	It("takes a layer as it is by then, and does not miss one that only froze it", func() {
		w.layer("fleet").ClusterAutoscaler.ScanInterval = "1m"
		w.layer("incident").Freeze = true
		w.running(web)
		w.joinWith(w.freezeAndRestart(web), web)
		w.clusterProfiles = nil
		w.layer("fleet")
		Expect(w.soon()).To(write("install web:10"))
	})

	Context("that ran with a privilege", func() {
		const had = "placement: Management, scheduling: {priorityClassName: system-node-critical}"
		BeforeEach(func() {
			w.trusted = true
			w.useProfile(had)
			w.running(web)
			w.trusted = false
			w.joinWith(w.freezeAndRestart(web), web)
		})

		It("gets it back", func() {
			w.useProfile(had + ", clusterAutoscaler: {image: mended}")
			Expect(w.soon()).To(write("install web:10 in prod"))
			w.rollOut()
			w.soon()
			Expect(w.result("web")).To(warnOf(v1alpha1.ReasonProfileNotAllowed))
		})

		DescribeTable("gets no more", func(more string) {
			w.useProfile(had + ", " + more)
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotAllowed))
		},
			Entry(nil, "pod: {hostNetwork: true}"),
			Entry(nil, "replicas: 2"),
			Entry(nil, "clusterAutoscaler: {resources: {requests: {cpu: 64}}}"),
		)
	})

	It("brings no privilege from a workload cluster", func() {
		w.useProfile("pod: {hostNetwork: true}")
		w.running(web)
		w.joinWith(w.freezeAndRestart(web), web)
		w.useProfile("placement: Management, pod: {hostNetwork: true}")
		Expect(w.soon()).To(BeEmpty())
	})
})
