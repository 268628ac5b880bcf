package e2e

import (
	"net/http"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const (
	beingRemoved = `spec: {unschedulable: true, taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1", effect: ` +
		`NoSchedule}]}`
	candidate = `spec: {taints: [{key: DeletionCandidateOfClusterAutoscaler, value: "1", effect: PreferNoSchedule}, ` +
		`{key: own, effect: NoSchedule}]}`
)

var beSchedulable = And(HaveField("Unschedulable", false), HaveField("Taints", BeEmpty()))

var _ = Describe("Unbinding", func() {
	It("leaves the same instances, launch template and tags, even if the group has just grown", func() {
		pool := addPool("web", 40, testbed.PoolSpec{Infrastructure: "maxSize: 50"})
		Expect(bed.AWS.Tag(ctx, pool.GroupName, map[string]string{templateAt + "label/owner": "platform"})).To(Succeed())
		original, version, tags := must(instancesOf(pool)()), must(pool.LaunchTemplateVersion(ctx)), must(tagsOf(pool)())
		b := bindReady(pool)
		Expect(instancesOf(pool)()).To(ConsistOf(original))

		// With CAPA and the scaler both quiet, only the operator can get the new size into the pool in time.
		pauseProvider(pool)
		cluster.Scalers.Silence(true)
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 43)).To(Succeed())
		b.deleteAndWait()
		grown := must(instancesOf(pool)())
		Expect(grown).To(And(HaveLen(43), ContainElements(original)))
		Expect(replicasOf(pool)()).To(Equal(43))
		Expect(annotationsOf(pool)()).To(Equal(map[string]string{minSize: "0", maxSize: "50"}))

		resumeProvider(pool)
		Consistently(instancesOf(pool)).Should(ConsistOf(grown))
		Expect(pool.LaunchTemplateVersion(ctx)).To(Equal(version))
		Expect(tagsOf(pool)()).To(Equal(tags))
		Expect(b.events()).To(ContainElement("HandedBack"))

		By("and Cluster API is in charge again")
		Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {replicas: 44}")).To(Succeed())
		Eventually(sizeOf(pool)).Should(Equal(44))
	})

	It("waits for the old pod, and then frees the nodes that it was removing and no others", func() {
		pool, other := addPool("web", 3), addPool("other", 1)
		nodes, otherNodes := must(pool.RegisterNodes(ctx)), must(other.RegisterNodes(ctx))
		b := bindReady(pool)
		bindReady(other)
		editNode(nodes[0], beingRemoved)
		editNode(nodes[1], candidate)
		editNode(nodes[2], "spec: {unschedulable: true}")
		editNode(otherNodes[0], beingRemoved)

		cluster.Scalers.HoldOldPods(true)
		b.delete()
		Eventually(b.ready).Should(beFalse("ScalerStopping", "pod kube-system/cluster-autoscaler-"))
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 5)).To(Succeed())
		Consistently(annotationsOf(pool)).Should(HaveKey(mark))

		cluster.Scalers.HoldOldPods(false)
		Eventually(b.exists).Should(BeFalse())
		Expect(replicasOf(pool)()).To(Equal(5))
		Expect(nodeSpec(nodes[0])()).To(beSchedulable)
		Expect(nodeSpec(nodes[1])()).To(HaveField("Taints", ConsistOf(HaveField("Key", "own"))))
		Expect(nodeSpec(nodes[2])()).To(HaveField("Unschedulable", true), "an admin's cordon stays")
		Expect(nodeSpec(otherNodes[0])()).NotTo(beSchedulable, "another pool's scale-down goes on")
	})

	DescribeTable("keeps the size when the handover is disturbed", Label("faults"), func(patch string) {
		useOperator("--handover-period=4s")
		pool := addPool("web", 9)
		b := bindReady(pool)
		pauseProvider(pool)
		b.delete()
		Eventually(b.ready).Should(beFalse("HandingOver"))
		Expect(bed.Management.Merge(ctx, pool.Object(), patch)).To(Succeed())
		Eventually(b.exists).Should(BeFalse())
		Expect(replicasOf(pool)()).To(Equal(9))
	},
		Entry("by the provider writing an old size back", "spec: {replicas: 5}"),
		Entry("by a sync that strips the pool", "{metadata: {annotations: null}, spec: {replicas: 1}}"),
	)

	It("keeps the mark while the size cannot be read or the scaler cannot be stopped", Label("faults"), func() {
		pool := addPool("web", 2)
		b := bindReady(pool)
		Expect(cluster.SetKubeconfig(ctx, nil)).To(Succeed())
		Eventually(b.ready).Should(beFalse("ClusterUnreachable"))
		b.delete()
		Eventually(b.ready).Should(beFalse("ClusterUnreachable", "stays marked", "Orphan"))

		bed.AWS.Front.Inject(testbed.Refuse("DescribeAutoScalingGroups", http.StatusForbidden, "AccessDenied"))
		Expect(cluster.SetKubeconfig(ctx, map[string][]byte{"value": must(os.ReadFile(cluster.Workload.Kubeconfig))})).
			To(Succeed())
		Eventually(b.ready).Should(beFalse("CloudUnavailable", "stays marked"))
		Consistently(annotationsOf(pool)).Should(HaveKey(mark))

		bed.AWS.Front.Inject(nil)
		Eventually(b.exists).Should(BeFalse())
		Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
	})

	It("leaves nothing hanging when the pool is deleted with its binding", func() {
		pool := addPool("web", 2)
		b := bindReady(pool)
		must(bed.Management.Run(ctx, "kubectl", "delete", "-n", cluster.Name, "--timeout=60s", "machinepool/web", "sb/web"))
		Expect(b.exists()).To(BeFalse())
		Eventually(releases).Should(BeEmpty())
		Eventually(func() error { _, err := pool.Group(ctx); return err }).Should(MatchError(ContainSubstring("there is no")))
	})

	It("lets an orphan go at once, and takes it out of the scaler when that can be reached, even after a restart", func() {
		pool := addPool("web", 2)
		b := bindReady(pool, "deletionPolicy: Orphan")
		Expect(cluster.SetKubeconfig(ctx, nil)).To(Succeed())
		Eventually(b.ready).Should(beFalse("ClusterUnreachable"))
		b.deleteAndWait()
		Expect(annotationsOf(pool)()).To(And(HaveKey(mark), Not(HaveKey(v1alpha1.ClaimAnnotation))))

		startOperator()
		Expect(cluster.SetKubeconfig(ctx, map[string][]byte{"value": must(os.ReadFile(cluster.Workload.Kubeconfig))})).
			To(Succeed())
		Eventually(releases).Should(BeEmpty())
		Eventually(annotationsOf(pool)).ShouldNot(HaveKey(HavePrefix("scalerbinding.dev/")))
		Expect(annotationsOf(pool)()).To(HaveKey(mark))

		By("a new binding can still hand it back")
		bindReady(pool).deleteAndWait()
		Expect(annotationsOf(pool)()).To(Equal(map[string]string{minSize: "0", maxSize: "10"}))
		Expect(tagsOf(pool)()).NotTo(HaveKey(HavePrefix(templateAt)))
	})
})

var _ = Describe("Unbinding after trouble", func() {
	It("waits for a pod that knew the pool under another binding's name", func() {
		pool := addPool("web", 2)
		b := bindReady(pool, "deletionPolicy: Orphan")
		bindReady(addPool("other", 1))
		cluster.Scalers.HoldOldPods(true)
		b.deleteAndWait()
		rescue := bindAs("rescue", "web", "freeze: true")
		Eventually(rescue.condition(v1alpha1.ConditionBound)).Should(beTrue("Bound"))
		rescue.delete()
		Eventually(rescue.ready).Should(beFalse("ScalerStopping", "stays marked"))
		Consistently(annotationsOf(pool)).Should(HaveKey(mark))
		cluster.Scalers.HoldOldPods(false)
		Eventually(rescue.exists).Should(BeFalse())
	})
})

var _ = Describe("Holding still", func() {
	It("freezes a pool in the middle of a scale-down, and thaws it", func() {
		pool := addPool("web", 2)
		nodes := must(pool.RegisterNodes(ctx))
		b := bindReady(pool)
		bindReady(addPool("other", 1))
		editNode(nodes[0], beingRemoved)

		b.edit("freeze: true")
		Eventually(b.ready).Should(beFalse("Frozen"))
		Expect(scaledGroups()).To(ConsistOf("0:10:other"))
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 5)).NotTo(Succeed())
		Expect(nodeSpec(nodes[0])()).To(beSchedulable)
		Expect(annotationsOf(pool)()).To(HaveKey(mark))

		b.edit("freeze: false")
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(scaledGroups()).To(ConsistOf("0:10:other", "0:10:web"))
	})

	It("frees the nodes of a bound pool that has to be refused in the middle of a scale-down", func() {
		pool := addPool("web", 2)
		node := must(pool.RegisterNodes(ctx))[0]
		b := bindReady(pool)
		editNode(node, beingRemoved)
		Expect(bed.Management.Merge(ctx, pool.Object(), "metadata: {annotations: {"+mark+": 'false'}}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("ForeignManager"))
		Eventually(nodeSpec(node)).Should(beSchedulable)
	})

	It("writes nothing for a suspended pool, not even when its binding is deleted", func() {
		pool := addPool("web", 2)
		b := bindReady(pool)
		pauseProvider(pool)
		b.edit("suspend: true, maxReplicas: 3")
		Eventually(b.ready).Should(beFalse("Suspended"))

		changes := changesSince()
		startOperator()
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 5)).To(Succeed())
		b.delete()
		Consistently(changes).Should(BeEmpty())
		Expect(scaledGroups()).To(ConsistOf("0:10:web"))

		b.edit("suspend: false")
		Eventually(b.exists).Should(BeFalse())
		Expect(replicasOf(pool)()).To(Equal(5))
	})
})
