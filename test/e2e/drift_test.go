package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// editHelmRecords replaces text in every stored revision, as the workload cluster's admin could.
func editHelmRecords(from, to string) {
	GinkgoHelper()
	for _, secret := range must(helmRecords(cluster.Workload, "")) {
		text := string(helmRecordText(&secret))
		Expect(text).To(ContainSubstring(from))
		var compressed bytes.Buffer
		writer := gzip.NewWriter(&compressed)
		must(io.WriteString(writer, strings.ReplaceAll(text, from, to)))
		Expect(writer.Close()).To(Succeed())
		secret.Data["release"] = base64.StdEncoding.AppendEncode(nil, compressed.Bytes())
		Expect(cluster.Workload.Update(ctx, &secret)).To(Succeed())
	}
}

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

	It("stays in the workload cluster whatever its record is edited to say", func() {
		bindings := []binding{bindReady(addPool("web", 1)), bindReady(addPool("gpu", 1))}
		bed.KillOperator()
		editHelmRecords(`"cloud":"aws"`, `"cloud":"clusterapi"`)
		starts := cluster.Scalers.Starts()
		startOperator()
		Eventually(func() (string, error) {
			return cluster.Workload.Run(ctx, "helm", "get", "values", "-n", "kube-system", "cluster-autoscaler")
		}).Should(And(ContainSubstring("cloud: aws"), Not(ContainSubstring("clusterapi"))))
		for _, b := range bindings {
			Eventually(b.ready).Should(beTrue("Ready"))
		}
		Expect(managementReleases()).To(BeEmpty())
		Expect(cluster.Scalers.Starts()).To(Equal(starts))
	})

	It("whose record is lost runs on while a pool cannot be described, but lets one leave", func() {
		web, gpu := bindReady(addPool("web", 1)), bindReady(addPool("gpu", 1))
		loseRecord := func() {
			bed.KillOperator()
			deleteHelmRecords()
			startOperator()
		}
		starts, lost := cluster.Scalers.Starts(), beFalse("ReleaseFailed", "is lost", "MachinePool/gpu")

		By("the cloud throttles")
		bed.AWS.Front.Inject(testbed.Refuse("DescribeAutoScalingGroups", http.StatusBadRequest, "Throttling"))
		loseRecord()
		Eventually(web.condition(v1alpha1.ConditionScalerReady)).Should(lost)
		bed.AWS.Front.Inject(nil)
		Eventually(releases).Should(ConsistOf(HaveField("Status", "deployed")))
		Eventually(web.ready).Should(beTrue("Ready"))

		By("another binding is suspended")
		gpu.edit("suspend: true")
		loseRecord()
		Eventually(web.ready).Should(lost)
		planned := plugin(bindingFile("web", "poolRef: {name: web}, scaler: cluster-autoscaler, maxReplicas: 8"),
			planArgs("-o", "json")...)
		Expect(planned.Out + planned.Err).To(And(ContainSubstring("is lost"), Not(ContainSubstring("HelmRelease"))))
		late := addPool("late", 1)
		Eventually(bind(late).ready).Should(lost)
		Expect(annotationsOf(late)()).NotTo(HaveKey(mark))
		binding("late").deleteAndWait()
		Consistently(scaledGroups).Should(ConsistOf("0:10:web", "0:10:gpu"))
		Expect(cluster.Scalers.Starts()).To(Equal(starts))
		cluster.Scalers.FailProbes(true)
		Eventually(web.ready).Should(beFalse("ScalerStale", "is lost", "no working pod"))
		cluster.Scalers.FailProbes(false)

		By("a pool must leave")
		web.deleteAndWait()
		gpu.edit("suspend: null")
		Eventually(scaledGroups).Should(ConsistOf("0:10:gpu"))
	})
})
