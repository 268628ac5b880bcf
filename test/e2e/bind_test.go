package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("Binding", func() {
	It("brings up a new pool that has minSize 3 and no replicas, and passes it to a second binding", func() {
		b := bindAs("web", "web")
		pool := must(cluster.AddPool(ctx, "web", testbed.PoolSpec{Infrastructure: "minSize: 3"}))
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(instancesOf(pool)()).To(HaveLen(3))
		Expect(replicasOf(pool)()).To(Equal(3))
		Expect(scaledGroups()).To(ConsistOf("3:10:web"))

		useOperator("--cloud-sync-period=1h") // Only the watch can wake it now.
		second := bindAs("second", "web", "maxReplicas: 5")
		Eventually(second.ready).Should(beFalse("PoolAlreadyBound", "ScalerBinding web"))
		b.deleteAndWait()
		Eventually(second.ready).Should(beTrue("Ready"))
		Expect(scaledGroups()).To(ConsistOf("3:5:web"))
	})

	It("adopts a mark that was set by hand, and leaves it and the old annotations at unbind", Label("matrix"), func() {
		pool := addPool("web", 2, testbed.PoolSpec{
			Pool: "metadata: {annotations: {" + mark + ": by-hand, " + capacity + `cpu: "64"}}`,
		})
		b := bindReady(pool)
		Expect(annotationsOf(pool)()).To(And(HaveKeyWithValue(mark, "by-hand"), HaveKeyWithValue(capacity+"cpu", "64")))
		Expect(tagsOf(pool)()).To(HaveKeyWithValue(templateAt+"resources/cpu", "64"))

		b.deleteAndWait()
		Expect(annotationsOf(pool)()).
			To(Equal(map[string]string{mark: "by-hand", capacity + "cpu": "64", minSize: "0", maxSize: "10"}))
	})

	It("serves three pools from one release, which goes with the last of them", slow, func() {
		pools := []*testbed.Pool{addPool("a", 3), addPool("b", 1), addPool("c", 1)}
		nodes, otherNodes := must(pools[0].RegisterNodes(ctx)), must(pools[1].RegisterNodes(ctx))
		a, b, c := bind(pools[0]), bind(pools[1], "minReplicas: 1"), bind(pools[2], "maxReplicas: 5")
		for _, each := range []binding{a, b, c} {
			Eventually(each.ready).Should(beTrue("Ready"))
		}
		Expect(releases()).To(HaveLen(1))
		Expect(scaledGroups()).To(ConsistOf("0:10:a", "1:10:b", "0:5:c"))

		By("a pool that leaves gets back the nodes that the scaler was removing, and no others")
		editNode(nodes[0], beingRemoved)
		editNode(nodes[1], candidate)
		editNode(nodes[2], "spec: {unschedulable: true}")
		editNode(otherNodes[0], beingRemoved)
		cluster.Scalers.HoldOldPods(true)
		a.delete()
		Eventually(a.ready).Should(beFalse("ScalerStopping", "pod kube-system/cluster-autoscaler-"))
		Expect(cluster.Scalers.Resize(ctx, pools[0].GroupName, 5)).To(Succeed())
		Consistently(annotationsOf(pools[0])).Should(HaveKey(mark))

		cluster.Scalers.HoldOldPods(false)
		Eventually(a.exists).Should(BeFalse())
		Expect(replicasOf(pools[0])()).To(Equal(5))
		Expect(nodeSpec(nodes[0])()).To(beSchedulable)
		Expect(nodeSpec(nodes[1])()).To(HaveField("Taints", ConsistOf(HaveField("Key", "own"))))
		Expect(nodeSpec(nodes[2])()).To(HaveField("Unschedulable", true), "an admin's cordon stays")
		Expect(nodeSpec(otherNodes[0])()).NotTo(beSchedulable, "another pool's scale-down goes on")

		By("the others go on")
		Expect(scaledGroups()).To(ConsistOf("1:10:b", "0:5:c"))
		for i, each := range []binding{b, c} {
			Eventually(each.ready).Should(beTrue("Ready"))
			Expect(cluster.Scalers.Resize(ctx, pools[i+1].GroupName, 3)).To(Succeed())
			Eventually(replicasOf(pools[i+1])).Should(Equal(3))
		}

		b.delete()
		c.deleteAndWait()
		Eventually(b.exists).Should(BeFalse())
		Expect(releases()).To(BeEmpty())
		Expect(cluster.Workload.Run(ctx, "kubectl", "get", "-A", "-o", "name",
			"deployments,pods,serviceaccounts,configmaps,secrets,roles,rolebindings,clusterroles,clusterrolebindings",
		)).NotTo(ContainSubstring("cluster-autoscaler"))
	})
})
