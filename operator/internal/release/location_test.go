package release

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("A release's location", func() {
	It("has a name of its own in the management cluster, however long the cluster's", func() {
		name := func(cluster string) string {
			profile := &v1alpha1.ScalerProfileSpec{Placement: v1alpha1.PlacementManagement}
			w.key.Cluster = types.NamespacedName{Name: cluster}
			return locationFor(w.key, "cluster-autoscaler", profile, scalers.AWS).Name
		}
		long := strings.Repeat("c", 62)
		Expect(name(long + "1")).To(And(HaveLen(53), HavePrefix("ccc"), Not(Equal(name(long+"2")))))
	})

	DescribeTable("is", func(profile v1alpha1.ScalerProfileSpec, first scalers.Pool, at Location) {
		w.profiles["default"] = &profile
		w.running(first)
		Expect(w.revisions).To(HaveKey(at))
		Expect(w.result("web").Scaler).To(
			And(HaveField("Placement", at.Placement), HaveField("Namespace", at.Namespace), HaveField("Release", at.Name)))

		By("also where the management cluster is its own workload cluster")
		w.selfHosted = true
		w.restart()
		w.join(first)
		w.leave(gpu)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.memory.found.Locations).To(HaveExactElements(at))
	},
		Entry("kube-system", v1alpha1.ScalerProfileSpec{}, web, inWorkload),
		Entry("the profile's namespace", v1alpha1.ScalerProfileSpec{Namespace: "prod"}, web,
			Location{v1alpha1.PlacementWorkload, "prod", "cluster-autoscaler"}),
		Entry("beside the Cluster if the profile says so",
			v1alpha1.ScalerProfileSpec{Placement: v1alpha1.PlacementManagement}, web, inManagement),
		Entry("beside the Cluster in ClusterAPI mode", v1alpha1.ScalerProfileSpec{}, inClusterAPIMode(web), inManagement),
	)

	It("stays in the management cluster when a profile wants ClusterAPI mode elsewhere", func() {
		w.running(inClusterAPIMode(web))
		w.profile("default").Placement = v1alpha1.PlacementWorkload
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileConflict, "placement Workload"))
		Expect(w.result("web").Scaler.Placement).To(Equal(v1alpha1.PlacementManagement))
	})

	It("stays in the workload cluster when a profile wants Spot's agent elsewhere", func() {
		w.useSpot()
		w.running(web)
		w.profile("default").Placement = v1alpha1.PlacementManagement
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileConflict, "workload cluster"))
	})

	It("is found by the copy of the keys alone", func() {
		w.copiedKeys[inWorkload] = map[string][]byte{}
		w.leave(web)
		Expect(w.soon()).To(write("uninstall", "clean up"))
	})
})
