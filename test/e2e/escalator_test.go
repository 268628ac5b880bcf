package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func labelled(value string) testbed.PoolSpec {
	return testbed.PoolSpec{
		Bootstrap: "joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: pool=" +
			value + "}]}}",
	}
}

func bindEscalator(pool *testbed.Pool) binding {
	GinkgoHelper()
	return apply(pool.Name, "poolRef: {name: "+pool.Name+"}", "scaler: escalator")
}

func escalatorConfig() (string, error) {
	var configMap corev1.ConfigMap
	err := cluster.Workload.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: "escalator"}, &configMap)
	return configMap.Data["nodegroups.json"], err
}

var _ = Describe("Escalator", Label("matrix"), func() {
	asBatch := func(node *corev1.Node) { node.Labels["pool"] = "batch" }
	runPod := func(name, node, metadata, spec string) {
		GinkgoHelper()
		Expect(cluster.Workload.Manifest(ctx,
			fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {namespace: default, name: %s, %s}, "+
				"spec: {nodeName: %s, containers: [{name: c, image: c}], %s}}", name, metadata, node, spec))).To(Succeed())
	}

	It("is bound, rolled, mirrored and unbound beside cluster-autoscaler", Label("real-scaler"), func() {
		cluster.Scalers.UseRealScalers()
		applyProfile("default", "{escalator: {scanInterval: 1s}, clusterAutoscaler: {scanInterval: 1s}}")
		batch := addPool("batch", 0, labelled("batch"))
		web := bindReady(addPool("web", 1))
		b := bindEscalator(batch)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(releases()).To(ConsistOf(HaveField("Name", "escalator"), HaveField("Name", "cluster-autoscaler")))
		Expect(scaledGroups()).To(ConsistOf("0:10:web"))
		Expect(annotationsOf(batch)()).To(HaveKeyWithValue(mark, "escalator"))

		Expect(cluster.AddPendingPod(ctx, "job",
			"{nodeSelector: {pool: batch}, containers: [{name: c, image: c, resources: {requests: {cpu: 1, memory: 1Gi}}}]}")).
			To(Succeed())
		Eventually(replicasOf(batch)).Should(Equal(1))
		node := must(batch.RegisterNodes(ctx, asBatch))[0]

		starts := cluster.Scalers.Starts()
		b.edit("escalator: {scaleUpThreshold: 95}")
		Eventually(cluster.Scalers.Starts).Should(Equal(starts + 1))
		Expect(escalatorConfig()).To(ContainSubstring(`"scale_up_threshold_percent": 95`))
		Eventually(b.ready).Should(beTrue("Ready"))

		Expect(bed.AWS.Resize(ctx, batch.GroupName, 4)).To(Succeed())
		Eventually(replicasOf(batch)).Should(Equal(4))
		cluster.Scalers.HoldOldPods(true)
		b.delete()
		editNode(node,
			fmt.Sprintf(`spec: {taints: [{key: atlassian.com/escalator, value: "%d", effect: NoSchedule}]}`, time.Now().Unix()))
		cluster.Scalers.HoldOldPods(false)
		Eventually(b.exists).Should(BeFalse())
		Expect(nodeSpec(node)()).To(beSchedulable)
		Consistently(sizeOf(batch)).Should(Equal(4))
		Expect(releases()).To(ConsistOf(HaveField("Name", "cluster-autoscaler")))
		Expect(web.ready()).To(beTrue("Ready"))
	})

	DescribeTable("is bound, upgraded and unbound by an operator that dies at each write", Label("faults"),
		func(lands bool) {
			pool := addPool("batch", 2, labelled("batch"))
			node := must(pool.RegisterNodes(ctx, asBatch))[0]
			survive := cutOffAtEachWrite(lands, keepsInstances(pool))
			b := bindEscalator(pool)
			Expect(survive(b.isReady)).
				To(ContainElements(MatchRegexp("POST .*secrets pending-install"), MatchRegexp("configmaps/escalator")))

			Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 4)).To(Succeed())
			b.edit("escalator: {scaleUpThreshold: 95}")
			Expect(survive(func(g Gomega) {
				b.isReady(g)
				g.Expect(escalatorConfig()).To(ContainSubstring(`"scale_up_threshold_percent": 95`))
			})).To(ContainElements(MatchRegexp("POST .*secrets pending-upgrade"), MatchRegexp("configmaps/escalator")))

			editNode(node, `spec: {taints: [{key: atlassian.com/escalator, value: "1", effect: NoSchedule}]}`)
			b.delete()
			Expect(survive(b.isGone)).
				To(ContainElements(MatchRegexp("PUT .*secrets.* uninstalling"), MatchRegexp("PATCH .*nodes/")))
			Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
			Expect([]int{must(replicasOf(pool)()), must(sizeOf(pool)())}).To(HaveEach(4))
			Expect(nodeSpec(node)()).To(beSchedulable)
			expectNoScalerLeft("escalator")
		}, bothSides)

	It("gets no pool whose pods it would not count, and warns of those that come later", func() {
		pool := addPool("batch", 1, labelled("batch"))
		node := must(pool.RegisterNodes(ctx, asBatch))[0]
		runPod("counted", node, "", "nodeSelector: {pool: batch}")
		runPod("agent", node, "ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: x}]", "")
		runPod("database", node, "", "")
		changes := changesSince()
		b := bindEscalator(pool)
		Eventually(b.ready).Should(And(beFalse("UncountedPods", "default/database", "pool=batch"),
			HaveField("Message", Not(MatchRegexp("default/(counted|agent)")))))

		By("nor one whose label is on other nodes, even if such pods are allowed")
		editNode("control-plane", "metadata: {labels: {pool: batch}}")
		b.edit("escalator: {allowUncountedPods: true}")
		Eventually(b.ready).Should(beFalse("UncountedPods", "outside the pool's group (control-plane)"))
		Expect(changes()).To(BeEmpty())
		editNode("control-plane", "metadata: {labels: {pool: null}}")
		Eventually(b.ready).Should(beTrue("Ready"))

		b.edit("escalator: {allowUncountedPods: false}")
		Eventually(b.ready).Should(beTrue("UncountedPods", "default/database"))
		Eventually(b.events).Should(ContainElement("UncountedPods"))

		By("and it keeps its old label rather than take one that no pod selects")
		b.edit("escalator: {nodeLabel: {key: pool, value: other}}")
		Eventually(b.ready).Should(beFalse("UncountedPods", "default/counted"))
		Expect(escalatorConfig()).To(ContainSubstring(`"label_value": "batch"`))
	})
})
