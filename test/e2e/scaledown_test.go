package e2e

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// setOwnThreshold gives a group a tag that the operator must not change.
func setOwnThreshold(pool *testbed.Pool) {
	GinkgoHelper()
	Eventually(sizeOf(pool)).Should(BeZero())
	must(bed.AWS.Autoscaling.CreateOrUpdateTags(ctx, &autoscaling.CreateOrUpdateTagsInput{Tags: []astypes.Tag{{
		ResourceId: &pool.GroupName, ResourceType: new("auto-scaling-group"), PropagateAtLaunch: new(false),
		Key:   new("k8s.io/cluster-autoscaler/node-template/autoscaling-options/scaledownutilizationthreshold"),
		Value: new("0.6"),
	}}}))
}

var _ = DescribeTable("Under the real autoscaler, empty nodes stay while scale-down is disabled, and then go",
	Label("real-scaler"), slowest, func(kind string, methods map[string]v1alpha1.ScaleDownMethod) {
		cluster.Scalers.UseRealScalers()
		Expect(cluster.RunControllers(ctx)).To(Succeed())
		applyProfile("default", "{clusterAutoscaler: "+testbed.QuickAutoscaler+"}")
		setInProfile := func(state string) {
			GinkgoHelper()
			profile := testbed.Object("scalerbinding.dev/v1alpha1", "ScalerProfile", cluster.Name, "default")
			Expect(bed.Management.Merge(ctx, profile, "spec: {clusterAutoscaler: {scaleDown: "+state+"}}")).To(Succeed())
		}
		setInProfile("Disabled")
		bindOne := func(name, options string) binding {
			return apply(name, "poolRef: {kind: "+kind+", name: "+name+"}", "scaler: cluster-autoscaler",
				"minReplicas: 0", "maxReplicas: 1", "clusterAutoscaler: "+options)
		}
		shrinking, kept := must(cluster.AddWorkers(ctx, kind, "shrinking")), map[string]*testbed.Pool{}
		for name, method := range methods {
			if kept[name] = must(cluster.AddWorkers(ctx, kind, name)); method == v1alpha1.ScaleDownByNodeAnnotations {
				setOwnThreshold(kept[name])
			}
		}
		bindings := map[string]binding{"shrinking": bindOne("shrinking", "{scaleDown: Enabled}")}
		for name := range kept {
			bindings[name] = bindOne(name, "{}")
		}

		By("every pool grows")
		Expect(cluster.RunJobs(ctx, len(bindings))).To(Succeed())
		Eventually(cluster.BusyNodes).WithArguments(ctx).WithTimeout(2 * time.Minute).Should(HaveLen(len(bindings)))
		for _, b := range bindings {
			Eventually(b.ready).Should(beTrue("Ready"))
		}
		starts := cluster.Scalers.Starts()

		By("only the one that is Enabled shrinks")
		Expect(cluster.RunJobs(ctx, 0)).To(Succeed())
		Eventually(shrinking.Nodes).WithTimeout(2 * time.Minute).Should(BeEmpty())
		Consistently(func(g Gomega) {
			for name, pool := range kept {
				nodes, err := pool.Nodes()
				g.Expect(nodes, err).To(HaveLen(1))
				var node corev1.Node
				g.Expect(cluster.Workload.Get(ctx, client.ObjectKey{Name: nodes[0]}, &node)).To(Succeed())
				g.Expect(node.Spec.Taints).To(HaveEach(HaveField("Key", "team")))
				annotated := node.Annotations[scalers.ScaleDownDisabledAnnotation] == "true"
				g.Expect(annotated).To(Equal(methods[name] == v1alpha1.ScaleDownByNodeAnnotations), "whether %s is annotated", name)
				g.Expect(bindings[name].status()).To(HaveField("ScaleDown", Equal(&v1alpha1.ScaleDownStatus{
					State: v1alpha1.ScaleDownDisabled, SetBy: "ScalerProfile default", Method: methods[name],
				})))
			}
		}).WithTimeout(8 * time.Second).Should(Succeed())

		By("and the others once the profile lets them")
		setInProfile("Enabled")
		for _, pool := range kept {
			Eventually(pool.Nodes).WithTimeout(2 * time.Minute).Should(BeEmpty())
		}
		Expect(cluster.Scalers.Starts()).To(Equal(starts))
	},
	Entry("in Cloud mode", "MachinePool", map[string]v1alpha1.ScaleDownMethod{
		"kept": v1alpha1.ScaleDownByGroupTags, "tagged": v1alpha1.ScaleDownByNodeAnnotations,
	}),
	Entry("in ClusterAPI mode", "MachineDeployment",
		map[string]v1alpha1.ScaleDownMethod{"kept": v1alpha1.ScaleDownByPoolAnnotations}),
)
