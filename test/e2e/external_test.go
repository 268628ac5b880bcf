package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("An external scaler", func() {
	It("gets the mark, the mirror and the capacity, and keeps them until a scaler of ours has taken over", func() {
		web := addPool("web", 2)
		must(web.RegisterNodes(ctx))
		// A plan that is made before CAPA has listed the instances has one more annotation.
		nudge(web)
		Eventually(web.Get).WithArguments(ctx).Should(HaveField("Spec.ProviderIDList", HaveLen(2)))
		batch := must(cluster.AddPoolOf(ctx, "MachineDeployment", "batch", "ExampleMachineTemplate",
			"{spec: {}, status: {capacity: {cpu: 8, memory: 32Gi}}}", testbed.PoolSpec{}))
		Expect(bed.Management.Manifest(ctx, fmt.Sprintf("{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, "+
			"metadata: {namespace: %s, name: batch, annotations: {%s: '0', %s: '4', %slabels: team=a}}}",
			cluster.Name, minSize, maxSize, capacity), client.FieldOwner("capi-topology"))).To(Succeed())

		generated := plugin("", "generate", cluster.Name, "--external")
		expectPlanToComeTrue(generated.Out, allReady("web", "batch"),
			"ScalerBinding", "ScalerBinding", "MachinePool", "MachineDeployment", "Tags")
		b := binding("web")
		Expect(b.condition(v1alpha1.ConditionScalerReady)()).To(beTrue("NotNeeded"))
		Expect(b.health()).To(And(HaveField("ArgoCD", "Healthy"), HaveField("Message", ContainSubstring("external"))))
		Expect(must(b.status()).Capacity.Sources.Resources).To(ContainElement(v1alpha1.SourceObserved))
		Expect(annotationsOf(batch)()).To(And(Not(HaveKey(mark)), HaveKeyWithValue(capacity+"cpu", "8"),
			HaveKeyWithValue(capacity+"labels", "team=a"), HaveKeyWithValue(maxSize, "4")))
		Expect(plugin("", "status").Out).To(ContainSubstring("external, which someone else runs"))
		Expect(plugin("", "iam", cluster.Name).Out).To(ContainSubstring("autoscaling:CreateOrUpdateTags"))
		Expect(plugin("{apiVersion: v1, kind: Pod, spec: {containers: [{name: c, resources: {requests: {cpu: 6}}}]}}",
			"why", cluster.Name, "-f", "-").Out).To(And(ContainSubstring("✓ batch"), ContainSubstring("someone else")))
		binding("batch").deleteAndWait()

		By("the binding is changed while the old scaler runs on")
		changed := bindingFile("web", "poolRef: {name: web}, scaler: cluster-autoscaler")
		Expect(plugin(changed, planArgs()...).Out).To(ContainSubstring("+++ planned: HelmRelease"))
		Expect(cluster.Workload.Manifest(ctx, fmt.Sprintf(handInstalled, "kube-system", "theirs", 1))).To(Succeed())
		Expect(plugin(changed, planArgs()...).Err).To(ContainSubstring("ForeignScaler"))
		tags := must(tagsOf(web)())
		Expect(tags).To(HaveKey(templateAt + "resources/cpu"))
		b.edit("scaler: cluster-autoscaler")
		Eventually(b.ready).Should(beFalse("ForeignScaler", "theirs"))
		pauseProvider(web)
		Expect(bed.AWS.Resize(ctx, web.GroupName, 5)).To(Succeed())
		Eventually(replicasOf(web)).Should(Equal(5))
		instances := must(instancesOf(web)())
		resumeProvider(web)
		Expect(releases()).To(BeEmpty())
		Expect(annotationsOf(web)()).To(HaveKeyWithValue(mark, "external"))

		By("the old scaler goes")
		Expect(cluster.Workload.Delete(ctx, testbed.Object("apps/v1", "Deployment", "kube-system", "theirs"))).To(Succeed())
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(scaledGroups()).To(ConsistOf(HaveSuffix(":web")))
		Expect(annotationsOf(web)()).To(HaveKeyWithValue(mark, "cluster-autoscaler"))
		Expect(tagsOf(web)()).To(Equal(tags))
		Expect(instancesOf(web)()).To(ConsistOf(instances))
		Expect(b.events()).NotTo(ContainElement(BeElementOf("HandedBack", "LeftMarked", "MarkRestored")))
	})
})
