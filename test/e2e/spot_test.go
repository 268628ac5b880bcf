package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/spotserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("Spot", func() {
	const credentials = "credentials: {secretRef: {name: keys}}"
	useToken := func(token string) { applyKeys(fmt.Sprintf("{token: %s, account: %q}", token, spotserver.Account)) }
	bindSpot := func(pool *testbed.Pool, extra ...string) binding {
		return apply(pool.Name, append([]string{"poolRef: {name: " + pool.Name + "}", "scaler: spot"}, extra...)...)
	}
	groups := func() []string { return bed.Spot.Groups(cluster.Name) }
	spotWrites := func() []string {
		return slices.DeleteFunc(bed.Spot.Calls(), func(call string) bool { return strings.HasPrefix(call, "GET") })
	}
	BeforeEach(func() {
		bed.Spot.AddOcean(cluster.Name)
		useToken(spotserver.Token)
		applyProfile("default", "{spot: {"+credentials+"}}")
	})

	It("keeps a group in step as planned, mirrors the ASG apart from it, and leaves both alone at unbind", func() {
		id := bed.Spot.AddGroup(cluster.Name, 7,
			spotserver.Group{"imageId": "theirs", "labels": []any{map[string]string{"key": "own", "value": "x"}}})
		pool := addPool("web", 2, labelled("web"))
		importing := bindingFile("web", "poolRef: {name: web}, scaler: spot, spot: {import: true}")
		Expect(plugin(importing, planArgs()...)).To(And(HaveField("Code", 2),
			HaveField("Out", Not(ContainSubstring("launchSpec"))), HaveField("Err", ContainSubstring("kubeadm token"))))
		setDiscovery(pool, discoveryFile)
		Expect(plugin(importing, planArgs()...)).To(And(
			HaveField("Code", 1), HaveField("Out", ContainSubstring("+  name: scalerbinding-"+cluster.Name)),
			HaveField("Err", ContainSubstring("would be imported"))))
		Expect(groups()).To(HaveLen(1))

		b := binding("web")
		expectPlanToComeTrue(bindingFile("web", "poolRef: {name: web}, scaler: spot, maxReplicas: 50, "+
			"spot: {virtualNodeGroupID: "+id+"}, capacity: {taints: [{key: spot, effect: NoSchedule}]}"),
			b.isReady, "ScalerBinding", "MachinePool", "HelmRelease", "Secret", "SpotRequest")
		expected := func(labels, taints, limits string) OmegaMatcher {
			return ConsistOf(MatchJSON(
				fmt.Sprintf(`{"id": %q, "oceanId": "o-%s", "imageId": "theirs", "labels": [%s{"key": "own", "value": "x"}],
				"taints": [%s], "resourceLimits": {%s}}`, id, cluster.Name, labels, taints, limits)))
		}
		const poolLabel = `{"key": "pool", "value": "web"},`
		Expect(groups()).To(expected(poolLabel, `{"key": "spot", "effect": "NoSchedule"}`, `"maxInstanceCount": 50`))
		Expect(b.status()).
			To(And(HaveField("Replicas", HaveValue(BeEquivalentTo(2))), HaveField("MaxReplicas", HaveValue(BeEquivalentTo(50))),
				HaveField("LinkedGroup", Equal(&v1alpha1.LinkedGroup{ID: id, Nodes: ptr.To[int32](7), Heartbeat: "ACTIVE"}))))
		release := must(cluster.Workload.Run(ctx, "helm", "get", "all", "-n", "kube-system", "spot-controller"))
		Expect(release).To(And(ContainSubstring(`{"name":"DISABLE_AUTO_UPDATE","value":"true"}`),
			Not(MatchRegexp("marker|AUTO_UPDATE_JOB|kind: (Job|APIService)"))))

		b.edit("minReplicas: 1, capacity: null")
		Eventually(groups).Should(expected(poolLabel, "", `"minInstanceCount": 1, "maxInstanceCount": 50`))
		applyProfile("default", "{spot: {"+credentials+", resources: {requests: {cpu: 1}}}}")
		Eventually(cluster.Scalers.Starts).Should(Equal(2))
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 4)).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(4))
		Eventually(b.ready).Should(beTrue("Ready"))

		By("settled, with its heartbeat's time moving on")
		awaitReads(2)
		writes, before := writesSince(), spotWrites()
		awaitReads(4)
		Expect(writes()).To(BeEmpty())

		cluster.Scalers.Silence(true)
		Eventually(b.ready).Should(beFalse("ScalerStale", "INACTIVE"))
		b.deleteAndWait()
		Expect(spotWrites()).To(Equal(before))
		Expect(releases()).To(BeEmpty())
		Expect(sizeOf(pool)()).To(Equal(4))
		Eventually(b.events).Should(ContainElement("NodesRemain"))
	})

	It("imports a pool once, wherever the operator dies, and not again if the group goes", Label("matrix"), func() {
		pool := addPool("web", 1, testbed.PoolSpec{Infrastructure: "{minSize: 1, maxSize: 1}"})
		dieAfter := func(suffix string) {
			operator, once := bed.Operator, sync.Once{}
			bed.Spot.Inject(func(_ http.ResponseWriter, r *http.Request) (handled bool) {
				if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, suffix) {
					once.Do(func() {
						bed.Spot.Routes.ServeHTTP(httptest.NewRecorder(), r)
						operator.Kill()
						handled = true
					})
				}
				return handled
			})
		}
		dieAfter("/import")
		b := bindSpot(pool, "spot: {import: true}", "maxReplicas: 20")
		Eventually(bed.Operator.Running).Should(BeFalse())
		Expect(groups()).To(BeEmpty())

		bed.Spot.Inject(func(w http.ResponseWriter, _ *http.Request) bool {
			spotserver.Answer(w, http.StatusInternalServerError, "")
			return true
		})
		startOperator()
		dieAfter("/launchSpec")
		Eventually(bed.Operator.Running).Should(BeFalse())
		startOperator()
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(groups()).
			To(ConsistOf(And(ContainSubstring(`"userData":"`+pool.GroupName), ContainSubstring(`"maxInstanceCount":20`))))

		bed.Spot.DeleteGroup(must(b.status()).LinkedGroup.ID)
		startOperator()
		Eventually(b.ready).Should(beFalse("VirtualNodeGroupNotFound"))
		Consistently(groups).Should(BeEmpty())
	})

	DescribeTable("is bound, changed and unbound by an operator that dies at each write", Label("matrix", "faults"),
		func(lands bool) {
			pool := addPool("web", 2)
			survive := cutOffAtEachWrite(lands, keepsInstances(pool))
			b := bindSpot(pool, "spot: {import: true}", "maxReplicas: 5", "capacity: {labels: {team: a}}")
			Expect(survive(b.isReady)).To(ContainElements(
				MatchRegexp("POST .*/launchSpec$"), MatchRegexp("machinepools/web .*"+v1alpha1.LinkAnnotation),
				MatchRegexp("POST .*secrets pending-install")))

			b.edit("maxReplicas: 9, capacity: {labels: {team: null, squad: b}}")
			Expect(survive(func(g Gomega) {
				b.isReady(g)
				g.Expect(annotationsOf(pool)()).To(HaveKeyWithValue(v1alpha1.LinkAnnotation, ContainSubstring("squad")))
			})).To(ContainElement(MatchRegexp("PUT .*/launchSpec/")))

			b.delete()
			Expect(survive(b.isGone)).
				To(ContainElements(MatchRegexp("PUT .*secrets.* uninstalling"), MatchRegexp("machinepools/web .*"+mark+`":null`)))
			Expect(groups()).To(
				ConsistOf(And(ContainSubstring(`"maxInstanceCount":9`), ContainSubstring("squad"), Not(ContainSubstring("team")))))
			Expect(annotationsOf(pool)()).NotTo(HaveKey(Or(Equal(mark), HavePrefix("scalerbinding.dev/"))))
			Expect([]int{must(replicasOf(pool)()), must(sizeOf(pool)())}).To(HaveEach(2))
			expectNoScalerLeft("spot-controller")
		}, bothSides)
})
