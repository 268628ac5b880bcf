package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = It("A second real autoscaler scales beside the first, and neither restarts the other",
	Label("real-scaler", "matrix"), slowest, func() {
		cluster.Scalers.UseRealScalers()
		Expect(cluster.RunControllers(ctx)).To(Succeed())
		applyProfile("default", "{clusterAutoscaler: "+testbed.QuickAutoscaler+"}")
		bindWorkers := func(kind, name string) (*testbed.Pool, binding) {
			return must(cluster.AddWorkers(ctx, kind, name)), apply(name, "poolRef: {kind: "+kind+", name: "+name+"}",
				"scaler: cluster-autoscaler", "minReplicas: 0", "maxReplicas: 1", "clusterAutoscaler: {priority: 1}")
		}
		firstPool, first := bindWorkers("MachineDeployment", "first")
		Eventually(first.ready).Should(beTrue("Ready"))
		secondPool, second := bindWorkers("MachinePool", "second")
		Eventually(second.ready).Should(beFalse("ScalerConflict", "allowSecondAutoscaler"))

		By("once it is allowed")
		// A plan shows no release for a group that CAPA has yet to create.
		Eventually(func() string {
			return plugin("apiVersion: scalerbinding.dev/v1alpha1\nkind: ScalerProfile\nmetadata: {name: default}\n"+
				"spec: {clusterAutoscaler: {allowSecondAutoscaler: true}}", planArgs()...).Out
		}).WithPolling(time.Second).Should(MatchRegexp(`planned: HelmRelease .*the second autoscaler, in mode Cloud`))

		allow := func(spec string) {
			GinkgoHelper()
			profile := testbed.Object("scalerbinding.dev/v1alpha1", "ScalerProfile", cluster.Name, "default")
			Expect(bed.Management.Merge(ctx, profile, "spec: "+spec)).To(Succeed())
		}
		By("with a Lease, a status and priorities of its own")
		allow("{placement: Workload, clusterAutoscaler: {allowSecondAutoscaler: true}}")
		Eventually(second.ready).Should(beTrue("Ready"))
		inOwnNamespace := func() (string, error) {
			return cluster.Workload.Run(ctx, "kubectl", "get", "leases,configmaps,roles,rolebindings", "-o", "name", "-n",
				"scalerbinding-cloud")
		}
		Expect(inOwnNamespace()).To(And(ContainSubstring("lease.coordination.k8s.io/cluster-autoscaler"),
			ContainSubstring("cluster-autoscaler-status"), ContainSubstring("cluster-autoscaler-priority-expander")))

		By("through a restart of the operator and a whole cycle")
		startOperator()
		for _, size := range []int{1, 0} {
			Expect(cluster.RunJobs(ctx, 2*size)).To(Succeed())
			Eventually(func(g Gomega) {
				for b, pool := range map[binding]*testbed.Pool{first: firstPool, second: secondPool} {
					g.Expect(pool.Nodes()).To(HaveLen(size))
					g.Expect(replicasOf(pool)()).To(Equal(size))
					b.isReady(g)
				}
				g.Expect(cluster.BusyNodes(ctx)).To(HaveLen(2 * size))
			}).WithTimeout(2 * time.Minute).Should(Succeed())
		}

		By("and once it is no longer allowed")
		allow("{clusterAutoscaler: {allowSecondAutoscaler: false}}")
		Eventually(second.ready).Should(beTrue("ScalerConflict", "scales on"))
		Expect(second.condition("Stalled")()).NotTo(HaveField("Status", BeEquivalentTo("True")))
		Expect(first.ready()).To(beTrue("Ready"))
		first.deleteAndWait()
		Eventually(second.ready).Should(beTrue("Ready"))
		Expect(cluster.Scalers.Starts()).To(Equal(2))

		second.deleteAndWait()
		Expect(scalerDeployments()).To(BeEmpty())
		Eventually(inOwnNamespace).ShouldNot(ContainSubstring("cluster-autoscaler"))
	})
