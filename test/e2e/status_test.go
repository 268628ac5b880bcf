package e2e

import (
	"fmt"
	"os"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// holdLease renews the autoscaler's lease, as a pod outside the workload cluster would.
func holdLease(seconds int) {
	GinkgoHelper()
	Expect(cluster.Workload.Manifest(ctx,
		fmt.Sprintf("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: kube-system, "+
			"name: cluster-autoscaler}, spec: {holderIdentity: elsewhere, leaseDurationSeconds: %d, renewTime: %q}}",
			seconds, time.Now().UTC().Format(metav1.RFC3339Micro)))).To(Succeed())
}

var _ = Describe("Status tells the truth", func() {
	It("about a group or a cluster that the autoscaler finds unhealthy, and about its version", func() {
		web, other := addPool("web", 2), addPool("other", 1)
		b, beside := bindReady(web), bindReady(other)
		cluster.Scalers.ReportUnhealthy(web.GroupName, true)
		Eventually(b.ready).Should(beFalse("PoolUnhealthy", "1 ready, 5 unready"))
		Eventually(beside.ready).Should(beTrue("Ready"))
		cluster.Scalers.ReportUnhealthy("", true)
		Eventually(beside.ready).Should(beFalse("ClusterUnhealthy", "1 ready, 5 unready"))
		Expect(annotationsOf(web)()).To(HaveKey(mark))
		Expect(scaledGroups()).To(HaveLen(2))

		cluster.Scalers.ReportUnhealthy("", false)
		applyProfile("default", "{clusterAutoscaler: {image: 'registry.test/cluster-autoscaler:v1.31.5'}}")
		Eventually(beside.ready).Should(beTrue("VersionSkew", "1.31.5", "1.34"))
		Eventually(beside.events).Should(ContainElement("VersionSkew"))
	})

	It("about why the scaler's pod does not run", func() {
		Expect(cluster.RunControllers(ctx)).To(Succeed())
		limitPods("0")
		b := bind(addPool("web", 1))
		Eventually(b.ready).Should(beFalse("ScalerStarting", "exceeded quota: tight"))
		limitPods("5")
		for _, broken := range [][2]string{
			{"{scheduling: {nodeSelector: {zone: nowhere}}}", "didn't match Pod's node affinity/selector"},
			{"{clusterAutoscaler: {image: " + testbed.UnpullableImage + "}}", `Back-off pulling image "` +
				testbed.UnpullableImage},
			{"{clusterAutoscaler: {extraArgs: [" + testbed.UnknownFlag +
				"]}}", `exited with code 2 (Error), saying "unknown flag: --no-such-flag"`},
		} {
			applyProfile("default", broken[0])
			Eventually(b.ready).Should(beFalse("ScalerStarting", broken[1]))
		}
		applyProfile("default", "{clusterAutoscaler: {scanInterval: 10s}}")
		Eventually(b.ready).Should(beTrue("Ready"))
	})

	It("about an upgrade that fails, which is logged once and holds up no freeze", func() {
		web := addPool("web", 2)
		b, beside := bindReady(web, "maxReplicas: 5"), bindReady(addPool("other", 1))
		Expect(cluster.Workload.Manifest(ctx, `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: images}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}
  validations:
  - {expression: "object.spec.template.spec.containers.all(c, c.image.startsWith('registry.k8s.io/'))", message: `+
			`not from `+cluster.Name+`'s registry}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: images}
spec: {policyName: images, validationActions: [Deny]}`)).To(Succeed())
		Eventually(func() error {
			return cluster.Workload.Manifest(ctx,
				fmt.Sprintf(handInstalled, "default", fmt.Sprint("probe-", time.Now().UnixNano()), 0))
		}).ShouldNot(Succeed())

		bed.KillOperator()
		applyProfile("default", "{clusterAutoscaler: {image: registry.test/cluster-autoscaler}}")
		b.edit("maxReplicas: 8")
		startOperator()
		Eventually(b.ready).Should(beFalse("ReleaseFailed", "registry"))
		Expect(b.status()).To(And(haveMaximum(5), HaveField("Scaler.Image", HavePrefix("registry.k8s.io/"))))
		Eventually(func() int { return len(must(helmRecords(cluster.Workload, ""))) }).
			Should(BeNumerically(">=", 5), "it is retried")
		Expect(strings.Count(string(must(os.ReadFile(bed.Operator.Log))), "not from "+cluster.Name+"'s registry")).
			To(Equal(1))

		b.edit("freeze: true")
		Eventually(b.ready).Should(beFalse("Frozen"))
		Expect(canGrow(web, 3)()).To(BeFalse())
		Eventually(beside.ready).Should(beFalse("ReleaseFailed"))
	})

	It("about a foreign autoscaler's lease, even beside our escalator", func() {
		Eventually(bindEscalator(addPool("batch", 1, labelled("batch"))).ready).Should(beTrue("Ready"))
		holdLease(600)
		Eventually(bind(addPool("web", 1)).ready).Should(beFalse("ForeignScaler", "Lease"))
	})

	It("about a lease that our own pod may have left in a move, and about an autoscaler for another Cluster", func() {
		Expect(
			cluster.Workload.Manifest(ctx, strings.Replace(fmt.Sprintf(handInstalled, "default", "theirs", 1), "name: scaler,",
				"name: scaler, args: ['--node-group-auto-discovery=clusterapi:clusterName=another'],", 1))).To(Succeed())
		applyProfile("default", "{placement: Management}")
		b := bindReady(addPool("web", 1))

		// The new management cluster has the binding and the claim, but no release.
		bed.KillOperator()
		must(bed.Management.Run(ctx, "helm", "uninstall", "-n", cluster.Name, cluster.Name+"-cluster-autoscaler"))
		Eventually(bed.Management.Run).WithArguments(ctx, "kubectl", "get", "pods", "-n", cluster.Name, "-o", "name").
			Should(BeEmpty())
		holdLease(5)
		startOperator()
		Eventually(b.ready).Should(beFalse("ScalerStopping", "Lease"))
		Expect(b.events()).NotTo(ContainElement("ForeignScaler"))

		By("unless someone goes on renewing it")
		Eventually(func() (metav1.Condition, error) {
			holdLease(5)
			return b.ready()
		}).Should(beFalse("ForeignScaler", "Lease"))
		Eventually(b.ready).Should(beTrue("Ready"))
	})
})
