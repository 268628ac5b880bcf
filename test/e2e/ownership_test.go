package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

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

	It("so a pool whose name is that of another Cluster's group is refused", Label("matrix"), func() {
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

	DescribeTable("so a copy of an infrastructure object that kept its group's name is refused",
		Label("matrix"), func(kind, spec, scaler string) {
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
		Entry("on AKS", "AzureManagedMachinePool", "spec: {name: web, mode: User, sku: Standard_D2s_v3}", "aks"),
	)

	It("so a bound AKS pool is reported once it has a copy, and leaves another's object alone when it is unbound", func() {
		agentPool := func(name, agentPool string) *testbed.Pool {
			return must(cluster.AddPoolOf(ctx, "MachinePool", name, "AzureManagedMachinePool",
				"{spec: {name: "+agentPool+
					", mode: User, sku: Standard_D2s_v3, scaling: {minSize: 2, maxSize: 5}}, status: {ready: true, replicas: 3}}",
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
})
