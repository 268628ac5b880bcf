package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("When the surroundings go", Label("faults"), func() {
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
})
