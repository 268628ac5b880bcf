package e2e

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("Binding", func() {
	It("brings up a new pool that has minSize 3 and no replicas", func() {
		b := bindAs("web", "web")
		pool := must(cluster.AddPool(ctx, "web", testbed.PoolSpec{Infrastructure: "minSize: 3"}))
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(instancesOf(pool)()).To(HaveLen(3))
		Expect(replicasOf(pool)()).To(Equal(3))
		Expect(scaledGroups()).To(ConsistOf("3:10:web"))
	})

	It("marks such a pool even before its cluster can be reached", func() {
		Expect(cluster.SetKubeconfig(ctx, nil)).To(Succeed())
		pool := must(cluster.AddPool(ctx, "web", testbed.PoolSpec{Infrastructure: "minSize: 3"}))
		b := bind(pool)
		Eventually(instancesOf(pool)).Should(HaveLen(3))
		Eventually(b.ready).Should(beFalse("ClusterUnreachable", cluster.Name+"-kubeconfig"))
	})

	It("lets the provider finish a resize first", func() {
		pool := addPool("web", 2)
		pauseProvider(pool)
		Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {replicas: 5}")).To(Succeed())
		b := bind(pool)
		Eventually(b.ready).Should(beFalse("WaitingForProvider", "5 replicas", "a size of 2"))
		Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))

		resumeProvider(pool)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(sizeOf(pool)()).To(Equal(5))
	})

	It("gives the scaler no pool whose capacity is not published", func() {
		pool := addPool("web", 0)
		bed.AWS.Front.Inject(testbed.Refuse("CreateOrUpdateTags", http.StatusForbidden, "AccessDenied"))
		b := bind(pool)
		Eventually(b.ready).Should(beFalse("CloudUnavailable", "autoscaling:CreateOrUpdateTags", "AccessDenied"))
		Consistently(releases).Should(BeEmpty())

		bed.AWS.Front.Inject(nil)
		Eventually(b.ready).Should(beTrue("Ready"))
	})

	It("adopts a mark that was set by hand, and leaves it and the old annotations at unbind", func() {
		pool := addPool("web", 2, testbed.PoolSpec{
			Pool: "metadata: {annotations: {" + mark + ": by-hand, " + capacity + `cpu: "64"}}`,
		})
		b := bindReady(pool)
		Expect(annotationsOf(pool)()).To(And(HaveKeyWithValue(mark, "by-hand"), HaveKeyWithValue(capacity+"cpu", "64")))
		Expect(tagsOf(pool)()).To(HaveKeyWithValue(templateAt+"resources/cpu", "64"))

		b.deleteAndWait()
		Expect(annotationsOf(pool)()).
			To(Equal(map[string]string{mark: "by-hand", capacity + "cpu": "64", minSize: "0", maxSize: "10"}))
	})

	It("puts back a mark that a replace-style sync has stripped, without waiting for the provider", Label(
		"faults"), func() {
		pool := addPool("web", 6)
		b := bindReady(pool)
		pauseProvider(pool)
		Expect(bed.Management.Merge(ctx, pool.Object(), "{metadata: {annotations: null}, spec: {replicas: 1}}")).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(6))
		Eventually(annotationsOf(pool)).Should(And(HaveKey(mark), HaveKey(v1alpha1.ClaimAnnotation), HaveKey(capacity+"cpu")))
		Eventually(b.events).Should(ContainElement("MarkRestored"))
		Expect(cluster.Scalers.Starts()).To(Equal(1))
	})

	It("serves three pools from one release, which goes with the last of them", func() {
		pools := []*testbed.Pool{addPool("a", 1), addPool("b", 1), addPool("c", 1)}
		a, b, c := bind(pools[0]), bind(pools[1], "minReplicas: 1"), bind(pools[2], "maxReplicas: 5")
		for _, each := range []binding{a, b, c} {
			Eventually(each.ready).Should(beTrue("Ready"))
		}
		Expect(releases()).To(HaveLen(1))
		Expect(scaledGroups()).To(ConsistOf("0:10:a", "1:10:b", "0:5:c"))

		a.deleteAndWait()
		Expect(scaledGroups()).To(ConsistOf("1:10:b", "0:5:c"))
		for i, each := range []binding{b, c} {
			Eventually(each.ready).Should(beTrue("Ready"))
			Expect(cluster.Scalers.Resize(ctx, pools[i+1].GroupName, 3)).To(Succeed())
			Eventually(replicasOf(pools[i+1])).Should(Equal(3))
		}

		b.delete()
		c.deleteAndWait()
		Eventually(b.exists).Should(BeFalse())
		Expect(releases()).To(BeEmpty())
		Expect(cluster.Workload.Run(ctx, "kubectl", "get", "-A", "-o", "name",
			"deployments,pods,serviceaccounts,configmaps,secrets,roles,rolebindings,clusterroles,clusterrolebindings",
		)).NotTo(ContainSubstring("cluster-autoscaler"))
	})

	It("binds a pool afresh that is recreated under the same name", Label("faults"), func() {
		pool := addPool("web", 2)
		b := bindReady(pool)
		Expect(bed.Management.Delete(ctx, pool.Object())).To(Succeed())
		Eventually(b.ready).Should(beFalse("PoolNotFound"))
		Eventually(releases).Should(BeEmpty())
		Eventually(func() error { _, err := pool.Get(ctx); return err }).Should(MatchError(ContainSubstring("not found")))

		pool = must(cluster.AddPool(ctx, "web", testbed.PoolSpec{Replicas: ptr.To[int32](4)}))
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(sizeOf(pool)()).To(Equal(4))
	})
})
