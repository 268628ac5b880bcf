package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// frontWorkload sends the operator to the workload cluster through a proxy.
func frontWorkload() *testbed.APIFront {
	GinkgoHelper()
	front := must(cluster.Workload.Front())
	DeferCleanup(front.Close)
	useKubeconfigOf(front)
	return front
}

func useKubeconfigOf(front *testbed.APIFront) {
	GinkgoHelper()
	Expect(cluster.SetKubeconfig(ctx, map[string][]byte{"value": must(front.Kubeconfig())})).To(Succeed())
}

// helmRecords lists those of every namespace if none is named.
func helmRecords(server *testbed.APIServer, namespace string) ([]corev1.Secret, error) {
	var secrets corev1.SecretList
	err := server.List(ctx, &secrets, client.InNamespace(namespace), client.MatchingLabels{"owner": "helm"})
	return secrets.Items, err
}

var _ = Describe("An operator that dies", Label("matrix", "faults"), func() {
	DescribeTable("at each write of a bind, an upgrade and an unbind leaves a job that the next one finishes",
		func(lands bool) {
			pool := addPool("web", 3)
			nodes := must(pool.RegisterNodes(ctx))
			survive := cutOffAtEachWrite(lands, keepsInstances(pool))

			b := bind(pool)
			Expect(survive(b.isReady)).To(ContainElements(
				MatchRegexp("scalerbindings/web .*finalizers"), MatchRegexp("machinepools/web .*"+mark), "CreateOrUpdateTags",
				MatchRegexp("POST .*secrets pending-install"), MatchRegexp("clusterroles/"), MatchRegexp("deployments/"),
				MatchRegexp("PUT .*secrets.* deployed")))

			Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 5)).To(Succeed())
			b.edit("maxReplicas: 8")
			Expect(survive(func(g Gomega) {
				b.isReady(g)
				g.Expect(scaledGroups()).To(ConsistOf("0:8:web"))
			})).To(ContainElements(MatchRegexp("POST .*secrets pending-upgrade"), MatchRegexp("deployments/"),
				MatchRegexp("PUT .*secrets.* superseded")))
			Eventually(releases).Should(ConsistOf(HaveField("Status", "deployed")))

			editNode(nodes[0], beingRemoved)
			b.delete()
			Expect(survive(b.isGone)).To(ContainElements(
				MatchRegexp("PUT .*secrets.* uninstalling"), MatchRegexp("DELETE .*deployments/"), MatchRegexp("PATCH .*nodes/"),
				"DeleteTags",
				MatchRegexp("machinepools/web .*"+mark+`":null`), MatchRegexp(`scalerbindings/web .*"finalizers":null`)))
			Expect(annotationsOf(pool)()).To(Equal(map[string]string{minSize: "0", maxSize: "8"}))
			Expect([]int{must(replicasOf(pool)()), must(sizeOf(pool)())}).To(HaveEach(5))
			Expect(tagsOf(pool)()).NotTo(HaveKey(Or(HavePrefix(templateAt), HavePrefix("scalerbinding.dev/"))))
			Expect(nodeSpec(nodes[0])()).To(beSchedulable)
			expectNoScalerLeft("cluster-autoscaler")
		}, bothSides)

	DescribeTable(
		"at each write for a scaler in the management cluster, with keys and two pools, leaves a job that the next one "+
			"finishes", func(lands bool) {
			applyKeys("{AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: key}")
			applyProfile("default", "{placement: Management, clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
			pool, other := addPool("web", 3), addPool("gpu", 1)
			survive := cutOffAtEachWrite(lands, keepsInstances(pool))

			web, gpu := bind(pool), bind(other, "clusterAutoscaler: {priority: 5}")
			Expect(survive(func(g Gomega) {
				web.isReady(g)
				gpu.isReady(g)
			})).To(ContainElements(MatchRegexp("POST .*secrets $"), MatchRegexp("POST .*configmaps"),
				MatchRegexp("POST .*secrets pending-install")))

			Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 5)).To(Succeed())
			web.delete()
			Expect(survive(web.isGone)).To(ContainElement(MatchRegexp("POST .*secrets pending-upgrade")))
			Expect([]int{must(replicasOf(pool)()), must(sizeOf(pool)())}).To(HaveEach(5))

			gpu.delete()
			Expect(survive(gpu.isGone)).To(ContainElement(MatchRegexp("PUT .*secrets.* uninstalling")))
			Expect([]map[string]string{must(annotationsOf(pool)()), must(annotationsOf(other)())}).
				To(HaveEach(Equal(map[string]string{minSize: "0", maxSize: "10"})))
			expectNoScalerLeft("cluster-autoscaler")
		}, bothSides)

	It("as the leader, inside a Helm action, is relieved by the standby", func() {
		pool, front := addPool("web", 2), frontWorkload()
		var held atomic.Bool
		front.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.Method != http.MethodGet && strings.Contains(r.URL.Path, "/deployments") && !held.Swap(true) {
				testbed.Hang(w, r, next)
				return
			}
			next.ServeHTTP(w, r)
		})
		flags := []string{"--leader-elect", "--leader-election-namespace=" + testbed.OperatorNamespace, "--namespace=" +
			cluster.Name, "--cloud-sync-period=1s"}
		useOperator(flags...)
		b := bind(pool)
		Eventually(held.Load).Should(BeTrue())
		standby := must(bed.RunManager(ctx, flags...))
		DeferCleanup(standby.Kill)
		Consistently(releases, 3*syncPeriod).
			Should(ConsistOf(And(HaveField("Status", "pending-install"), HaveField("Revision", "1"))), "the standby waits")
		bed.KillOperator()

		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(releases()).To(ConsistOf(And(HaveField("Status", "deployed"), HaveField("Revision", "2"))))
	})
})
