package scalerbinding

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
)

var _ = DescribeTable("A ClusterScalerProfile that does not select the Cluster",
	func(ctx context.Context, freeze bool, installedWith, dropped string, frozenBy, woken OmegaMatcher) {
		prod := &v1alpha1.ClusterScalerProfile{}
		prod.Name, prod.Spec.Profile.Freeze = "prod", freeze
		prod.Spec.ClusterSelector.MatchLabels = map[string]v1alpha1.LabelValue{"env": "prod"}
		o := binding.Observed{Binding: webBinding("prod"), Cluster: &clusterv1.Cluster{}}
		o.Binding.Status.InstalledWith.ClusterProfiles = []string{installedWith}
		o.Cluster.Annotations = map[string]string{v1alpha1.DropProfilesAnnotation: dropped}
		c := &Controller{Client: clientWith(prod, o.Binding)}
		Expect(c.observeProfiles(ctx, &o)).To(Succeed())
		Expect(o.FrozenBy).To(frozenBy)
		Expect(c.byClusterProfile(ctx, prod)).To(woken)
	},
	Entry("freezes a scaler that has its settings", true, "prod", "",
		ConsistOf(HavePrefix("ClusterScalerProfile prod")), HaveLen(1)),
	Entry("but not once it is dropped", true, "prod", "prod", BeEmpty(), HaveLen(1)),
	Entry("nor without freeze", false, "prod", "", BeEmpty(), HaveLen(1)),
	Entry("nor any other scaler", true, "deleted", "", BeEmpty(), BeEmpty()),
)
