package e2e

import (
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

const (
	soldOut     = "api error InsufficientInstanceCapacity: there is no g4dn.xlarge left"
	launchError = "failed to run instance: StatusCode: 500, RequestID: 1f-2e, " + soldOut + ", token=marker-launch"
)

var _ = It("A Machine's error reaches its binding, and the pool is held until the instance comes", func() {
	pool := must(cluster.AddWorkers(ctx, "MachineDeployment", "ml"))
	pool.RefuseInstances(launchError)
	b := apply("ml", "poolRef: {kind: MachineDeployment, name: ml}", "scaler: cluster-autoscaler", "minReplicas: 1",
		"maxReplicas: 5", "clusterAutoscaler: {failedMachineTimeout: 10s}")

	Eventually(b.ready).WithTimeout(time.Minute).Should(beTrue("ProvisioningFailed", soldOut, "held at 1"))
	Expect(annotationsOf(pool)()).To(HaveKeyWithValue(clusterv1.AutoscalerMaxSizeAnnotation, "1"))
	Eventually(b.events).Should(ContainElement(ContainSubstring("ProvisioningFailed")))

	pool.RefuseInstances("")
	Eventually(b.ready).Should(beTrue("Ready"))
	Expect(annotationsOf(pool)()).To(And(
		HaveKeyWithValue(clusterv1.AutoscalerMaxSizeAnnotation, "5"), Not(HaveKey(v1alpha1.FallbackAnnotation))))
})

// The test bed's own autoscaler reads neither a pool's options nor a group's activities.
var _ = DescribeTable("Under an upstream autoscaler, a pod lands in the second pool when the first gets no instances",
	Label("real-scaler", "matrix", "fallback"), func(kind, options, profile string, earliest, latest time.Duration) {
		if os.Getenv("CLUSTER_AUTOSCALER_BIN") == "" {
			Skip("it needs CLUSTER_AUTOSCALER_BIN")
		}
		cluster.Scalers.UseRealScalers()
		Expect(cluster.RunControllers(ctx)).To(Succeed())
		applyProfile("default", "{clusterAutoscaler: {"+profile+"}}")
		first, second := must(cluster.AddWorkers(ctx, kind, "first")), must(cluster.AddWorkers(ctx, kind, "second"))
		first.RefuseInstances(launchError)
		DeferCleanup(first.RefuseInstances, "")
		const scaler = "scaler: cluster-autoscaler"
		b := apply("first", "poolRef: {kind: "+kind+", name: first}", scaler, bounded,
			"clusterAutoscaler: {priority: 10, "+options+"}")
		other := apply("second", "poolRef: {kind: "+kind+", name: second}", scaler, bounded)
		Eventually(func(g Gomega) { b.isReady(g); other.isReady(g) }).WithTimeout(2 * time.Minute).Should(Succeed())
		starts, began := cluster.Scalers.Starts(), time.Now()

		Expect(cluster.RunJobs(ctx, 1)).To(Succeed())
		Eventually(cluster.BusyNodes).WithArguments(ctx).WithTimeout(latest).WithPolling(time.Second).Should(HaveLen(1))
		took := time.Since(began)
		AddReportEntry("placed after", took.Round(time.Second))
		Expect(took).To(BeNumerically(">", earliest))
		Expect(second.Nodes()).To(Equal(must(cluster.BusyNodes(ctx))))
		Eventually(b.condition("ReplicasSynced")).Should(beTrue("ProvisioningFailed", soldOut))
		Expect(cluster.Scalers.Starts()).To(Equal(starts))
		if options == "" {
			return
		}

		By("and the failed Machine is left alone, and the binding stays Ready")
		Consistently(func(g Gomega) {
			var machines clusterv1.MachineList
			g.Expect(bed.Management.List(ctx, &machines, client.InNamespace(cluster.Name),
				client.MatchingLabels{clusterv1.MachineDeploymentNameLabel: "first"})).To(Succeed())
			g.Expect(machines.Items).To(ConsistOf(HaveField("Annotations", Not(HaveKey(clusterv1.DeleteMachineAnnotation)))))
			g.Expect(b.ready()).To(beTrue("ProvisioningFailed", "held at 1"))
		}).WithTimeout(15 * time.Second).WithPolling(time.Second).Should(Succeed())
	},
	Entry("in Cloud mode", "MachinePool", "", "", time.Duration(0), 2*time.Minute),
	Entry("with failedMachineTimeout", "MachineDeployment", "failedMachineTimeout: 30s", "",
		30*time.Second, 2*time.Minute),
	Entry("without it, only after the provision time", "MachineDeployment", "", "maxNodeProvisionTime: 2m",
		2*time.Minute, 6*time.Minute),
)
