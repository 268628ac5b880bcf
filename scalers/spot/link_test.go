package spot

import (
	"cmp"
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
