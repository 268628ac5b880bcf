package release

import (
	"errors"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

var _ = Describe("A pool that leaves", Label("guard"), func() {
	BeforeEach(func() {
		w.running(web, gpu)
		w.leave(web)
	})
	upgraded := func() {
		GinkgoHelper()
		Expect(w.soon()).To(write("upgrade gpu:5"))
	}

	It("has no result while the upgrade is only put off", func() {
		Expect(w.reconcile()).To(BeEmpty())
		Expect(w.result("web")).To(BeNil())
		Expect(w.result("gpu")).To(beMet())
	})

	DescribeTable("is not out", func(arrange func(), holder string) {
		upgraded()
		arrange()
		w.reconcile()
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStopping, "waiting for "+holder))
		Expect(w.last.RequeueAfter).To(BeNumerically("<", time.Second))
	},
		Entry("guard 10: while the old pod runs", func() { w.stall(cannotPull) }, "pod kube-system/revision-1"),
		Entry("guard 10: while the old pod terminates", func() { w.startPod() }, "pod kube-system/revision-1"),
		Entry("guard 10: while a pod lists it under another binding's name", func() {
			w.startPod()
			w.remove("web", w.store.Withdraw)
			w.submit("rescue", membership.Leave{Pool: web.Name})
			w.reconcile()
			Expect(w.result("rescue")).To(say(v1alpha1.ReasonScalerStopping))
			w.leave(web)
		}, "pod kube-system/revision-1"),
		Entry("guard 10: while an old ReplicaSet may start a pod", func() {
			old := appsv1.ReplicaSet{ObjectMeta: w.pods[0].ObjectMeta}
			old.Spec.Template.Annotations = w.pods[0].Annotations
			w.replicaSets = append(w.replicaSets, old)
			w.rollOut()
		}, "ReplicaSet kube-system/revision-1"),
		Entry("guard 10: while the Deployment's controller has not seen the change", func() { w.pods = nil },
			"Deployment kube-system/cluster-autoscaler"),
		Entry("guard 10: while the Deployment counts a pod that was not listed", func() {
			w.stall(cannotPull)
			w.pods = w.pods[1:]
		}, "Deployment kube-system/cluster-autoscaler"),
		Entry("guard 10: while another of our scalers lists it", func() {
			w.rollOut()
			w.addOurs(v1alpha1.ScalerEscalator, web.Name)
		}, "Deployment kube-system/escalator"),
		Entry("guard 10: while a pod in the management cluster lists it", func() {
			w.startPod()
			w.pods[0].at, w.pods[0].Namespace = inManagement, "prod"
			w.restart()
			w.leave(web)
		}, "pod prod/revision-1"),
	)

	DescribeTable("is out", func(arrange func()) {
		upgraded()
		arrange()
		w.reconcile()
		Expect(w.result("web")).To(beMet())
	},
		Entry("once the old pod has gone", func() { w.rollOut() }),
		Entry("or has failed for good", func() {
			w.startPod()
			w.pods[0].Status.Phase = corev1.PodFailed
		}),
		Entry("even if the new pod cannot start", func() {
			w.pods = nil
			w.stall(cannotPull)
		}),
	)

	It("guard 10: is not out while the record has it, with no pod at all", func() {
		w.pods, w.failing["Apply"] = nil, errors.New("denied")
		delete(w.deployments, inWorkload)
		upgraded()
		Expect(w.result("web")).To(say(v1alpha1.ReasonReleaseFailed, "denied"))
	})

	It("guard 10: is not out when the pods cannot be read", func() {
		upgraded()
		w.rollOut()
		w.failing["ReadPods"] = errors.New("timed out")
		w.reconcile()
		Expect(w.result("web")).To(say(v1alpha1.ReasonReleaseFailed, "timed out"))
	})

	It("stays out through the rollout of another pool's change", func() {
		upgraded()
		w.rollOut()
		w.reconcile()
		w.join(entry("gpu", 6))
		Expect(w.soon()).To(write("upgrade gpu:6"))
		Expect(w.result("web")).To(beMet())
	})

	It("guard 9: is not out for a later request because it was for an earlier one", func() {
		upgraded()
		w.rollOut()
		w.reconcile()
		Expect(w.result("web")).To(beMet())
		w.join(web)
		w.leave(web)
		w.addOurs(v1alpha1.ScalerEscalator, web.Name)
		w.reconcile()
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStopping))
	})

	It("guard 9: gets no result for a request that came during the reconcile", func() {
		upgraded()
		w.rollOut()
		w.before["ReadPods"] = func() {
			w.join(web)
			w.leave(web)
		}
		w.reconcile()
		Expect(w.result("web")).To(BeNil())
	})
})

var _ = Describe("A Check", func() {
	It("passes in an empty cluster with no write, and no look at the management cluster", func() {
		w.check(web)
		Expect(w.reconcile()).To(BeEmpty())
		Expect(w.result("web")).To(beMet())
		Expect(w.did()).To(Equal([]string{"Connect", "Observe", "ReadConfig", "Reserve", "FindForeign"}))
		Expect(performed[Observe]().Scope).To(Equal(Scope{Workload: true}))
	})

	It("says that an old pod knows a pool which was created again", func() {
		w.running(web, gpu)
		w.check(web)
		w.reconcile()
		Expect(w.result("web")).To(And(say(v1alpha1.ReasonScalerStopping), HaveField("Known", true)))
	})

	It("waits for another of our scalers to forget the pool", func() {
		w.addOurs(v1alpha1.ScalerEscalator, web.Name)
		w.check(web)
		w.reconcile()
		Expect(w.result("web")).To(And(say(v1alpha1.ReasonScalerStopping, "escalator"), HaveField("Known", false)))
	})

	It("leaves a marked pool in", func() {
		w.running(web)
		w.submit("web", membership.Check{Pool: web, Profile: anyProfile, Marked: true})
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(beMet())
	})

	It("is refused for a version of Kubernetes that the scaler does not have", func() {
		w.workload.Minor = 29
		w.check(web)
		w.reconcile()
		Expect(w.result("web")).To(say(v1alpha1.ReasonUnsupportedVersion, "1.29"))
	})
})

var _ = Describe("A binding is told", func() {
	It("that a pool which it only keeps is not in yet", func() {
		w.keep(web)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonPending))
	})

	It("of the version that still runs, until its successor does", func() {
		w.running(inClusterAPIMode(web))
		Expect(w.published().UpsetsRollouts).To(BeTrue())
		Expect(w.result("web").Bounds).To(BeNil(), "since the pool's annotations hold them")
		w.workload.Minor = 35
		Expect(w.soon()).To(write("upgrade web:10 in prod"))
		w.stall(cannotPull)
		w.reconcile()
		Expect(w.published().UpsetsRollouts).To(BeTrue())
		Expect(w.result("web").Scaler.Image).To(HaveSuffix(":v1.34.5"))

		w.rollOut()
		Expect(w.reconcile()).To(BeEmpty())
		Expect(w.published().UpsetsRollouts).To(BeFalse())
		Expect(w.result("web").Scaler.Image).To(HaveSuffix(":v1.35.2"))
	})

	It("of someone else's ConfigMap only if its pool needs that name", func() {
		const name = "cluster-autoscaler-priority-expander"
		preferred := gpu
		preferred.Priority, w.foreignConfigMap = new(int32(7)), name
		w.running(web, preferred)
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonForeignScaler, "priority-expander"))
		Expect(w.result("web")).To(beMet())

		w.foreignConfigMap = ""
		Expect(w.after(period)).To(BeEmpty())
		Expect(w.result("gpu")).To(beMet())
		Expect(w.configMaps[name]).To(HaveKeyWithValue("priorities", "0: [\"^web$\"]\n7: [\"^gpu$\"]\n"))

		w.join(gpu)
		Expect(w.soon()).To(write("upgrade gpu:5 web:10"))
		Expect(w.configMaps).To(BeEmpty())
	})
})
