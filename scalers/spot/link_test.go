package spot

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/spotserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("A pool that is to be imported", func() {
	var server *spotserver.Server
	var release scalers.Release
	read := func() (scalers.Health, []scalers.GroupWrite) {
		return suite.Must(New(server.URL, nil)).ReadGroups(GinkgoT().Context(), release)
	}
	link := func(group spotserver.Group) string {
		release.Pools[0].Link = `{"id": "` + server.AddGroup("c", 0, group) + `"}`
		return release.Pools[0].Link
	}
	answer := func(suffix string, status int, code string) {
		server.Inject(func(w http.ResponseWriter, r *http.Request) bool {
			matches := strings.HasSuffix(r.URL.Path, suffix)
			if matches {
				spotserver.Answer(w, status, code)
			}
			return matches
		})
	}
	BeforeEach(func() {
		server = spotserver.Start()
		DeferCleanup(server.Close)
		server.AddOcean("c")
		release = scalers.Release{
			Cluster: types.NamespacedName{Namespace: "prod", Name: "c"},
			Keys:    map[string][]byte{tokenKey: []byte(spotserver.Token), accountKey: []byte(spotserver.Account)},
			Pools: []scalers.Pool{{
				Binding: "b", Name: "MachinePool/web", Group: scalers.Group{Name: "asg"},
				Spot: &v1alpha1.SpotOptions{Import: true}, DesiredGroup: &scalers.DesiredGroup{},
			}},
		}
	})

	It("adopts the group that has its name, when its link was never stored", func() {
		expected := link(spotserver.Group{"name": "scalerbinding-prod-c-web"})
		release.Pools[0].Link = ""
		health, writes := read()
		Expect(writes).To(BeEmpty())
		Expect(health.Pools["b"].Link).To(MatchJSON(expected))
	})

	It("is created with its Auto Scaling group's tag in a list", func(ctx SpecContext) {
		_, writes := read()
		Expect(writes[0].Send(ctx)).To(HaveField("Link", MatchJSON(`{"id": "ols-1"}`)))
		Expect(server.Groups("c")).To(ConsistOf(ContainSubstring(`"tags":[{"tagKey":"from","tagValue":"asg"}]`)))
	})

	It("has its user data shown neither in a plan nor in a refusal that quotes it", func(ctx SpecContext) {
		const userData = "marker-user-data"
		release.Pools[0].Group.Name = userData
		_, writes := read()
		Expect(json.Marshal([]any{writes[0].Body, writes[0].Summary})).
			To(And(ContainSubstring("ami-imported"), Not(ContainSubstring("marker"))))
		answer("/launchSpec", http.StatusBadRequest, "bad "+userData)
		_, err := writes[0].Send(ctx)
		Expect(err).To(MatchError(ContainSubstring("bad <user data>")))
		server.Inject(nil)
		suite.Must(writes[0].Send(ctx))
		Expect(server.Groups("c")).To(ConsistOf(ContainSubstring(userData)))
	})

	Context("with Cilium's start-up taint", func() {
		const cilium = `{"effect":"NoExecute","key":"node.cilium.io/agent-not-ready","value":"true"}`
		const theirs = `{"effect":"NoSchedule","key":"warming"}`
		var candidate scalers.Candidate
		groupOf := func(text string) (group spotserver.Group) {
			Expect(json.Unmarshal([]byte(text), &group)).To(Succeed())
			return group
		}
		// sync returns the group once it needs no more writes.
		sync := func(ctx context.Context) string {
			candidate.Pool = release.Pools[0]
			release.Pools[0] = suite.Must((&Scaler{}).BuildEntry(ctx, candidate)).Pool
			_, writes := read()
			Expect(writes).To(HaveLen(1))
			release.Pools[0].Link = suite.Must(writes[0].Send(ctx)).Link
			_, writes = read()
			Expect(writes).To(BeEmpty())
			return server.Groups("c")[0]
		}
		BeforeEach(func() {
			candidate = scalers.Candidate{
				Spec: &v1alpha1.ScalerBindingSpec{Spot: release.Pools[0].Spot}, Capacity: &v1alpha1.Capacity{},
				StartupTaints: []v1alpha1.Taint{{Key: "node.cilium.io/agent-not-ready", Value: "true", Effect: "NoExecute"}},
			}
		})

		It("is created with it, and loses it when the pool does", func(ctx SpecContext) {
			Expect(sync(ctx)).To(And(ContainSubstring(`"startupTaints":[`+cilium+`]`), ContainSubstring(`"taints":[]`)))
			candidate.StartupTaints = nil
			Expect(sync(ctx)).To(ContainSubstring(`"startupTaints":[]`))
		})

		It("has it moved from the lasting taints, and keeps the group's own", func(ctx SpecContext) {
			link(groupOf(`{"taints": [` + cilium + `], "startupTaints": [` + theirs + `]}`))
			Expect(sync(ctx)).
				To(And(ContainSubstring(`"startupTaints":[`+cilium+","+theirs+`]`), ContainSubstring(`"taints":[]`)))
			candidate.StartupTaints = nil
			Expect(sync(ctx)).To(ContainSubstring(`"startupTaints":[` + theirs + `]`))
		})

		It("is given no lasting taint that the group lists as a start-up one", func(ctx SpecContext) {
			link(groupOf(`{"startupTaints": [` + theirs + `]}`))
			candidate.Capacity.Taints = []v1alpha1.Taint{
				{Key: "gpu", Effect: "NoSchedule"}, {Key: "warming", Effect: "NoSchedule"},
			}
			Expect(sync(ctx)).
				To(And(ContainSubstring(theirs), ContainSubstring(`"taints":[{"effect":"NoSchedule","key":"gpu"}]`)))
		})
	})

	DescribeTable("gets no write, once it is linked,", func(arrange func(), reason string, words ...string) {
		link(spotserver.Group{"name": "renamed"})
		arrange()
		health, writes := read()
		Expect(writes).To(BeEmpty())
		trouble := cmp.Or(health.Problem, health.Pools["b"].Problem)
		Expect(trouble).To(And(HaveField("Reason", reason), Not(MatchError(ContainSubstring("marker")))))
		for _, word := range words {
			Expect(trouble).To(MatchError(ContainSubstring(word)))
		}
	},
		Entry("when its group is deleted", func() { server.DeleteGroup("ols-1") },
			v1alpha1.ReasonVirtualNodeGroupNotFound, "ols-1"),
		Entry("when the list is empty", func() { answer("/launchSpec", http.StatusOK, "") },
			v1alpha1.ReasonVirtualNodeGroupNotFound),
		Entry("at the rate limit", func() { answer("", http.StatusTooManyRequests, "") },
			v1alpha1.ReasonCloudUnavailable, "HTTP 429"),
		Entry("with no count of its nodes", func() { answer("/nodes", http.StatusInternalServerError, "GENERAL_ERROR") },
			v1alpha1.ReasonCloudUnavailable, "HTTP 500", "GENERAL_ERROR"),
		Entry("with a wrong token", func() { release.Keys[tokenKey] = []byte("marker-wrong") },
			v1alpha1.ReasonInvalidCredentials, "HTTP 401"),
		Entry("with an unknown identifier", func() { release.Profile.Spot.ClusterIdentifier = "typo" },
			v1alpha1.ReasonOceanClusterNotFound, `"typo"`),
	)
})
