package e2e

import (
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("The pool's size", func() {
	It("is put back by CAPA without a binding, stays with one, and is handed back as it is", func() {
		pool := addPool("web", 2)
		Expect(bed.AWS.Tag(ctx, pool.GroupName, map[string]string{templateAt + "label/owner": "platform"})).To(Succeed())
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 5)).To(Succeed())
		nudge(pool)
		Eventually(sizeOf(pool)).Should(Equal(2))

		original, version, tags := must(instancesOf(pool)()), must(pool.LaunchTemplateVersion(ctx)), must(tagsOf(pool)())
		b := bindReady(pool)
		Expect(instancesOf(pool)()).To(ConsistOf(original))
		Expect(releases()).To(ConsistOf(helmRelease{"cluster-autoscaler", "kube-system", "1", "deployed"}))
		Expect(managementReleases()).To(BeEmpty())
		Expect(annotationsOf(pool)()).To(And(
			HaveKeyWithValue(mark, "cluster-autoscaler"), HaveKeyWithValue(minSize, "0"), HaveKeyWithValue(maxSize, "10")))

		Expect(bed.AWS.Resize(ctx, pool.GroupName, 5)).To(Succeed())
		nudge(pool)
		Eventually(replicasOf(pool)).Should(Equal(5))
		Consistently(sizeOf(pool)).Should(Equal(5))

		table := must(bed.Management.Run(ctx, "kubectl", "get", "sb", "-n", cluster.Name))
		Expect(strings.Fields(table)[:19]).To(Equal(strings.Fields(
			"NAME CLUSTER POOL SCALER MIN REPLICAS MAX READY REASON AGE web " + cluster.Name +
				" web cluster-autoscaler 0 5 10 True Ready")))
		Expect(b.status()).To(And(
			HaveField("Mode", BeEquivalentTo("Cloud")), HaveField("Group", HaveSuffix("/"+pool.GroupName)),
			HaveField("Scaler.Image", "registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5")))
		Expect(b.events()).To(ContainElements("Marked", "Ready"))

		By("replicas is dropped from the manifest, also above the maximum")
		dropReplicas := func(size int) {
			GinkgoHelper()
			object := pool.Object()
			Expect(bed.Management.Merge(ctx, object, "spec: {replicas: null}")).To(Succeed())
			Expect(object.Object["spec"]).To(HaveKeyWithValue("replicas", BeEquivalentTo(size)))
		}
		five := must(instancesOf(pool)())
		dropReplicas(5)
		b.edit("maxReplicas: 4")
		Eventually(b.ready).Should(beTrue("AboveMaximum", "maximum of 4"))
		Expect(scaledGroups()).To(ConsistOf("0:4:web"))
		Expect(annotationsOf(pool)()).To(HaveKeyWithValue(maxSize, "5"))
		dropReplicas(5)

		By("the group grows just before the unbind")
		// With CAPA and the scaler both quiet, only the operator can get the new size into the pool in time.
		pauseProvider(pool)
		cluster.Scalers.Silence(true)
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 8)).To(Succeed())
		b.deleteAndWait()
		grown := must(instancesOf(pool)())
		Expect(grown).To(And(HaveLen(8), ContainElements(original), ContainElements(five)))
		Expect(replicasOf(pool)()).To(Equal(8))
		Expect(annotationsOf(pool)()).To(Equal(map[string]string{minSize: "0", maxSize: "8"}))
		dropReplicas(8)

		resumeProvider(pool)
		Consistently(instancesOf(pool)).Should(ConsistOf(grown))
		Expect(pool.LaunchTemplateVersion(ctx)).To(Equal(version))
		Expect(tagsOf(pool)()).To(Equal(tags))
		Expect(b.events()).To(ContainElement("HandedBack"))

		By("and Cluster API is in charge again")
		Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {replicas: 9}")).To(Succeed())
		Eventually(sizeOf(pool)).Should(Equal(9))
	})

	It("follows the scaler's report, or a new node, without waiting for the period", func() {
		useOperator("--cloud-sync-period=1h")
		pool := addPool("web", 2)
		bindReady(pool)
		pauseProvider(pool)

		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 6)).To(Succeed())
		reported := time.Now()
		Eventually(replicasOf(pool)).Should(Equal(6))
		AddReportEntry("From the scaler's report to spec.replicas", time.Since(reported),
			ReportEntryVisibilityFailureOrVerbose)

		cluster.Scalers.Silence(true)
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 7)).To(Succeed())
		must(pool.RegisterNodes(ctx))
		Eventually(replicasOf(pool)).Should(Equal(7))
	})

	It("names a tool that keeps putting its own count back, without a storm of writes", Label("matrix"), func() {
		pool := addPool("web", 7)
		b := bindReady(pool)
		reapply := func() {
			Expect(bed.Management.Manifest(ctx,
				"{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool, metadata: {name: web, namespace: "+
					cluster.Name+"}, spec: {replicas: 2}}", client.FieldOwner("argocd-controller"))).To(Succeed())
		}
		Eventually(func() (any, error) { reapply(); return b.ready() }).
			Should(beFalse("CompetingWriter", `"argocd-controller"`, "spec.replicas"))

		pauseProvider(pool)
		changes, start := changesSince(), time.Now()
		for range 40 {
			reapply()
			Expect(sizeOf(pool)()).To(Equal(7))
		}
		Expect(len(changes())).To(BeNumerically("<=", 2+int(time.Since(start)/syncPeriod)),
			"one repair a period, and one that loses a race")

		b.delete()
		Eventually(func() (any, error) { reapply(); return b.ready() }).Should(beFalse("CompetingWriter", "stays marked"))
		startOperator()
		Consistently(annotationsOf(pool), 4*syncPeriod).Should(HaveKey(mark), "a restart does not forget it")
		Eventually(b.exists).Should(BeFalse(), "once the tool stops")
		resumeProvider(pool)
		Expect(replicasOf(pool)()).To(Equal(7))
		Consistently(sizeOf(pool)).Should(Equal(7))
	})

	It("costs no write once settled, even across a restart, and one read for all groups", Label("matrix"), func() {
		applyKeys("{AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: key}")
		applyProfile("default", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
		web, batch := addPool("web", 2), addPool("batch", 0)
		must(web.RegisterNodes(ctx))
		for _, b := range []binding{bind(web, "clusterAutoscaler: {priority: 5}"), bind(batch)} {
			Eventually(b.ready).Should(beTrue("Ready"))
		}
		awaitReads(3)

		writes, reads := writesSince(), groupReads()
		// This is long enough to take in a survey of the release, which comes every tenth period.
		awaitReads(12)
		calls := bed.AWS.Front.Calls(testbed.Action("DescribeAutoScalingGroups"))[reads:]
		Expect(slices.DeleteFunc(calls, func(call testbed.Call) bool {
			return call.Form.Has("AutoScalingGroupNames.member.2")
		})).To(BeEmpty())
		startOperator()
		awaitReads(5)
		Expect(writes()).To(BeEmpty())
	})
})
