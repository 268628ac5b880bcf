package release

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("An uninstall", Label("guard"), func() {
	kinds := func() (names []string) {
		for _, kind := range performed[Uninstall]().Kinds {
			names = append(names, kind.Kind)
		}
		return names
	}

	It("guard 16: deletes last whatever leads back to the rest", func() {
		w.running(web)
		w.leave(web)
		Expect(w.soon()).To(write("uninstall"))
		Expect(w.labelledLease).To(Equal("kube-system"))
		Expect(kinds()).To(Equal([]string{
			"ServiceAccount", "ConfigMap", "RoleBinding", "Role", "ServiceMonitor", "Service", "PodDisruptionBudget",
			"ClusterRoleBinding", "ClusterRole", "Deployment", "Secret",
		}))

		Expect(w.soon()).To(BeEmpty(), "while the pod could write its Lease again")
		w.endPods()
		Expect(w.soon()).To(write("clean up"))
		Expect(performed[DeleteLeaseAndStatus]().Objects).To(HaveExactElements(
			HaveField("Name", "cluster-autoscaler-status"), HaveField("Name", "cluster-autoscaler")))
		Expect(w.later()).To(BeEmpty())
	})

	It("guard 16: is finished after a restart, by the labels on its Lease", func() {
		w.profile("default").Placement, w.profile("default").Namespace = v1alpha1.PlacementManagement, "scalers"
		w.running(web)
		w.leave(web)
		Expect(w.soon()).To(write("uninstall in prod"))
		Expect(kinds()).NotTo(ContainElement(HavePrefix("Cluster")))
		w.endPods()
		w.restart()
		w.leave(web)
		Expect(w.soon()).To(write("clean up"))
		Expect(performed[DeleteLeaseAndStatus]().Objects).To(HaveEach(HaveField("Namespace", "scalers")))
	})

	It("is tried again when it fails, and the pool is not out meanwhile", func() {
		w.running(web)
		w.leave(web)
		w.failing["Uninstall"] = errors.New("denied")
		Expect(w.soon()).To(write("uninstall"))
		Expect(w.result("web")).To(say(v1alpha1.ReasonReleaseFailed, "denied"))
		clear(w.failing)
		Expect(w.soon()).To(write("uninstall"))
	})

	It("guard 16: has stopped the old pod before the scaler starts in another namespace", func() {
		w.running(web)
		w.profile("default").Namespace = "scalers"
		Expect(w.soon()).To(write("uninstall"))
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStopping, "pod kube-system/revision-1"))
		w.endPods()
		Expect(w.soon()).To(write("clean up", "install web:10 in scalers"))
		Expect(w.result("web").Scaler.Namespace).To(Equal("scalers"))
	})

	It("guard 16: is waited for in the management cluster, even after a restart", func() {
		w.profile("default").Placement = v1alpha1.PlacementManagement
		w.running(web)
		w.profile("default").Placement = v1alpha1.PlacementWorkload
		Expect(w.soon()).To(write("uninstall in prod"))
		w.restart()
		w.join(web)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStopping, "pod prod/revision-1"))
		w.endPods()
		Expect(w.soon()).To(write("clean up", "install web:10"))
	})

	It("guard 11: loses no silent binding's entry in a move", func() {
		w.running(web, gpu)
		w.restart()
		w.join(web)
		w.profile("default").Namespace = "scalers"
		Expect(w.soon()).To(write("uninstall"))
		w.endPods()
		Expect(w.soon()).To(write("clean up", "install gpu:5 web:10 in scalers"))
	})

	It("removes a second copy, and leaves the one that is wanted", func() {
		w.running(web)
		stray := Location{v1alpha1.PlacementWorkload, "stray", "cluster-autoscaler"}
		w.revisions[stray] = &revision{}
		Expect(w.later()).To(write("uninstall in stray"))
		Expect(w.result("web")).To(beMet())
	})
})
