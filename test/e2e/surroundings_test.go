package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("When the surroundings go", Label("faults"), func() {
	It("does nothing while the Cluster is paused", func() {
		pool := addPool("web", 2)
		b := bindReady(pool)
		awaitReads(2)
		Expect(bed.Management.Merge(ctx, cluster.Object(), "spec: {paused: true}")).To(Succeed())
		Consistently(b.ready, syncPeriod).Should(beTrue("Ready"))

		writes := writesSince()
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 5)).To(Succeed(), "pausing does not stop the scaler")
		b.edit("maxReplicas: 8")
		Consistently(writes).Should(BeEmpty())

		Expect(bed.Management.Merge(ctx, cluster.Object(), "spec: {paused: false}")).To(Succeed())
		Eventually(scaledGroups).Should(ConsistOf("0:8:web"))
		Eventually(replicasOf(pool)).Should(Equal(5))
	})

	It("lets go at once of a Cluster that is deleted after its kubeconfig", func() {
		b := bindReady(addPool("web", 2))
		Expect(cluster.SetKubeconfig(ctx, nil)).To(Succeed())
		Expect(bed.Management.Delete(ctx, cluster.Object())).To(Succeed())
		Eventually(b.get).Should(HaveField("Finalizers", BeEmpty()))
		b.delete()
		Expect(b.exists()).To(BeFalse())
	})

	It("touches nothing when clusterctl moves a binding, and picks up where it was with no status", func() {
		pool := addPool("web", 2)
		b := bindReady(pool)
		awaitReads(2)
		annotations := must(annotationsOf(pool)())

		Expect(bed.Management.Merge(ctx, cluster.Object(), "spec: {paused: true}")).To(Succeed())
		Expect(bed.Management.Merge(ctx, b.object(),
			`metadata: {annotations: {clusterctl.cluster.x-k8s.io/delete-for-move: ""}}`)).To(Succeed())
		b.deleteAndWait()
		startOperator()
		Eventually(bind(pool).ready).Should(beFalse("Paused"))
		Expect(bed.Management.Merge(ctx, cluster.Object(), "spec: {paused: false}")).To(Succeed())

		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(annotationsOf(pool)()).To(Equal(annotations))
		Expect(releases()).To(ConsistOf(HaveField("Revision", "1")))
	})

	It("leaves the scaler running when its CRD is deleted, and takes it up again after a new install", func() {
		web, batch := addPool("web", 2), addPool("batch", 1)
		bindReady(web)
		bindReady(batch)
		starts := cluster.Scalers.Starts()
		must(bed.Management.Run(ctx, "kubectl", "delete", "crd", "scalerbindings.scalerbinding.dev", "--timeout=60s"))
		DeferCleanup(func() { Expect(bed.Management.InstallOperator(ctx)).To(Succeed()) })
		Consistently(scaledGroups).Should(ConsistOf("0:10:web", "0:10:batch"))
		Expect(annotationsOf(web)()).To(And(HaveKey(mark), Not(HaveKey(v1alpha1.ClaimAnnotation))))

		bed.KillOperator()
		Expect(bed.Management.InstallOperator(ctx)).To(Succeed())
		bindings := []binding{bind(web), bind(batch)}
		startOperator()
		for _, b := range bindings {
			Eventually(b.ready).Should(beTrue("Ready"))
		}
		Expect(cluster.Scalers.Starts()).To(Equal(starts))
	})

	It("serves only the Clusters that its watch filter or namespace names", func() {
		useOperator("--watch-filter=blue", "--namespace="+cluster.Name, "--leader-elect",
			"--leader-election-namespace=scalerbinding-system")
		b := bind(addPool("web", 1))
		Consistently(b.status).Should(HaveField("ObservedGeneration", BeEquivalentTo(-1)))
		Expect(bed.Management.Merge(ctx, cluster.Object(), "metadata: {labels: {cluster.x-k8s.io/watch-filter: blue}}")).
			To(Succeed())
		Eventually(b.ready).Should(beTrue("Ready"))
	})
})
