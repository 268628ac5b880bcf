package openstack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/cloudcall"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/test/openstackserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func TestSuite(t *testing.T) { suite.Run(t, "openstack") }

var _ = Describe("OpenStack", func() {
	var server *openstackserver.Server
	var secret map[string]string
	BeforeEach(func() {
		server = openstackserver.Start()
		DeferCleanup(server.Close)
		secret = server.Secret()
	})
	parse := func() (*login, error) {
		return parseLogin("keys", []byte(secret["clouds.yaml"]), []byte(secret["cacert"]),
			identityRef{CloudName: "openstack"})
	}
	describe := func(template string) (capacity.Machine, error) {
		var spec machineSpec
		Expect(json.Unmarshal([]byte(template), &spec)).To(Succeed())
		return New(nil, nil, time.Minute).describe(GinkgoT().Context(), suite.Must(parse()), &spec)
	}

	DescribeTable("gives a machine", func(template, expected string, notes int) {
		machine := suite.Must(describe(template))
		facts := strings.Fields(machine.Labels["kubernetes.io/arch"])
		for name, amount := range machine.Resources {
			facts = append(facts, string(name)+"="+amount.String())
		}
		Expect(facts).To(ConsistOf(strings.Fields(expected)))
		Expect(machine.Notes).To(HaveLen(notes))
	},
		Entry("by a flavor's bare name, on the last page", `{"flavor": "vgpu", "image": {"filter": {"name": "ubuntu"}}}`,
			"amd64 cpu=4 memory=7500Mi ephemeral-storage=40Gi nvidia.com/gpu=1", 0),
		Entry("by ids, with the image's disk and a PCI alias that is no GPU",
			`{"flavor": {"id": "f2"}, "image": {"id": "00000000-0000-0000-0000-000000000002"}}`,
			"arm64 cpu=16 memory=120Gi ephemeral-storage=8Gi nvidia.com/gpu=2", 1),
		Entry("with a name that no image has", `{"flavor": "small", "image": {"filter": {"name": "absent"}}}`,
			"cpu=2 memory=4Gi ephemeral-storage=20Gi", 1),
		Entry("with a name that two images have", `{"flavor": "small", "image": {"filter": {"name": "flatcar"}}}`,
			"cpu=2 memory=4Gi ephemeral-storage=20Gi", 1),
		Entry("with tags that tell those apart", `{"flavor": "small", "image": {"filter": {"tags": ["stable", "arm"]}}}`,
			"arm64 cpu=2 memory=4Gi ephemeral-storage=20Gi", 0),
		Entry("with a root volume, and an image that is gone",
			`{"flavor": "small", "image": {"id": "gone"}, "rootVolume": {"sizeGiB": 90}}`,
			"cpu=2 memory=4Gi ephemeral-storage=90Gi", 1),
	)

	It("does not guess at a flavor that does not exist", func() {
		for _, flavor := range []string{`"absent"`, `{"id": "absent"}`} {
			Expect(describe(`{"flavor": ` + flavor + `}`)).To(HaveField("Unknown", ContainSubstring(`"absent"`)))
		}
	})

	DescribeTable("is unavailable, in words that do not change", func(service string, status int) {
		server.Refuse(service, status)
		const template = `{"flavor": "small", "image": {"filter": {"name": "ubuntu"}}}`
		_, err := describe(template)
		Expect(err).
			To(And(HaveField("Reason", v1alpha1.ReasonCloudUnavailable), MatchError(ContainSubstring("HTTP %d", status))))
		Expect(describe(template)).Error().To(MatchError(err.Error()))
	},
		Entry(nil, "v3", http.StatusUnauthorized), Entry(nil, "nova", http.StatusTooManyRequests),
		Entry(nil, "glance", http.StatusForbidden), Entry(nil, "nova", http.StatusNotFound),
	)

	DescribeTable("takes no 404 for absence from what has no list either, such as a proxy", func(path, template string) {
		routes := http.NewServeMux()
		routes.Handle("/", server.Config.Handler)
		routes.Handle(path, http.NotFoundHandler())
		server.Config.Handler = routes
		Expect(describe(template)).Error().To(MatchError(ContainSubstring("HTTP 404")))
	},
		Entry(nil, "/nova/", `{"flavor": {"id": "f2"}}`),
		Entry(nil, "/glance/v2/", `{"flavor": "small", "image": {"id": "00000000-0000-0000-0000-000000000002"}}`),
	)

	It("is unavailable when its answer is over the limit", Label("faults"), func() {
		server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusCreated)
			_, _ = w.Write([]byte(strings.Repeat(" ", cloudcall.MaxReply+1)))
		})
		Expect(describe(`{"flavor": "small"}`)).Error().To(MatchError(ContainSubstring("limit of 32 MiB")))
	})

	DescribeTable("is unavailable when an answer lacks", Label("faults"), func(template, request, answer string) {
		usual := server.Config.Handler
		server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.RequestURI(), request) {
				usual.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(answer))
		})
		Expect(describe(template)).Error().
			To(And(HaveField("Reason", v1alpha1.ReasonCloudUnavailable), MatchError(ContainSubstring("incomplete"))))
	},
		Entry("the list of flavors", `{"flavor": "gpu"}`, "/flavors/detail", `{}`),
		Entry("a later page of that list", `{"flavor": "gpu"}`, "/flavors/detail?marker=f2", `{"flavors": null}`),
		Entry("a listed flavor's name", `{"flavor": "gpu"}`, "/flavors/detail", `{"flavors": [{"id": "f2"}]}`),
		Entry("the flavor", `{"flavor": {"id": "f2"}}`, "/flavors/f2", `{}`),
		Entry("the flavor's size", `{"flavor": {"id": "f2"}}`, "/flavors/f2", `{"flavor": {"id": "f2", "name": "gpu"}}`),
		Entry("the extra specs, which hold the GPUs", `{"flavor": "gpu"}`, "/os-extra_specs", `{}`),
		Entry("the list of images", `{"flavor": "small", "image": {"filter": {"name": "ubuntu-arm"}}}`,
			"/images?name=ubuntu-arm", `{}`),
		Entry("a listed image", `{"flavor": "small", "image": {"filter": {"name": "ubuntu-arm"}}}`, "/images?name=ubuntu-arm",
			`{"images": [{}]}`),
		Entry("the image", `{"flavor": "small", "image": {"id": "arm"}}`, "/images/arm", `{}`),
		Entry("any object", `{"flavor": "small", "image": {"id": "arm"}}`, "/images/arm", `null`),
	)

	DescribeTable("is unavailable when the pages do not end", Label("faults"), func(list, page string) {
		var pages atomic.Int32
		usual := server.Config.Handler
		server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != list || pages.Add(1) > 101 {
				usual.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(strings.ReplaceAll(page, "SERVER", server.URL)))
		})
		Expect(describe(`{"flavor": "small", "image": {"filter": {"name": "ubuntu"}}}`)).Error().To(And(
			HaveField("Reason", v1alpha1.ReasonCloudUnavailable), MatchError(ContainSubstring("pages do not end"))))
	},
		Entry("in Nova", "/nova/v2.1/flavors/detail",
			`{"flavors": [{"id": "a"}], "flavors_links": [{"rel": "next", "href": `+
				`"SERVER/nova/v2.1/flavors/detail?marker=a"}]}`),
		Entry("though they are empty", "/glance/v2/images", `{"images": [], "next": "/v2/images?marker=1"}`),
		Entry("in Glance", "/glance/v2/images", `{"images": [{"id": "a"}], "next": "/v2/images?marker=1"}`),
	)

	It("is not trusted without the Secret's CA", func() {
		secret["cacert"] = "\n"
		Expect(describe(`{"flavor": "small"}`)).Error().To(MatchError(ContainSubstring("unknown authority")))
	})

	It("lets only the namespaces that a cluster identity selects use its Secret", func(ctx SpecContext) {
		api := suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
		DeferCleanup(api.Stop)
		Expect(api.ApplyInfrastructure(ctx, "OpenStackClusterIdentity", "", "shared",
			"spec: {secretRef: {namespace: capo, name: keys}, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "+
				"default}}}")).To(Succeed())
		objects := &contract.Objects{Reader: api, Mapper: api.RESTMapper()}
		provider, ref := New(objects, objects, time.Minute), identityRef{Type: "ClusterIdentity", Name: "shared"}
		Expect(fmt.Sprint(suite.Must(provider.secretOf(ctx, loginKey{"default", ref})))).To(Equal("capo/keys"))
		Expect(provider.secretOf(ctx, loginKey{"kube-system", ref})).Error().
			To(HaveField("Reason", v1alpha1.ReasonIdentityNotAllowed))
	})
})
