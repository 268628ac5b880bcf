package e2e

import (
	"fmt"
	"slices"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func haveMaximum(maximum int) types.GomegaMatcher {
	return HaveField("MaxReplicas", HaveValue(BeEquivalentTo(maximum)))
}

// canGrow tries the running scaler's arguments on a size, without resizing anything.
func canGrow(pool *testbed.Pool, size int32) func() bool {
	return func() bool { return cluster.Scalers.CanResize(pool.GroupName, size) }
}

// limitPods gives kube-system a quota.
func limitPods(count string) {
	GinkgoHelper()
	Expect(cluster.Workload.Manifest(ctx,
		"{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: kube-system, name: tight}, spec: {hard: {pods: '"+
			count+"'}}}")).To(Succeed())
	Eventually(cluster.Workload.Run).WithArguments(ctx, "kubectl", "get", "quota", "-n", "kube-system", "tight", "-o",
		"jsonpath={.status.hard.pods}").Should(Equal(count))
}

var _ = Describe("A stop is a stop", Label("faults"), func() {
	var web, other *testbed.Pool
	var b, beside binding
	bindBoth := func() {
		GinkgoHelper()
		Expect(cluster.RunControllers(ctx)).To(Succeed())
		web, other = addPool("web", 2), addPool("other", 1)
		b, beside = bind(web), bind(other)
		Eventually(b.ready).Should(beTrue("Ready"))
		Eventually(beside.ready).Should(beTrue("Ready"))
	}
	breakImage := func() {
		GinkgoHelper()
		applyProfile("default", "{clusterAutoscaler: {image: "+testbed.UnpullableImage+"}}")
		Eventually(beside.ready).Should(beFalse("ScalerStarting"))
	}

	It("while the profile's image cannot be pulled, and the other pools keep scaling", func() {
		bindBoth()
		breakImage()
		Consistently(canGrow(web, 9)).Should(BeTrue(), "a wrong image alone stops nothing")

		b.edit("maxReplicas: 3")
		Eventually(canGrow(web, 4)).Should(BeFalse())
		Eventually(b.status).Should(And(haveMaximum(3), HaveField("Scaler.Image", HavePrefix("registry.k8s.io/"))))
		Expect(canGrow(web, 3)()).To(BeTrue())

		By("a freeze, across a restart of the operator")
		bed.KillOperator()
		b.edit("freeze: true")
		startOperator()
		Eventually(b.ready).Should(beFalse("Frozen"))
		Expect(canGrow(web, 3)()).To(BeFalse())
		Eventually(beside.ready).Should(beFalse("ScalerStarting", "ImagePullBackOff"))
		Consistently(canGrow(other, 9)).Should(BeTrue())

		By("and an unbind")
		b.deleteAndWait()
		Expect(annotationsOf(web)()).NotTo(HaveKey(mark))
		applyProfile("default", "{clusterAutoscaler: {scanInterval: 10s}}")
		Eventually(beside.ready).Should(beTrue("Ready"))
	})

	It("when no new pod at all can start beside the old", func() {
		bindBoth()
		limitPods("1")
		b.edit("freeze: true")
		Eventually(b.ready).Should(beFalse("ScalerStopping"))
		Eventually(canGrow(web, 3)).Should(BeFalse())
		Eventually(b.ready).Should(beFalse("Frozen"))
		Eventually(beside.ready).Should(beTrue("Ready"))
		Expect(autoscaler()).To(HaveField("Spec.Strategy.RollingUpdate.MaxUnavailable.IntVal", BeZero()))
	})

	It("so a pool that is created again, and that an old pod still knows, is marked at once", func() {
		bindBoth()
		breakImage()
		cluster.Scalers.HoldOldPods(true)
		bed.KillOperator()
		pauseProvider(web)
		Expect(bed.Management.Merge(ctx, web.Object(), "metadata: {annotations: {cluster.x-k8s.io/paused: ''}}")).
			To(Succeed())
		Expect(bed.Management.Delete(ctx, web.Object())).To(Succeed())
		Expect(bed.Management.Merge(ctx, web.Object(), "metadata: {finalizers: null}")).To(Succeed())
		web = must(cluster.AddPool(ctx, "web", testbed.PoolSpec{Replicas: new(int32(2))}))
		startOperator()
		Eventually(annotationsOf(web)).Should(HaveKey(mark))

		Expect(cluster.Scalers.Resize(ctx, web.GroupName, 6)).To(Succeed())
		resumeProvider(web)
		Eventually(replicasOf(web)).Should(Equal(6))
		Consistently(instancesOf(web)).Should(HaveLen(6))
	})

	It("and Ready names a pod that is past stopping", func() {
		bindBoth()
		cluster.Scalers.HoldOldPods(true)
		b.edit("maxReplicas: 3")
		Eventually(cluster.Scalers.Starts).Should(Equal(2))
		stopping := beFalse("ScalerStopping", "pod kube-system/cluster-autoscaler-", "to 10")
		Eventually(b.ready).Should(stopping)
		Consistently(b.ready).Should(stopping)
		Expect(b.status()).To(haveMaximum(10))
		Eventually(beside.ready).Should(beTrue("Ready"))

		cluster.Scalers.HoldOldPods(false)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(b.status()).To(haveMaximum(3))
	})

	It("for a binding in trouble, which can lower its maximum but not raise it", func() {
		applyProfile("other", "{}")
		web = addPool("web", 2)
		b = bindReady(web, "maxReplicas: 5")
		bindReady(addPool("other", 1))
		b.edit("profileRef: {name: other}, maxReplicas: 8")
		Eventually(b.ready).Should(beFalse("ProfileConflict"))
		Expect(b.status()).To(haveMaximum(5))

		b.edit("maxReplicas: 4")
		Eventually(canGrow(web, 5)).Should(BeFalse())
		Eventually(b.status).Should(haveMaximum(4))
		bed.AWS.Front.Inject(testbed.OmitGroups)
		b.edit("profileRef: null, maxReplicas: 3")
		Eventually(canGrow(web, 4)).Should(BeFalse())
	})

	It("while a policy refuses every change to the pool", func() {
		web = addPool("web", 2)
		b = bindReady(web)
		policy := "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy%s, metadata: {name: " +
			cluster.Name + "}, spec: %s}"
		Expect(bed.Management.Manifest(ctx, fmt.Sprintf(policy, "",
			`{validations: [{expression: "request.namespace != '`+cluster.Name+`'"}], matchConstraints: `+
				"{resourceRules: [{apiGroups: [cluster.x-k8s.io], apiVersions: ['*'], operations: [UPDATE], resources: "+
				"[machinepools]}]}}"))).To(Succeed())
		Expect(bed.Management.Manifest(ctx,
			fmt.Sprintf(policy, "Binding", "{policyName: "+cluster.Name+", validationActions: [Deny]}"))).To(Succeed())
		label := func() error { return bed.Management.Merge(ctx, web.Object(), "metadata: {labels: {tried: 'yes'}}") }
		Eventually(label).Should(MatchError(ContainSubstring("denied")))

		b.edit("maxReplicas: 3")
		Eventually(canGrow(web, 4)).Should(BeFalse())
		Eventually(b.status).Should(haveMaximum(3))
		Expect(b.ready()).To(beFalse("ReconcileFailed", "denied"))

		must(bed.Management.Run(ctx, "kubectl", "delete", "validatingadmissionpolicy,validatingadmissionpolicybinding",
			cluster.Name))
		Eventually(label).Should(Succeed())
		Eventually(b.ready).Should(beTrue("Ready"))
	})

	It("for a manager whose lease has run out", func() {
		elected := []string{
			"--leader-elect", "--leader-election-namespace=scalerbinding-system", "--namespace=" + cluster.Name,
		}
		useOperator(elected...)
		web = addPool("web", 2)
		b = bindReady(web)
		bindReady(addPool("other", 1))
		first := bed.Operator
		Expect(first.Signal(syscall.SIGSTOP)).To(Succeed())
		second := must(bed.RunManager(ctx, append(elected, "--cloud-sync-period=1s", "--handover-period=1s")...))
		DeferCleanup(second.Kill)
		b.deleteAndWait()
		awaitReads(3)

		changes := changesSince()
		Expect(first.Signal(syscall.SIGCONT)).To(Succeed())
		Eventually(first.Running).Should(BeFalse())
		Expect(slices.DeleteFunc(changes(), func(write string) bool { return strings.Contains(write, "/leases/") })).
			To(BeEmpty())
		Expect(annotationsOf(web)()).NotTo(HaveKey(mark))
	})
})
