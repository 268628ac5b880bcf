package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func pointAt(pool *testbed.Pool, kind, name string) {
	GinkgoHelper()
	Expect(bed.Management.Merge(ctx, pool.Object(),
		fmt.Sprintf("spec: {template: {spec: {infrastructureRef: {kind: %s, name: %s}}}}", kind, name))).To(Succeed())
}

var _ = Describe("One group has one owner", func() {
	const ownedBy = "sigs.k8s.io/cluster-api-provider-aws/cluster/"
	awsPool := func() string {
		return fmt.Sprintf(
			"spec: {minSize: 0, maxSize: 10, subnets: [{id: %s}], awsLaunchTemplate: {instanceType: m5.large, sshKeyName: '', "+
				"ami: {id: %s}}}",
			bed.AWS.Subnets[0], testbed.LinuxImage)
	}

	It("so a copy of a pool that kept its infrastructureRef is refused, and a bound pool that takes another's leaves the "+
		"scaler", func() {
		original, other := addPool("web", 3), addPool("other", 1)
		bound, unharmed := bindReady(other), keepsInstances(original)
		copied := must(original.Get(ctx))
		copied.ObjectMeta, copied.Spec.ProviderIDList = metav1.ObjectMeta{Namespace: cluster.Name, Name: "copy"}, nil
		Expect(bed.Management.Create(ctx, copied)).To(Succeed())
		awaitReads(2)
		changes := changesSince()
		b := bindAs("copy", "copy")
		Eventually(b.ready).Should(beFalse("ForeignGroup", "belongs to MachinePool web"))
		Expect(b.condition(v1alpha1.ConditionStalled)()).To(beTrue("ForeignGroup"))
		Consistently(changes).Should(BeEmpty())

		bindReady(original)
		tags, node := must(tagsOf(original)()), must(other.RegisterNodes(ctx))[0]
		editNode(node, beingRemoved)
		pointAt(other, "AWSMachinePool", original.GroupName)
		Eventually(bound.ready).Should(beFalse("ForeignGroup", "belongs to MachinePool web"))
		Eventually(scaledGroups).Should(ConsistOf("0:10:web"))
		Eventually(nodeSpec(node)).Should(beSchedulable)
		bound.deleteAndWait()
		Expect(tagsOf(original)()).To(Equal(tags))
		Expect(tagsOf(other)()).NotTo(HaveKey(HavePrefix(templateAt)))
		unharmed()
	})

	It("so a pool whose name is that of another Cluster's group is refused", func() {
		neighbour := must(bed.NewCluster(ctx, cluster.Name+"-neighbour"))
		DeferCleanup(neighbour.Remove, ctx)
		theirs := must(neighbour.AddPool(ctx, "batch", testbed.PoolSpec{Replicas: new(int32(4))}))
		Expect(theirs.AwaitProvider(ctx)).To(Succeed())
		// With no bootstrap data, CAPA does not get as far as the group.
		pool := must(cluster.AddPoolOf(ctx, "MachinePool", theirs.GroupName, "AWSMachinePool", awsPool(),
			testbed.PoolSpec{Replicas: new(int32(4)), Pool: "spec: {template: {spec: {bootstrap: {dataSecretName: absent}}}}"}))
		changes := changesSince()
		b := bind(pool)
		Eventually(b.ready).Should(beFalse("ForeignGroup", "belongs to Cluster "+neighbour.Name, "do not delete"))

		By("also if the two Clusters have one name, until the provider has recorded the group")
		Expect(bed.AWS.Tag(ctx, theirs.GroupName, map[string]string{ownedBy + cluster.Name: "owned"})).To(Succeed())
		Eventually(b.ready).Should(beFalse("WaitingForProvider", "has not recorded it", "do not delete"))

		By("or if the provider has recorded a group in another account")
		const elsewhere = "arn:aws:autoscaling:us-east-1:999999999999:autoScalingGroup:1:autoScalingGroupName/batch"
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "spec: {providerID: '"+elsewhere+"'}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("ForeignGroup", elsewhere))
		Expect(changes()).To(BeEmpty())

		By("or if both have recorded it, and the other is bound")
		Expect(bed.Management.Manifest(ctx,
			"{apiVersion: scalerbinding.dev/v1alpha1, kind: ScalerBinding, metadata: {name: batch, namespace: "+neighbour.Name+
				"}, spec: {poolRef: {name: batch}, scaler: cluster-autoscaler}}")).To(Succeed())
		must(bed.Management.Run(ctx, "kubectl", "wait", "-n", neighbour.Name, "--for=condition=Ready", "sb/batch",
			"--timeout=60s"))
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(),
			"spec: {providerID: '"+*must(theirs.Group(ctx)).Raw.AutoScalingGroupARN+"'}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("ForeignGroup", "ScalerBinding "+neighbour.Name+"/batch"))
		Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
		Expect(releases()).To(BeEmpty())
	})

	It("so a scale set that is tagged for another Cluster is refused", func() {
		group := useAzure()
		pool, _ := addScaleSet(group, "web", 2)
		bed.Azure().With(group, "Set-web", func(set *azureserver.ScaleSet) {
			set.Tags["sigs.k8s.io_cluster-api-provider-azure_cluster_staging"] = "owned"
		})
		Eventually(bind(pool, bounded).ready).Should(beFalse("ForeignGroup", "belongs to Cluster staging"))
		Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
		Expect(tagsOn(group, "Set-web")).To(HaveLen(2))
	})

	DescribeTable("so a copy of an infrastructure object that kept its group's name is refused",
		func(kind, spec, scaler string) {
			if strings.HasPrefix(kind, "AWS") {
				Expect(cluster.BecomeEKS(ctx)).To(Succeed())
			}
			must(cluster.AddPoolOf(ctx, "MachinePool", "web", kind, spec, testbed.PoolSpec{}))
			must(cluster.AddPoolOf(ctx, "MachinePool", "copy", kind, spec, testbed.PoolSpec{}))
			changes := changesSince()
			Eventually(apply("copy", "poolRef: {name: copy}", "scaler: "+scaler, bounded).ready).
				Should(beFalse("ForeignGroup", "of MachinePool web"))
			Eventually(apply("web", "poolRef: {name: web}", "scaler: "+scaler, bounded).ready).
				Should(beFalse("ForeignGroup", "of MachinePool copy"))
			Expect(changes()).To(BeEmpty())
		},
		Entry("on EKS", "AWSManagedMachinePool", "spec: {eksNodegroupName: web}", "cluster-autoscaler"),
		Entry("on AKS", "AzureManagedMachinePool", "spec: {name: web, mode: User, sku: small}", "aks"),
	)

	It("so a bound AKS pool is reported once it has a copy, and leaves another's object alone when it is unbound", func() {
		agentPool := func(name, agentPool string) *testbed.Pool {
			return must(cluster.AddPoolOf(ctx, "MachinePool", name, "AzureManagedMachinePool",
				"{spec: {name: "+agentPool+
					", mode: User, sku: small, scaling: {minSize: 2, maxSize: 5}}, status: {ready: true, replicas: 3}}",
				testbed.PoolSpec{Replicas: new(int32(3)), Pool: "metadata: {annotations: {" + mark + ": aks}}"}))
		}
		pool := agentPool("web", "web")
		b := apply("web", "poolRef: {name: web}", "scaler: aks", bounded)
		Eventually(b.ready).Should(beTrue("Ready"))
		other := agentPool("copy", "web")
		copied := other.Infrastructure()
		Eventually(b.ready).Should(beFalse("ForeignGroup", "of MachinePool copy"))

		owner := "{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool, name: copy, uid: " + string(must(other.Get(ctx)).
			UID) + "}"
		Expect(bed.Management.Merge(ctx, copied,
			"{metadata: {ownerReferences: ["+owner+"]}, spec: {scaling: {maxSize: 9}}}")).To(Succeed())
		pointAt(pool, "AzureManagedMachinePool", copied.GetName())
		Eventually(b.ready).Should(beFalse("ForeignGroup", "belongs to MachinePool copy"))
		b.deleteAndWait()
		Expect(bed.Management.Run(ctx, "kubectl", "get", "azuremanagedmachinepool", "-n", cluster.Name, copied.GetName(),
			"-o", "jsonpath={.spec.scaling.maxSize}")).To(Equal("9"))
	})

	It("so a group that is not recorded leaves the scaler, and does not hold up a deletion", func() {
		pool := addPool("web", 2)
		b := bindReady(pool)
		bindReady(addPool("other", 1))
		pauseProvider(pool)
		bed.KillOperator()
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "spec: {providerID: null}")).To(Succeed())
		// Format 1 gave the scaler such a group, and its claim names no object.
		Expect(bed.Management.Merge(ctx, pool.Object(),
			`metadata: {annotations: {scalerbinding.dev/claim: '{"binding":"web"}'}}`)).To(Succeed())
		startOperator()
		Eventually(scaledGroups).Should(ConsistOf("0:10:other"))
		b.deleteAndWait()
		Expect(annotationsOf(pool)()).To(HaveKey(mark))
	})

	It("so our tags go from a group when its pool turns to another", func() {
		pool := addPool("web", 2)
		b, next := bindReady(pool), cluster.Name+"-next"
		pauseProvider(pool)
		Expect(bed.Management.ApplyInfrastructure(ctx, "AWSMachinePool", cluster.Name, next, awsPool())).To(Succeed())
		pointAt(pool, "AWSMachinePool", next)
		Eventually(scaledGroups).Should(ConsistOf("0:10:next"))
		ours := HaveKey(MatchRegexp("node-template|scalerbinding"))
		Eventually(tagsOf(pool)).ShouldNot(ours)
		Expect(bed.AWS.Group(ctx, next)).To(HaveField("Tags", ours))
		b.deleteAndWait()
		Expect(bed.AWS.Group(ctx, next)).NotTo(HaveField("Tags", ours))
	})

	DescribeTable("so an exported binding is admitted as a new one is", func(withStatus bool) {
		pool := addPool("web", 2)
		b := bindReady(pool)
		exported := must(b.get())
		restore := func() {
			GinkgoHelper()
			bed.KillOperator()
			restored := exported.DeepCopy()
			restored.ResourceVersion, restored.UID = "", ""
			Expect(bed.Management.Create(ctx, restored)).To(Succeed())
			if restored.Status = exported.Status; withStatus {
				restored.Status.Conditions = nil
				Expect(bed.Management.Status().Update(ctx, restored)).To(Succeed())
			}
			startOperator()
		}
		b.deleteAndWait()
		pauseProvider(pool)
		Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {replicas: 5}")).To(Succeed())
		restore()
		Eventually(b.ready).Should(beFalse("WaitingForProvider", "5 replicas"))
		Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
		resumeProvider(pool)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(sizeOf(pool)()).To(Equal(5))

		By("but carries on at once with a pool that is still claimed")
		bed.KillOperator()
		starts := cluster.Scalers.Starts()
		b.delete()
		Expect(client.IgnoreNotFound(bed.Management.Merge(ctx, b.object(), "metadata: {finalizers: null}"))).To(Succeed())
		restore()
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(cluster.Scalers.Starts()).To(Equal(starts))
	},
		Entry("from its manifest", false),
		Entry("from a backup with its status", true),
	)

	It("and a restored binding that is refused still frees the nodes of its pool", func() {
		pool := addPool("web", 2)
		b, node := bindReady(pool), must(pool.RegisterNodes(ctx))[0]
		editNode(node, beingRemoved)
		bed.KillOperator()
		Expect(bed.Management.Merge(ctx, b.object(), "metadata: {finalizers: null}")).To(Succeed())
		Expect(bed.Management.Merge(ctx, pool.Object(), "metadata: {annotations: {"+mark+": 'false'}}")).To(Succeed())
		startOperator()
		Eventually(nodeSpec(node)).Should(beSchedulable)
	})

	It("and a binding keeps its mode when its pool turns to a kind that has another", func() {
		pool := addPool("web", 2)
		node := must(pool.RegisterNodes(ctx))[0]
		b := bindReady(pool, bounded)
		editNode(node, beingRemoved)
		Expect(bed.Management.ApplyInfrastructure(ctx, "ExampleMachinePool", cluster.Name, "web",
			"{spec: {}, status: {infrastructureMachineKind: ExampleMachine}}")).To(Succeed())
		pointAt(pool, "ExampleMachinePool", "web")
		Eventually(b.ready).Should(beFalse("UnsupportedPool", "bound in mode Cloud"))
		Expect(b.status()).To(HaveField("Mode", v1alpha1.ModeCloud))
		Eventually(nodeSpec(node)).Should(beSchedulable)

		pauseProvider(pool)
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 4)).To(Succeed())
		b.deleteAndWait()
		Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
		Expect(replicasOf(pool)()).To(Equal(4), "CAPA still has the old group")
		Expect(tagsOf(pool)()).NotTo(HaveKey(HavePrefix(templateAt)))
	})
})
