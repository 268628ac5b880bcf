package e2e

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

const (
	beingRemoved = `spec: {unschedulable: true, taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1", effect: ` +
		`NoSchedule}]}`
	candidate = `spec: {taints: [{key: DeletionCandidateOfClusterAutoscaler, value: "1", effect: PreferNoSchedule}, ` +
		`{key: own, effect: NoSchedule}]}`
)

var beSchedulable = And(HaveField("Unschedulable", false), HaveField("Taints", BeEmpty()))

var _ = Describe("Unbinding", func() {
	It("lets an orphan go at once, and takes it out of the scaler later, even after a restart", Label("matrix"), func() {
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
