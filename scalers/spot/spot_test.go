package spot

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	testingclock "k8s.io/utils/clock/testing"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/cloudcall"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/spotserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "spot") }

var _ = Describe("Spot's API", func() {
	var server *spotserver.Server
	var scaler *Scaler
	syncGroups := func(pools ...scalers.Pool) scalers.Health {
		health, writes := scaler.ReadGroups(GinkgoT().Context(), scalers.Release{
			Cluster: types.NamespacedName{Namespace: "prod", Name: "c"}, Pools: pools,
			Keys: map[string][]byte{tokenKey: []byte(spotserver.Token), accountKey: []byte(spotserver.Account)},
		})
		for _, write := range writes {
			health.Pools[write.Binding], _ = write.Send(GinkgoT().Context())
		}
		return health
	}
	always := func(answer func(http.ResponseWriter)) {
		server.Inject(func(w http.ResponseWriter, _ *http.Request) bool { answer(w); return true })
	}
	BeforeEach(func() {
		server = spotserver.Start()
		DeferCleanup(server.Close)
		server.AddOcean("c")
		scaler = suite.Must(New(server.URL, nil))
	})

	It("is not called again until a rate limit has reset", func() {
		clock := testingclock.NewFakeClock(time.Now())
		scaler.holds = cache.NewExpiringWithClock(clock)
		always(func(w http.ResponseWriter) {
			w.Header().Set("X-RateLimit-Reset", "40")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		Expect(syncGroups().Problem).To(MatchError(ContainSubstring("429")))
		server.Inject(nil)
		clock.Step(39 * time.Second)
		Expect(syncGroups().Problem).To(MatchError(ContainSubstring("429")))
		Expect(server.Calls()).To(HaveLen(1))
		clock.Step(2 * time.Second)
		Expect(syncGroups().Problem).NotTo(HaveOccurred())
	})

	DescribeTable("gives a clear problem, with no credentials in it, for",
		func(answer func(http.ResponseWriter), message string) {
			scaler.http.Timeout = 2 * time.Second
			always(answer)
			Expect(syncGroups().Problem).To(MatchError(And(ContainSubstring(message), Not(ContainSubstring("marker")))))
		},
		Entry("a page of HTML", func(w http.ResponseWriter) {
			_, _ = w.Write([]byte("<html>"))
		}, "not in the documented form"),
		Entry("an oversized answer", func(w http.ResponseWriter) {
			_, _ = w.Write([]byte(strings.Repeat(" ", cloudcall.MaxReply+1)))
		}, "32 MiB"),
		Entry("a redirect", func(w http.ResponseWriter) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(http.StatusFound)
		}, "HTTP 302"),
		Entry("an error that quotes the token", func(w http.ResponseWriter) {
			spotserver.Answer(w, http.StatusBadRequest, spotserver.Token)
		}, "<token>"),
		Entry("an error that quotes the request's URL", func(w http.ResponseWriter) {
			spotserver.Answer(w, http.StatusBadRequest, "/cluster?accountId="+url.QueryEscape(spotserver.Account))
		}, "accountId=<account>"),
		Entry("a refusal that quotes the token where the message is cut", func(w http.ResponseWriter) {
			spotserver.Answer(w, http.StatusForbidden, strings.Repeat("x", 283)+spotserver.Token)
		}, "<token>"),
		Entry("an answer that is not HTTP, and quotes the token", func(w http.ResponseWriter) {
			if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
				_, _ = connection.Write([]byte("Bearer " + spotserver.Token + "\r\n\r\n"))
				_ = connection.Close()
			}
		}, "<token>"),
		Entry("several errors, which need no code", func(w http.ResponseWriter) {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = w.Write([]byte(`{"response": {"errors": [{"message": "one"}, {"code": "B", "message": "two"}]}}`))
		}, "(HTTP 400, one, B: two)"),
		Entry("a dropped connection", func(http.ResponseWriter) { server.CloseClientConnections() }, "EOF"),
	)

	It("is not sent a token that has a line break in it", func() {
		health, _ := scaler.ReadGroups(GinkgoT().Context(), scalers.Release{
			Keys: map[string][]byte{tokenKey: []byte("marker-one\nmarker-two"), accountKey: []byte(spotserver.Account)},
		})
		Expect(health.Problem).To(And(HaveField("Reason", v1alpha1.ReasonInvalidCredentials),
			MatchError(And(ContainSubstring("line break"), Not(ContainSubstring("marker"))))))
		Expect(server.Calls()).To(BeEmpty())
	})

	It("imports an EKS node group by its own names, and nothing for a pool that only keeps its place", func() {
		pool := scalers.Pool{Binding: "b", Name: "MachinePool/web", Spot: &v1alpha1.SpotOptions{Import: true},
			Group: scalers.Group{Name: "asg", Parent: "eks-", ManagedName: "nodegroup"}}
		syncGroups(pool)
		Expect(server.Groups("c")).To(BeEmpty())

		pool.DesiredGroup = &scalers.DesiredGroup{}
		Expect(syncGroups(pool).Pools["b"].Link).To(MatchJSON(`{"id": "ols-1"}`))
		Expect(server.Groups("c")).
			To(ConsistOf(And(ContainSubstring(`"userData":"eks-nodegroup"`),
				ContainSubstring(`"name":"scalerbinding-prod-c-web"`))))
	})

	It("creates no group from an empty draft", func() {
		server.Inject(func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasSuffix(r.URL.Path, "/import") {
				return false
			}
			spotserver.Answer(w, http.StatusOK, "", map[string]any{})
			return true
		})
		pool := scalers.Pool{
			Binding: "b", Name: "MachinePool/web", Spot: &v1alpha1.SpotOptions{Import: true},
			DesiredGroup: &scalers.DesiredGroup{},
		}
		Expect(syncGroups(pool).Pools["b"].Problem).To(MatchError(ContainSubstring("its answer is empty")))
		Expect(server.Groups("c")).To(BeEmpty())
	})

	Context("with a pool whose import was cut off before its id was stored", func() {
		pool := scalers.Pool{Binding: "b", Name: "MachinePool/web", Spot: &v1alpha1.SpotOptions{Import: true},
			DesiredGroup: &scalers.DesiredGroup{},
			Group:        scalers.Group{Name: "asg"}}
		answer := func(method, suffix, response string) {
			server.Inject(func(w http.ResponseWriter, r *http.Request) bool {
				if r.Method != method || !strings.HasSuffix(r.URL.Path, suffix) {
					return false
				}
				_, _ = w.Write([]byte(`{"response": ` + response + "}"))
				return true
			})
		}
		BeforeEach(func() { Expect(syncGroups(pool).Pools["b"].Link).To(MatchJSON(`{"id": "ols-1"}`)) })

		DescribeTable("makes no second group when the list has", Label("faults"), func(response string) {
			answer(http.MethodGet, "/launchSpec", response)
			health := syncGroups(pool)
			Expect(server.Groups("c")).To(HaveLen(1))
			Expect(health.Problem).
				To(And(HaveField("Reason", v1alpha1.ReasonCloudUnavailable), MatchError(ContainSubstring("incomplete"))))
		},
			Entry("neither items nor a count", `{"status": {"code": 200}}`),
			Entry("null for its items", `{"items": null}`),
			Entry("null for its items, and a count of none", `{"items": null, "count": 0}`),
			Entry("fewer items than it counts", `{"items": [{"id": "ols-9", "name": "other"}], "count": 2}`),
			Entry("an item with no id", `{"items": [null], "count": 1}`),
		)

		DescribeTable("counts its nodes only from a whole answer", Label("faults"),
			func(response string, nodes OmegaMatcher) {
				answer(http.MethodGet, "/nodes", response)
				Expect(syncGroups(pool).Pools["b"].Linked.Nodes).To(nodes)
			},
			Entry("not one with no list", `{}`, BeNil()),
			Entry("not one that is cut short", `{"items": [{}], "count": 7}`, BeNil()),
			Entry("not one with null for a list", `{"items": null, "count": 0}`, BeNil()),
			Entry("an empty list", `{"items": []}`, HaveValue(BeZero())),
			Entry("a count of none", `{"count": 0}`, HaveValue(BeZero())),
		)

		It("stores no link to a new group that Spot does not name", Label("faults"), func() {
			server.DeleteGroup("ols-1")
			answer(http.MethodPost, "/launchSpec", `{"items": [{}], "count": 1}`)
			Expect(syncGroups(pool).Pools["b"]).
				To(And(HaveField("Link", ""), HaveField("Problem", MatchError(ContainSubstring("incomplete")))))
		})
	})

	It("does not give one group to two pools", func() {
		named := &scalers.Pool{Spot: &v1alpha1.SpotOptions{VirtualNodeGroupID: "ols-1"}}
		Expect(scaler.Conflict(named, &scalers.Pool{Link: `{"id": "ols-1"}`})).
			To(HaveField("Reason", v1alpha1.ReasonScalerConflict))
		Expect(scaler.Conflict(&scalers.Pool{}, &scalers.Pool{})).To(Succeed())
	})
})
