package e2e

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// quietProvider is longer than CAPA waits before it looks at a new group again.
const quietProvider = 16 * time.Second

var _ = DescribeTable("Under the real autoscaler, pods alone take a pool through 0, 1, 3, 1, 0 and 1",
	Label("real-scaler", "cycle"), slowest, func(kind string) {
		cluster.Scalers.UseRealScalers()
		Expect(cluster.RunControllers(ctx)).To(Succeed())
		applyProfile("default", "{clusterAutoscaler: "+testbed.QuickAutoscaler+"}")
		pool := must(cluster.AddWorkers(ctx, kind, "ml"))
		b := apply("ml", "poolRef: {kind: "+kind+", name: ml}", "scaler: cluster-autoscaler", bounded)
		Eventually(b.ready).Should(beTrue("Ready"))
		reach := func(size int) (nodes []string) {
			GinkgoHelper()
			Expect(cluster.RunJobs(ctx, size)).To(Succeed())
			Eventually(func(g Gomega) {
				var err error
				nodes, err = pool.Nodes()
				g.Expect(nodes, err).To(HaveLen(size))
				g.Expect(cluster.BusyNodes(ctx)).To(ConsistOf(nodes))
				g.Expect(replicasOf(pool)()).To(Equal(size))
				g.Expect(b.status()).To(HaveField("Replicas", HaveValue(BeEquivalentTo(size))))
				b.isReady(g)
			}).WithTimeout(2 * time.Minute).Should(Succeed())
			return nodes
		}

		first := reach(1)
		three := reach(3)
		Expect(three).To(ContainElements(first))

		By("and the node of a replaced instance takes a pod within a minute")
		if kind == "MachinePool" {
			// CAPA has nothing of its own left to do, so only the operator can make it look.
			Eventually(func(g Gomega) {
				calls := len(bed.AWS.ProviderFront.Calls(testbed.Action("DescribeAutoScalingGroups")))
				g.Consistently(bed.AWS.ProviderFront.Calls).WithArguments(testbed.Action("DescribeAutoScalingGroups")).
					WithTimeout(quietProvider).Should(HaveLen(calls))
			}).WithTimeout(2 * time.Minute).Should(Succeed())
		}
		pool.KeepGoneNodes(true)
		must(cluster.Workload.Run(ctx, "kubectl", "cordon", three[0]))
		Expect(pool.Replace(ctx, three[0])).To(Succeed())
		Eventually(pool.Nodes).Should(HaveLen(4))
		replacement := slices.DeleteFunc(must(pool.Nodes()), func(name string) bool { return slices.Contains(three, name) })
		must(cluster.Workload.Run(ctx, "kubectl", "delete", "pods", "--force", "--field-selector=spec.nodeName="+three[0]))
		Eventually(cluster.BusyNodes).WithArguments(ctx).WithTimeout(time.Minute).
			Should(ConsistOf(append(replacement, three[1:]...)))
		Expect(pool.Nodes()).To(HaveLen(4), "the autoscaler waited for that node, and added none")
		pool.KeepGoneNodes(false)
		three = reach(3)

		Expect(three).To(ContainElements(reach(1)), "the busy node is the one that stays")
		reach(0)
		reach(1)
		Expect(cluster.Scalers.Starts()).To(Equal(1))
	},
	Entry("an AWSMachinePool under CAPA", "MachinePool"),
	Entry("a MachineDeployment under Cluster API", "MachineDeployment"),
)
