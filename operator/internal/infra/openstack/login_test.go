package openstack

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/test/openstackserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("A clouds.yaml", func() {
	const (
		user  = "auth_url: URL/v3, username: capo, password: " + openstackserver.Password
		usual = "auth: {" + user + ", user_domain_name: Default, project_id: p}"
	)
	var server *openstackserver.Server
	var provider *Provider
	BeforeEach(func() {
		server, provider = openstackserver.Start(), New(nil, nil, time.Minute)
		DeferCleanup(server.Close)
	})
	file := func(cloud string) string { return "clouds: {c: {region_name: One, " + cloud + "}}" }
	parse := func(text, authority string) (*login, error) {
		text = strings.NewReplacer("URL", server.URL, "HOST", server.Listener.Addr().String()).Replace(text)
		return parseLogin("keys", []byte(text), []byte(authority), identityRef{CloudName: "c"})
	}
	use := func(text string) (capacity.Machine, error) {
		found, err := parse(text, server.Secret()["cacert"])
		if err != nil {
			return capacity.Machine{}, err
		}
		return provider.describe(GinkgoT().Context(), found, &machineSpec{Flavor: choice{ID: "f1"}})
	}
	answerAt := func(path string, answer http.HandlerFunc) (undo func()) {
		usual := server.Config.Handler
		routes := http.NewServeMux()
		routes.Handle("/", usual)
		routes.Handle(path, answer)
		server.Config.Handler = routes
		return func() { server.Config.Handler = usual }
	}

	DescribeTable("signs in and calls the endpoints that CAPO does", func(cloud, prefix string) {
		Expect(use(file(cloud))).To(HaveField("Types", ConsistOf("small")))
		Expect(server.Calls()).To(ContainElement("GET " + prefix + "/nova/v2.1/flavors/f1"))
	},
		Entry("with an interface, which CAPO ignores", usual+", interface: internal", ""),
		Entry("with an endpoint_type", usual+", endpoint_type: internal, interface: admin", "/internal"),
		Entry("with a key twice, where the last wins", usual+", region_name: Two", "/two"),
		Entry("with a list of regions", usual+", regions: [One, {name: Two}], identity_api_version: 3", ""),
		Entry("with files, which CAPO ignores", usual+", cacert: absent, cert: absent, key: absent", ""),
		Entry("with a profile", usual+", profile: vendor", ""),
		Entry("with a default domain", "auth: {"+user+", project_name: prod, default_domain: default}", ""),
		Entry("with a default domain for the project alone",
			"auth: {"+user+", user_domain_name: Default, project_name: prod, default_domain: default}", ""),
		Entry("with a default domain that is not needed",
			"auth: {"+user+", domain_name: Default, project_name: prod, default_domain: other}", ""),
		Entry("with a user's id", "auth: {auth_url: URL/v3, user_id: u, password: "+openstackserver.Password+
			", project_name: prod, default_domain: default}", ""),
		Entry("with a project and a wider scope",
			"auth: {"+user+", domain_id: default, project_id: p, system_scope: all, trust_id: t}", ""),
		Entry("with no version in its address", strings.Replace(usual, "URL/v3", "URL", 1), ""),
		Entry("with an application credential and a project", "auth: {auth_url: URL/v3, application_credential_id: a, "+
			"project_id: p, application_credential_secret: "+openstackserver.ApplicationSecret+"}", ""),
		Entry("with an application credential's name", "auth: {auth_url: URL/v3, application_credential_name: ci, "+
			"username: capo, default_domain: default, application_credential_secret: "+
			openstackserver.ApplicationSecret+"}", ""),
		Entry("with a token beside a user", "auth: {auth_url: URL/v3, username: capo, password: old, domain_name: Default, "+
			"project_name: prod, token: "+openstackserver.Token+"}", ""),
	)

	DescribeTable("goes by the system's roots", func(authority string) {
		Expect(suite.Must(parse(file(usual+", cacert: absent"), authority)).tls.RootCAs).To(BeNil())
	}, Entry("with no key cacert", ""), Entry("with the newline that CAPO's script puts there", "\n"),
		Entry("with other white space", " \r\n\t"))

	It("is refused with a cacert that is no certificate, which is not quoted", func() {
		Expect(parse(file(usual), "marker")).Error().To(And(HaveField("Reason", v1alpha1.ReasonInvalidCredentials),
			MatchError(And(ContainSubstring("no PEM certificate"), Not(ContainSubstring("marker"))))))
	})

	DescribeTable("says what is wrong, and is not quoted", func(text, words string) {
		Expect(use(text)).Error().To(MatchError(And(ContainSubstring(words), Not(ContainSubstring("marker")))))
	},
		Entry("when it is not YAML", "clouds: {c: marker: [", "no usable cloud"),
		Entry("with a value of the wrong type", file(usual+", verify: marker"), "no usable cloud"),
		Entry("with a password that reads as an alias", file("auth: {password: *marker}"), "no usable cloud"),
		Entry("with a password that is run into the address",
			"clouds:\n c:\n  auth:\n   auth_url: URL\n     password:marker", "auth_url"),
		Entry("with a password for an address", file("auth: {auth_url: marker}"), "auth_url"),
		Entry("with a password in the address", file("auth: {auth_url: 'https://marker:marker@HOST/v3', user_id: u, "+
			"password: marker}"), "HTTP 401"),
		Entry("with a wrong password", file("auth: {auth_url: URL/v3, user_id: u, password: marker}"), "HTTP 401"),
		Entry("with a wrong application credential", file("auth: {auth_url: URL/v3, application_credential_id: a, "+
			"application_credential_secret: marker}"), "HTTP 401"),
		Entry("with a wrong token", file("auth: {auth_url: URL/v3, token: marker, project_id: p}"), "HTTP 401"),
		Entry("with no domain", file("auth: {"+user+", project_id: p}"), "DomainName"),
		Entry("with no project", file("auth: {"+user+", user_domain_name: Default}"), "names a project"),
		Entry("with an unknown region", file(usual+", region_name: marker"), "region"),
	)

	DescribeTable("is not quoted by way of a server that repeats the request", func(path string, status int) {
		answerAt(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			body := suite.Must(io.ReadAll(r.Body))
			w.WriteHeader(status)
			_, _ = fmt.Fprintf(w, `{"request": %q}`, r.Header.Get("X-Auth-Token")+string(body))
		})
		Expect(use(file(usual))).Error().To(MatchError(Not(ContainSubstring("marker"))))
	},
		Entry(nil, "/v3/", http.StatusBadRequest), Entry(nil, "/v3/", http.StatusCreated),
		Entry(nil, "/glance/", http.StatusOK), Entry(nil, "/nova/", http.StatusOK),
		Entry(nil, "/nova/", http.StatusUnauthorized),
	)

	It("signs in again when its token has expired, and fails in words that do not change if it cannot", func() {
		Expect(use(file(usual))).Error().NotTo(HaveOccurred())
		server.ExpireTokens()
		Expect(use(file(usual))).Error().NotTo(HaveOccurred())
		server.ExpireTokens()
		server.Refuse("v3", http.StatusServiceUnavailable)
		Expect(use(file(usual))).Error().
			To(MatchError(And(ContainSubstring("HTTP 503"), Not(ContainSubstring("req-")))))
	})

	It("does not keep a session that Keystone answered with nothing", Label("faults"), func() {
		undo := answerAt("/v3/", func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusCreated)
			_, _ = io.WriteString(w, "{}")
		})
		Expect(use(file(usual))).Error().To(HaveField("Reason", v1alpha1.ReasonCloudUnavailable))
		undo()
		Eventually(use).WithArguments(file(usual)).WithTimeout(10 * time.Second).
			Should(HaveField("Types", ConsistOf("small")))
	})
})
