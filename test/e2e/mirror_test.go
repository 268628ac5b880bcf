package e2e

import (
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("The pool's size", func() {
	It("is put back by CAPA without a binding, and stays with one", func() {
		pool := addPool("web", 2)
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 5)).To(Succeed())
		nudge(pool)
		Eventually(sizeOf(pool)).Should(Equal(2))

		b := bindReady(pool)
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
	})

	It("follows on the first periodic read when nobody reports the change", func() {
		pool := addPool("web", 2)
		bindReady(pool)
		pauseProvider(pool)
		cluster.Scalers.Silence(true)
		awaitReads(3)

		// Only one read gets through after the resize, so that one must be enough.
		var answered int
		bed.AWS.Front.Inject(func(call testbed.Call, w http.ResponseWriter) bool {
			if must(sizeOf(pool)()) == 4 {
				answered++
			}
			return answered > 1 && testbed.Refuse("DescribeAutoScalingGroups", http.StatusForbidden, "AccessDenied")(call, w)
		})
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 4)).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(4))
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

	It("is left alone while the cloud throttles or leaves the group out", Label("faults"), func() {
		pool := addPool("web", 6)
		b := bindReady(pool)
		pauseProvider(pool)

		bed.AWS.Front.Inject(testbed.Refuse("DescribeAutoScalingGroups", http.StatusBadRequest, "Throttling"))
		Eventually(b.ready).Should(beFalse("CloudUnavailable", "Throttling"))
		changes := changesSince()
		awaitReads(3)
		Expect(changes()).To(BeEmpty())

		bed.AWS.Front.Inject(testbed.OmitGroups)
		Eventually(b.ready).Should(beFalse("CloudUnavailable", "does not list"))
		Eventually(releases).Should(BeEmpty(), "a group that three reads omit leaves the scaler")
		Expect(replicasOf(pool)()).To(Equal(6))
		Expect(annotationsOf(pool)()).To(HaveKey(mark))

		bed.AWS.Front.Inject(nil)
		Eventually(b.ready).Should(beTrue("Ready"))
	})

	It("names a tool that keeps putting its own count back, without a storm of writes", func() {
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

	It("survives replicas being dropped from the manifest: bound, above its maximum, and after unbind", func() {
		pool := addPool("web", 6)
		b := bindReady(pool)
		instances := must(instancesOf(pool)())
		dropReplicas := func() {
			GinkgoHelper()
			object := pool.Object()
			Expect(bed.Management.Merge(ctx, object, "spec: {replicas: null}")).To(Succeed())
			Expect(object.Object["spec"]).To(HaveKeyWithValue("replicas", BeEquivalentTo(6)))
		}
		dropReplicas()

		b.edit("maxReplicas: 4")
		Eventually(b.ready).Should(beTrue("AboveMaximum", "maximum of 4"))
		Expect(scaledGroups()).To(ConsistOf("0:4:web"))
		Expect(annotationsOf(pool)()).To(HaveKeyWithValue(maxSize, "6"))
		dropReplicas()

		b.deleteAndWait()
		dropReplicas()
		Consistently(instancesOf(pool)).Should(ConsistOf(instances))
	})

	It("stays within the group's limits, and grows to a raised minimum", func() {
		pool := addPool("web", 1)
		b := bind(pool, "maxReplicas: 50")
		Eventually(b.ready).Should(beFalse("BoundsOutOfRange", "raise spec.maxSize of AWSMachinePool"))
		Expect(scaledGroups()).To(ConsistOf("0:10:web"))

		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "spec: {maxSize: 60}")).To(Succeed())
		Eventually(scaledGroups).Should(ConsistOf("0:50:web"))

		cluster.Scalers.BackOff(pool.GroupName, "no capacity")
		b.edit("minReplicas: 3")
		Eventually(b.condition(v1alpha1.ConditionReplicasSynced)).Should(beTrue("BelowMinimum"))
		Eventually(b.ready).Should(beTrue("BackingOff"))
		Expect(autoscalerArgs()).To(ContainElement("--enforce-node-group-min-size=true"))
		cluster.Scalers.BackOff(pool.GroupName, "")
		Eventually(replicasOf(pool)).Should(Equal(3))
		Eventually(b.ready).Should(beTrue("Ready"))
	})

	It("costs no write once settled, even across a restart, and one read for all groups", func() {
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
