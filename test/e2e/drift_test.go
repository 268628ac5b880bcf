package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func deleteHelmRecords() {
	GinkgoHelper()
	must(cluster.Workload.Run(ctx, "kubectl", "delete", "secrets", "-n", "kube-system", "-l", "owner=helm"))
}

var _ = Describe("A release", Label("faults"), func() {
	It("is repaired when its Deployment, RBAC or Helm record is tampered with", func() {
		b := bindReady(addPool("web", 1))
		must(cluster.Workload.Run(ctx, "kubectl", "scale", "-n", "kube-system", "deployment/cluster-autoscaler",
			"--replicas=0"))
		Eventually(autoscaler).Should(HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(1))))

		must(cluster.Workload.Run(ctx, "kubectl", "patch", "-n", "kube-system", "deployment/cluster-autoscaler", "-p",
			`{"spec": {"paused": true}}`))
		Eventually(autoscaler).Should(HaveField("Spec.Paused", false))

		Expect(cluster.Workload.Delete(ctx, must(autoscaler()))).To(Succeed())
		Eventually(scaledGroups).Should(ConsistOf("0:10:web"))

		role := testbed.Object("rbac.authorization.k8s.io/v1", "ClusterRole", "",
			"scalerbinding:kube-system:cluster-autoscaler")
		Expect(cluster.Workload.Delete(ctx, role)).To(Succeed())
		deleteHelmRecords()
		Eventually(func() error { return cluster.Workload.Get(ctx, client.ObjectKeyFromObject(role), role) }).
			Should(Succeed())
		Eventually(releases).Should(ConsistOf(HaveField("Status", "deployed")))
		Eventually(b.ready).Should(beTrue("Ready"))
	})
})
