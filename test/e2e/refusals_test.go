package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const handInstalled = `
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %s, name: %s}
spec:
  replicas: %d
  selector: {matchLabels: {app: scaler}}
  template:
    metadata: {labels: {app: scaler}}
    spec:
      containers: [{name: scaler, image: "mirror.example.com:5000/autoscaling/cluster-autoscaler:v1.34.0"}]
`

// holdLease renews the autoscaler's lease, as a pod outside the workload cluster would.
func holdLease(seconds int) {
	GinkgoHelper()
	Expect(cluster.Workload.Manifest(ctx,
		fmt.Sprintf("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: kube-system, "+
			"name: cluster-autoscaler}, spec: {holderIdentity: elsewhere, leaseDurationSeconds: %d, renewTime: %q}}",
			seconds, time.Now().UTC().Format(metav1.RFC3339Micro)))).To(Succeed())
}

var _ = Describe("Bad input", func() {
	It("installs nothing beside a foreign autoscaler, however that runs", Label("matrix"), func() {
		pool := addPool("web", 2)
		changes := changesSince()
		Expect(cluster.Workload.Manifest(ctx, fmt.Sprintf(handInstalled, "default", "ours-by-hand", 1))).To(Succeed())
		b := bind(pool)
		Eventually(b.ready).Should(beFalse("ForeignScaler", "default/ours-by-hand"))

		By("stopped, but under the name that ours needs")
		Expect(cluster.Workload.Manifest(ctx, fmt.Sprintf(handInstalled, "kube-system", "cluster-autoscaler", 0))).
			To(Succeed())
		Expect(cluster.Workload.Manifest(ctx, fmt.Sprintf(handInstalled, "default", "ours-by-hand", 0))).To(Succeed())
		Eventually(b.ready).Should(beFalse("ForeignScaler", "kube-system/cluster-autoscaler", "has the name"))

		By("outside the cluster")
		holdLease(600)
		Expect(cluster.Workload.Delete(ctx, must(autoscaler()))).To(Succeed())
		Eventually(b.ready).Should(beFalse("ForeignScaler", "Lease"))
		Expect(changes()).To(BeEmpty())

		Expect(cluster.Workload.Delete(ctx,
			testbed.Object("coordination.k8s.io/v1", "Lease", "kube-system", "cluster-autoscaler"))).To(Succeed())
		Eventually(b.ready).Should(beTrue("Ready"))
	})
})
