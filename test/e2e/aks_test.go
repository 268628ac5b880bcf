package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("AKS's own autoscaler", func() {
	bindAKS := func(name string, extra ...string) binding {
		return apply(name, append([]string{"poolRef: {name: " + name + "}", "scaler: aks"}, extra...)...)
	}
	specOf := func(pool *testbed.Pool) func() (string, error) {
		return func() (string, error) {
			object := pool.Infrastructure()
			err := bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object)
			return fmt.Sprint(object.Object["spec"]), err
		}
	}
	// report plays CAPZ, which marks the pool and copies the count once autoscaling is on.
	report := func(pool *testbed.Pool, count, replicas int) {
		GinkgoHelper()
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), fmt.Sprintf("status: {ready: true, replicas: %d}", count))).
			To(Succeed())
		Expect(bed.Management.Merge(ctx, pool.Object(),
			fmt.Sprintf("{metadata: {annotations: {%s: aks}}, spec: {replicas: %d}}", mark, replicas))).To(Succeed())
	}

	addAgents := func(pool string, count int) {
		GinkgoHelper()
		for i := range count {
			node := metav1.ObjectMeta{
				Name: fmt.Sprint("agent", i), Labels: map[string]string{"kubernetes.azure.com/agentpool": pool},
			}
			Expect(cluster.AddNode(ctx, &corev1.Node{ObjectMeta: node})).To(Succeed())
		}
	}

	DescribeTable("is turned on with the bounds, and off again at the size that the pool has",
		Label("matrix"), func(kind, spec, on, off string) {
			pool := must(cluster.AddPoolOf(ctx, "MachinePool", "system", kind, "spec: "+spec,
				testbed.PoolSpec{Replicas: new(int32(3))}))
			untouched := must(specOf(pool)())
			autoscaled := bindAs("autoscaled", "system", bounded)
			Eventually(autoscaled.ready).Should(beFalse("UnsupportedPool", "with aks"))
			autoscaled.deleteAndWait()
			b := bindAKS("system", bounded)
			Eventually(b.ready).Should(beFalse("BoundsOutOfRange", "system pool"))
			Expect(specOf(pool)()).To(Equal(untouched))

			b.edit("minReplicas: 4")
			Eventually(b.ready).Should(beFalse("WaitingForProvider", "fewer replicas than minReplicas"))
			b.edit("minReplicas: 1")
			Eventually(b.ready).Should(beFalse("WaitingForProvider", "not confirmed"))
			Eventually(specOf(pool)).Should(ContainSubstring(on, 10))
			Expect(annotationsOf(pool)()).NotTo(HaveKey(mark), "that is CAPZ's to set")
			report(pool, 7, 7)
			Eventually(b.ready).Should(beTrue("Ready"))

			b.edit("maxReplicas: 4")
			Eventually(b.ready).Should(beTrue("AboveMaximum"))
			Eventually(specOf(pool)).Should(ContainSubstring(on, 7), "AKS would remove nodes to meet 4")

			By("and with more nodes than CAPZ has heard of")
			addAgents("system", 8)
			b.edit("maxReplicas: 10")
			Eventually(specOf(pool)).Should(ContainSubstring(on, 10))
			b.edit("maxReplicas: 5")
			Eventually(specOf(pool)).Should(ContainSubstring(on, 8))
			b.delete()
			Eventually(b.ready).Should(beFalse("WaitingForProvider", "8 nodes but 7 replicas"))
			report(pool, 8, 9)
			Eventually(b.ready).Should(beFalse("WaitingForProvider", "count is not yet in spec.replicas"))
			Expect(specOf(pool)()).To(ContainSubstring(on, 8))
			report(pool, 8, 8)
			Eventually(b.exists).Should(BeFalse())
			Expect(specOf(pool)()).To(Equal(strings.Replace(untouched, "mode:System", off+"mode:System", 1)))
			Expect(replicasOf(pool)()).To(Equal(8))
			Expect(releases()).To(BeEmpty())
		},
		Entry("AzureManagedMachinePool", "AzureManagedMachinePool", "{mode: System, sku: Standard_D2s_v3}",
			"scaling:map[maxSize:%d minSize:1]", ""),
		Entry("AzureASOManagedMachinePool", "AzureASOManagedMachinePool",
			"{resources: [{apiVersion: containerservice.azure.com/v1api20240901, kind: ManagedClustersAgentPool, "+
				"metadata: {name: prod-system}, spec: {azureName: system, mode: System, owner: {name: prod}, "+
				"type: VirtualMachineScaleSets, vmSize: Standard_D2s_v3}}]}",
			"enableAutoScaling:true maxCount:%d minCount:1", "enableAutoScaling:false "),
	)

	DescribeTable("is turned on, changed and turned off by an operator that dies at each write", Label("matrix", "faults"),
		func(lands bool) {
			pool := must(cluster.AddPoolOf(ctx, "MachinePool", "user", "AzureManagedMachinePool",
				"spec: {mode: User, sku: Standard_D2s_v3}", testbed.PoolSpec{Replicas: new(int32(3))}))
			untouched := must(specOf(pool)())
			survive := cutOffAtEachWrite(lands, keepsReplicas(pool))
			hasScaling := func(most int) func(Gomega) {
				return func(g Gomega) { g.Expect(specOf(pool)()).To(ContainSubstring("maxSize:%d minSize:0", most)) }
			}
			b := bindAKS("user", bounded)
			written := survive(hasScaling(10))
			report(pool, 7, 7)
			Expect(append(written, survive(b.isReady)...)).To(ContainElements(
				MatchRegexp("/machinepools/user .*autoscaling"), MatchRegexp("azuremanagedmachinepools/user .*add")))

			b.edit("maxReplicas: 4")
			Expect(survive(hasScaling(7))).To(ContainElement(MatchRegexp("azuremanagedmachinepools/user .*add")))

			report(pool, 8, 7)
			b.delete()
			survive(func(g Gomega) {
				g.Expect(b.ready()).To(beFalse("WaitingForProvider", "count is not yet in spec.replicas"))
			})
			Expect(specOf(pool)()).To(ContainSubstring("scaling"))
			report(pool, 8, 8)
			Expect(survive(b.isGone)).To(ContainElement(MatchRegexp("azuremanagedmachinepools/user .*remove")))
			Expect(specOf(pool)()).To(Equal(untouched))
			Expect(annotationsOf(pool)()).NotTo(HaveKey(HavePrefix("scalerbinding.dev/")))
		}, bothSides)

	It("stays on, with its old bounds, if it was on before", Label("matrix"), func() {
		pool := must(cluster.AddPoolOf(ctx, "MachinePool", "user", "AzureManagedMachinePool",
			"spec: {mode: User, sku: Standard_D2s_v3, scaling: {minSize: 2, maxSize: 5}}", testbed.PoolSpec{}))
		report(pool, 3, 3)
		b := bindAKS("user", bounded)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(specOf(pool)()).To(ContainSubstring("maxSize:10 minSize:0"))
		b.deleteAndWait()
		Expect(specOf(pool)()).To(ContainSubstring("maxSize:5 minSize:2"))
		Expect(annotationsOf(pool)()).To(HaveKeyWithValue(mark, "aks"))
	})
})
