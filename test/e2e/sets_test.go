package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// applySet applies a set with the cluster's name, for the pools of its namespace that have the label autoscale. It is
// deleted when the spec ends.
func applySet(extra string) *unstructured.Unstructured {
	GinkgoHelper()
	Expect(bed.Management.Manifest(ctx, fmt.Sprintf(`{apiVersion: scalerbinding.dev/v1alpha1, kind: ScalerBindingSet,
		metadata: {name: %s}, spec: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}},
		poolSelector: {matchExpressions: [{key: autoscale, operator: Exists}]}, %s}}`, cluster.Name, extra))).To(Succeed())
	set := testbed.Object(v1alpha1.GroupVersion.String(), "ScalerBindingSet", "", cluster.Name)
	DeferCleanup(func() { Expect(client.IgnoreNotFound(bed.Management.Delete(ctx, set))).To(Succeed()) })
	return set
}

func bindingsInCluster() ([]v1alpha1.ScalerBinding, error) {
	var list v1alpha1.ScalerBindingList
	err := bed.Management.List(ctx, &list, client.InNamespace(cluster.Name))
	return list.Items, err
}

var _ = Describe("A ScalerBindingSet", func() {
	It("binds a cluster that comes later, gives way to a written binding, and outlives its own deletion", slow, func() {
		Expect(cluster.RunGarbageCollector()).To(Succeed())
		const spec = "clusterSelector: {matchLabels: {env: prod}}, template: {spec: {scaler: cluster-autoscaler, " +
			"maxReplicas: 8}}"
		set := applySet(spec)
		health := func() string {
			Expect(bed.Management.Get(ctx, client.ObjectKeyFromObject(set), set)).To(Succeed())
			argo, message := runHealthCheck(set)
			return fmt.Sprintf("%s, %s, %s", must(kstatus.Compute(set)).Status, argo, message)
		}
		const healthy = "Current, Healthy, Ready: 1 of 1 pools are Ready"
		pool := addPool("web", 2)
		editPool := func(metadata string) {
			Expect(bed.Management.Merge(ctx, pool.Object(), "metadata: {"+metadata+"}")).To(Succeed())
		}
		editPool("labels: {autoscale: 'true'}")
		Eventually(health).Should(HavePrefix("Current, Healthy, NoPoolsMatch"))
		Expect(bed.Management.Merge(ctx, cluster.Object(), "metadata: {labels: {env: prod}}")).To(Succeed())
		Eventually(health).Should(Equal(healthy))
		made := binding(must(bindingsInCluster())[0].Name)

		By("taking a bound from the pool")
		editPool("annotations: {scalerbinding.dev/max-replicas: six}")
		Eventually(health).Should(And(HavePrefix("Failed, Degraded"), ContainSubstring("whole number")))
		editPool("annotations: {scalerbinding.dev/max-replicas: '6'}")
		Eventually(health).Should(Equal(healthy))
		Expect(scaledGroups()).To(ConsistOf("0:6:web"))

		By("keeping the mark and the scaler's pod through a takeover")
		deployment := must(autoscaler())
		changes := must(bed.Management.Watch(ctx, &clusterv1.MachinePoolList{}, &client.ListOptions{
			Namespace: cluster.Name, Raw: &metav1.ListOptions{ResourceVersion: must(pool.Get(ctx)).ResourceVersion},
		}))
		DeferCleanup(changes.Stop)
		mine := bindAs("mine", pool.Name, "maxReplicas: 6", "profileRef: {name: later}")
		Eventually(health).Should(And(ContainSubstring("ProfileNotFound"), ContainSubstring("stays with")))
		Expect(made.ready()).To(beTrue("Ready"))
		applyProfile("later", "{}")
		Eventually(made.exists).Should(BeFalse())
		Eventually(mine.ready).Should(beTrue("Ready"))
		Expect(must(autoscaler())).To(And(HaveField("UID", deployment.UID),
			HaveField("Spec.Template", deployment.Spec.Template)))
		Eventually(changes.ResultChan()).Should(Receive(Satisfy(func(change watch.Event) bool {
			annotations := change.Object.(metav1.Object).GetAnnotations()
			Expect(annotations).To(HaveKey(clusterv1.ReplicasManagedByAnnotation))
			return must(ContainSubstring(`"binding":"mine"`).Match(annotations[v1alpha1.ClaimAnnotation]))
		})))

		By("binding the pool again once that has gone")
		mine.deleteAndWait()
		Eventually(made.exists).Should(BeTrue())
		Eventually(made.ready).Should(beTrue("Ready"))

		By("keeping its binding when it is deleted in the foreground, with the operator down")
		bed.Operator.Kill()
		Expect(bed.Management.Delete(ctx, set, client.PropagationPolicy(foreground))).To(Succeed())
		Eventually(wave{set}.live).Should(BeEmpty())
		Expect(made.get()).To(HaveField("DeletionTimestamp", BeNil()))
		startOperator()
		Eventually(made.get).Should(HaveField("OwnerReferences", BeEmpty()))

		By("adopting it again, and then leaving it to whoever applies their own under its name")
		set = applySet("unmatchedPolicy: Delete, " + spec)
		Eventually(made.get).Should(HaveField("Labels", HaveKey(v1alpha1.SetLabel)))
		bindAs(string(made), pool.Name, "minReplicas: 1")
		Eventually(made.get).Should(And(HaveField("OwnerReferences", BeEmpty()), HaveField("Spec.MaxReplicas", BeNil())))

		By("deleting only its own when unmatchedPolicy says so")
		Expect(bed.Management.Merge(ctx, addPool("batch", 1).Object(), "metadata: {labels: {autoscale: ''}}")).To(Succeed())
		Eventually(health).Should(HaveSuffix("2 of 2 pools are Ready"))
		Expect(bed.Management.Delete(ctx, set)).To(Succeed())
		Eventually(wave{set}.live).Should(BeEmpty())
		Expect(bindingsInCluster()).To(ConsistOf(HaveField("Name", string(made))))
	})

	It("gives way to another scaler with the mark on, once a freeze of its binding has ended", Label("matrix"), slow,
		func() {
			pool := addPool("batch", 2, labelled("batch"))
			Expect(bed.Management.Merge(ctx, pool.Object(), "metadata: {labels: {autoscale: ''}}")).To(Succeed())
			applySet("clusterSelector: {}, template: {spec: {scaler: cluster-autoscaler}}")
			Eventually(bindingsInCluster).Should(HaveLen(1))
			made := binding(must(bindingsInCluster())[0].Name)
			Eventually(made.ready).Should(beTrue("Ready"))
			made.edit("freeze: true")
			Eventually(made.ready).Should(beFalse("Frozen"))
			mine := bindEscalator(pool)
			Eventually(mine.ready).Should(beFalse("Frozen", string(made)))
			mine.deleteAndWait()
			made.edit("freeze: false")
			Eventually(made.ready).Should(beTrue("Ready"))

			By("and the new scaler is not installed while the old one's pod runs")
			cluster.Scalers.HoldOldPods(true)
			mine = bindEscalator(pool)
			Eventually(mine.ready).Should(beFalse("ScalerStopping", "waiting for cluster-autoscaler"))
			Consistently(releases).ShouldNot(ContainElement(HaveField("Name", "escalator")))
			Expect(annotationsOf(pool)()).To(HaveKey(mark))
			cluster.Scalers.HoldOldPods(false)
			Eventually(made.exists).Should(BeFalse())
			Eventually(mine.ready).Should(beTrue("Ready"))
			Expect(releases()).To(ConsistOf(HaveField("Name", "escalator")))
			Expect(annotationsOf(pool)()).To(HaveKeyWithValue(mark, "escalator"))
			Expect(sizeOf(pool)()).To(Equal(2))

			By("and the set has the pool again after that one")
			mine.deleteAndWait()
			Eventually(made.exists).Should(BeTrue())
			Eventually(made.ready).Should(beTrue("Ready"))
			Expect(annotationsOf(pool)()).To(HaveKeyWithValue(mark, "cluster-autoscaler"))
			Expect(sizeOf(pool)()).To(Equal(2))
		})
})
