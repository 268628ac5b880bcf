package release

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("A foreign scaler", func() {
	const autoscaler = "mirror.example.com:5000/autoscaling/cluster-autoscaler"
	deploy := func(replicas int32, image string, args ...string) {
		deployment := appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "ours-by-hand"}}
		deployment.Spec.Replicas = &replicas
		deployment.Spec.Template.Spec.Containers = []corev1.Container{{Image: image, Args: args}}
		w.foreign.Deployments = []appsv1.Deployment{deployment}
	}
	renew := func() { w.foreign.Leases = []coordinationv1.Lease{leaseHeldSince(w.now)} }

	DescribeTable("keeps ours out until it has gone", func(arrange func(), words string) {
		arrange()
		w.check(web)
		w.soon()
		Expect(w.result("web")).To(say(v1alpha1.ReasonForeignScaler, words))
		w.join(web)
		Expect(w.soon()).To(BeEmpty())
		w.foreign = Foreign{}
		Expect(w.after(period)).To(write("install web:10"))
	},
		Entry("as a Deployment", func() { deploy(1, autoscaler) }, "default/ours-by-hand"),
		Entry("as one whose last pod is stopping", func() {
			deploy(0, autoscaler)
			w.foreign.Deployments[0].Status.Replicas = 1
		}, "default/ours-by-hand"),
		Entry("as Spot's agent", func() { deploy(1, "spotinst/spotinst-kubernetes-controller:v2") }, "default/ours-by-hand"),
		Entry("as an object with our name", func() { w.foreign.Objects = []map[string]string{nil} }, "has the name"),
		Entry("as a Helm release with our name", func() { w.foreign.Releases = []map[string]string{nil} }, "Helm release"),
		Entry("as the holder of the Lease", renew, "Lease kube-system/cluster-autoscaler"),
		Entry("as the holder of the Lease, beside our escalator", func() {
			w.addOurs(v1alpha1.ScalerEscalator, gpu.Name)
			renew()
		}, "Lease"),
	)

	DescribeTable("is no obstacle", func(arrange func()) {
		arrange()
		w.join(web)
		Expect(w.soon()).To(write("install web:10"))
	},
		Entry("with no replicas", func() { deploy(0, autoscaler) }),
		Entry("for another Cluster", func() {
			deploy(1, autoscaler, "--node-group-auto-discovery=clusterapi:clusterName=another")
		}),
		Entry("if it is an escalator", func() { deploy(1, "atlassian/escalator:v1") }),
		Entry("if its Lease has run out", func() {
			renew()
			w.now = w.now.Add(15 * time.Second)
		}),
		Entry("if its Lease was given up", func() {
			renew()
			w.foreign.Leases[0].Spec.HolderIdentity = nil
		}),
	)

	It("that comes later is reported, and stops every change but a stop", func() {
		w.running(web, gpu)
		deploy(1, autoscaler)
		w.join(entry("gpu", 8))
		Expect(w.later()).To(BeEmpty())
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonForeignScaler))
		w.leave(web)
		Expect(w.soon()).To(write("upgrade gpu:5"))
	})

	It("is not what holds the Lease once ours is installed", func() {
		w.running(web)
		w.now = w.now.Add(10 * period)
		renew()
		w.reconcile()
		Expect(w.result("web")).To(beMet())
	})

	Context("may be our own pod from before a move, so a bound pool", func() {
		BeforeEach(func() {
			renew()
			w.join(web)
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStopping, "Lease"))
			Expect(w.last.RequeueAfter).To(Equal(2 * time.Second))
		})

		It("waits for the Lease to run out", func() {
			Expect(w.after(15 * time.Second)).To(write("install web:10"))
		})

		It("is refused once the Lease has been renewed for a whole term", func() {
			for _, reason := range []string{v1alpha1.ReasonScalerStopping, v1alpha1.ReasonForeignScaler} {
				w.now = w.now.Add(10 * time.Second)
				renew()
				Expect(w.reconcile()).To(BeEmpty())
				Expect(w.result("web")).To(say(reason, "Lease"))
			}
		})
	})
})

var _ = Describe("A scaler of ours that excludes another", func() {
	DescribeTable("keeps it out until it has gone", func(arrange func(), holder string) {
		arrange()
		w.check(web)
		w.soon()
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerConflict, "bindings for "+holder))
		Expect(w.reserved).To(BeFalse())

		w.reservedBy = ""
		clear(w.deployments)
		w.soon()
		Expect(w.result("web")).To(beMet())
		Expect(w.reserved).To(BeTrue())
	},
		Entry("if it is cluster-autoscaler", func() {
			w.useSpot()
			w.addOurs(v1alpha1.ScalerClusterAutoscaler, gpu.Name)
		}, "cluster-autoscaler"),
		Entry("if it is Spot, known only from the cluster", func() { w.addOurs(v1alpha1.ScalerSpot, gpu.Name) }, "spot"),
		Entry("if it is only about to be installed", func() { w.reservedBy = v1alpha1.ScalerSpot }, "spot"),
	)

	It("does not unseat one that is installed", func() {
		w.running(web)
		w.reservedBy = v1alpha1.ScalerSpot
		w.soon()
		Expect(w.result("web")).To(beMet())
	})
})
