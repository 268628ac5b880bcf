package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = It("GKE's and ROSA's own autoscalers are turned on, and off again with every node", func() {
	three := testbed.PoolSpec{Replicas: new(int32(3))}
	gke := must(cluster.AddPoolOf(ctx, "MachinePool", "gke", "GCPManagedMachinePool",
		"{spec: {scaling: {enableAutoscaling: false}}, status: {ready: true, replicas: 3}}", three))
	rosa := must(cluster.AddPoolOf(ctx, "MachinePool", "rosa", "ROSAMachinePool",
		"{spec: {nodePoolName: web, instanceType: m5.xlarge}, status: {ready: true, replicas: 3}}", three))
	specs := func() (all string) {
		for _, pool := range []*testbed.Pool{gke, rosa} {
			object := pool.Infrastructure()
			Expect(bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
			all += fmt.Sprint(object.Object["spec"])
		}
		return all
	}
	untouched := specs()
	generated := plugin("", "generate", cluster.Name).Out
	Expect(generated).To(MatchRegexp("(?s)scaler: gke.*scaler: rosa"))
	Expect(plugin(generated, planArgs()...).Out).
		To(And(ContainSubstring("+    maxCount: 3"), ContainSubstring("+    maxReplicas: 3")))
	Expect(specs()).To(Equal(untouched))

	bindings := []binding{
		apply("gke", "poolRef: {name: gke}", "scaler: gke", bounded),
		apply("rosa", "poolRef: {name: rosa}", "scaler: rosa", bounded),
	}
	Eventually(specs).Should(And(ContainSubstring("enableAutoscaling:true maxCount:10 minCount:0"),
		ContainSubstring("autoscaling:map[maxReplicas:10 minReplicas:0]")))

	By("growing both to 4, as their providers would report it")
	for i, zone := range []string{"a", "a", "a", "b"} {
		Expect(cluster.AddNode(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{
			Name:   fmt.Sprint("gke", i),
			Labels: map[string]string{"cloud.google.com/gke-nodepool": "gke", corev1.LabelTopologyZone: zone},
		}})).To(Succeed())
	}
	Expect(bed.Management.Merge(ctx, gke.Infrastructure(), "status: {replicas: 4}")).To(Succeed())
	Expect(bed.Management.Merge(ctx, rosa.Infrastructure(), "status: {replicas: 4}")).To(Succeed())
	Expect(bed.Management.Merge(ctx, rosa.Object(), "{metadata: {annotations: {"+mark+": rosa}}, spec: {replicas: 4}}")).
		To(Succeed())
	Eventually(replicasOf(gke)).Should(Equal(4))
	Eventually(allReady("gke", "rosa")).Should(Succeed())
	Expect(plugin("", "status").Out).To(MatchRegexp("(?s)gke.*Ready.*rosa.*Ready"))

	for _, b := range bindings {
		b.delete()
	}
	for _, b := range bindings {
		Eventually(b.exists).Should(BeFalse())
	}
	Expect(specs()).To(Equal(untouched))
	Expect(replicasOf(gke)()).To(Equal(9), "each of three zones gets as many as the fullest has")
	Expect(replicasOf(rosa)()).To(Equal(4))
	Expect(annotationsOf(gke)()).NotTo(HaveKey(mark))
	Expect(annotationsOf(rosa)()).NotTo(HaveKey(mark))
})
