package aws

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/awsserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const markedKeys = "AccessKeyID: marker-id, SecretAccessKey: marker-secret, SessionToken: marker-session"

var _ = Describe("The cluster's identity", func() {
	as := func(kind, name string) (*infra.Group, error) {
		return locate("identityRef: {kind: "+kind+", name: "+name+"}", selfManagedKind,
			"{awsLaunchTemplate: {instanceType: m5.large}}")
	}
	role := func(name, rest string) {
		applyObject(roleIdentity, "", name,
			"{roleARN: 'arn:aws:iam::123456789012:role/"+name+"', sessionName: "+name+", "+rest+"}")
	}
	// read returns the calls that one read of a group takes.
	read := func(group *infra.Group) []testbed.Call {
		everything := func(testbed.Call) bool { return true }
		before := len(moto.Front.Calls(everything))
		Expect(group.Account.Read(ctx, []infra.ID{group.ID})).To(BeEmpty())
		return moto.Front.Calls(everything)[before:]
	}
	beNotAllowed := func(text string) OmegaMatcher {
		return And(HaveField("Reason", v1alpha1.ReasonIdentityNotAllowed), MatchError(ContainSubstring(text)))
	}

	BeforeEach(func() {
		Expect(server.Manifest(ctx, "{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: keys}, "+
			"stringData: {AccessKeyID: static, SecretAccessKey: secret}}")).To(Succeed())
		applyObject(staticIdentity, "", "keys", "{secretRef: keys, allowedNamespaces: {}}")
	})

	It("is the operator's own for the controller identity", func() {
		applyObject(controllerIdentity, "", "default", "{allowedNamespaces: {}}")
		Expect(read(suite.Must(as(controllerIdentity, "default")))).To(ConsistOf(HaveField("AccessKey", "testbed")))
	})

	It("follows a chain of roles to static keys, and keeps the session", func() {
		role("hub", "allowedNamespaces: {}, sourceIdentityRef: {kind: "+staticIdentity+", name: keys}")
		role("spoke", "allowedNamespaces: {}, externalID: shared-word, durationSeconds: 1800, sourceIdentityRef: {kind: "+
			roleIdentity+", name: hub}")
		calls := read(suite.Must(as(roleIdentity, "spoke")))
		Expect(calls).To(HaveExactElements(
			And(HaveField("AccessKey", "static"), HaveField("Form", HaveKeyWithValue("RoleArn", ConsistOf(HaveSuffix("/hub"))))),
			And(HaveField("AccessKey", HavePrefix("ASIA")), HaveField("Form", And(
				HaveKeyWithValue("ExternalId", ConsistOf("shared-word")), HaveKeyWithValue("DurationSeconds", ConsistOf("1800"))))),
			And(HaveField("AccessKey", HavePrefix("ASIA")), HaveField("Action", "DescribeAutoScalingGroups")),
		))
		Expect(calls[2].AccessKey).NotTo(Equal(calls[1].AccessKey))
		Expect(read(suite.Must(as(roleIdentity, "spoke")))).To(HaveExactElements(HaveField("AccessKey", calls[2].AccessKey)))

		By("until a link stops allowing the namespace")
		applyObject(staticIdentity, "", "keys", "{secretRef: keys, allowedNamespaces: {list: [other]}}")
		Expect(as(roleIdentity, "spoke")).Error().To(beNotAllowed("AWSClusterStaticIdentity keys"))
	})

	DescribeTable("is allowed as CAPA allows it", func(allowed string, expected bool) {
		applyObject(staticIdentity, "", "keys", "{secretRef: keys, "+allowed+"}")
		if _, err := as(staticIdentity, "keys"); expected {
			Expect(err).NotTo(HaveOccurred())
		} else {
			Expect(err).To(beNotAllowed("those that it allows"))
		}
	},
		Entry("unset", "", false),
		Entry("empty", "allowedNamespaces: {}", true),
		Entry("an empty list", "allowedNamespaces: {list: []}", false),
		Entry("listed", "allowedNamespaces: {list: [other, team]}", true),
		Entry("not listed, with an empty selector", "allowedNamespaces: {list: [other], selector: {}}", false),
		Entry("selected", "allowedNamespaces: {list: [other], selector: {matchLabels: {tier: gold}}}", true),
		Entry("not selected", "allowedNamespaces: {selector: {matchLabels: {tier: tin}}}", false),
	)

	It("is refused when it is a cycle, missing, or a controller identity under another name", func() {
		role("ping", "allowedNamespaces: {}, sourceIdentityRef: {kind: "+roleIdentity+", name: pong}")
		role("pong", "allowedNamespaces: {}, sourceIdentityRef: {kind: "+roleIdentity+", name: ping}")
		Expect(as(roleIdentity, "ping")).Error().To(beNotAllowed("cycle"))
		Expect(as(roleIdentity, "nobody")).Error().To(beNotAllowed("does not exist"))
		Expect(as(controllerIdentity, "mine")).Error().To(beNotAllowed("named default"))
	})

	It("leaves out a role's policyARNs, as CAPA does", func() {
		role("narrow", "allowedNamespaces: {}, policyARNs: ['arn:aws:iam::123456789012:policy/gone']")
		Expect(read(suite.Must(as(roleIdentity, "narrow")))[0].Form).
			To(And(HaveKey("RoleArn"), Not(HaveKey(HavePrefix("PolicyArns")))))
	})

	DescribeTable("signs in with a web identity", func(ownRegion, sts string) {
		token := filepath.Join(GinkgoT().TempDir(), "token")
		Expect(os.WriteFile(token, []byte("web-token"), 0o600)).To(Succeed())
		for _, variable := range os.Environ() {
			if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
				GinkgoT().Setenv(name, "")
			}
		}
		for name, value := range map[string]string{
			"AWS_REGION": ownRegion, "AWS_EC2_METADATA_DISABLED": "true", "AWS_WEB_IDENTITY_TOKEN_FILE": token,
			"AWS_ROLE_ARN": "arn:aws:iam::123456789012:role/operator", "AWS_CONFIG_FILE": os.DevNull,
			"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		} {
			GinkgoT().Setenv(name, value)
		}
		// An endpoint of our own needs no region. So the SDK works out its own, and this client sends all to moto.
		var hosts []string
		toMoto := smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) {
			hosts = append(hosts, r.URL.Host)
			r.URL.Scheme, r.URL.Host = "http", moto.Front.Listener.Addr().String()
			return moto.Front.Client().Do(r)
		})
		provider = suite.Must(New(ctx, provider.objects, server, "default", config.WithHTTPClient(toMoto)))
		applyObject(controllerIdentity, "", "default", "{allowedNamespaces: {}}")
		Expect(read(suite.Must(as(controllerIdentity, "default")))[0].Action).To(Equal("AssumeRoleWithWebIdentity"))
		Expect(hosts).To(HaveExactElements(HavePrefix(sts), HavePrefix("autoscaling.us-east-1.")))
	},
		Entry("in its own region", "eu-west-1", "sts.eu-west-1."),
		Entry("in the cluster's region when it has none", "", "sts.us-east-1."),
	)

	DescribeTable("lets no secret into an error", func(keys, externalID string, fault testbed.Fault, cause string) {
		Expect(server.Manifest(ctx, "{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: marked}, "+
			"stringData: {"+keys+"}}")).To(Succeed())
		applyObject(staticIdentity, "", "marked", "{secretRef: marked, allowedNamespaces: {}}")
		role("secretive", "allowedNamespaces: {}, externalID: "+externalID+", sourceIdentityRef: {kind: "+staticIdentity+
			", name: marked}")
		provider.base.RetryMaxAttempts = 1
		moto.Front.Inject(fault)
		group := suite.Must(as(roleIdentity, "secretive"))
		Expect(group.Account.Read(ctx, []infra.ID{group.ID})[group.ID].Err).
			To(MatchError(And(ContainSubstring(cause), Not(ContainSubstring("marker")))))
	},
		Entry("when the external id has a space", markedKeys, "marker one", nil, "externalId"),
		Entry("when it ends in a newline", markedKeys, `"marker\n"`, nil, "externalId"),
		Entry("when it has a quote", markedKeys, `"marker' at 'marker"`, nil, "externalId"),
		Entry("when the two keys are swapped",
			"AccessKeyID: marker/secret, SecretAccessKey: marker-id, SessionToken: marker", "marker", nil,
			"IncompleteSignature"),
		Entry("when the session token ends in a newline",
			`AccessKeyID: marker, SecretAccessKey: marker, SessionToken: "marker\n"`, "marker", nil, "header"),
		Entry("when AWS quotes the request on one line", markedKeys, "marker",
			func(call testbed.Call, w http.ResponseWriter) bool {
				refusal := awsserver.Refusal{
					Status: http.StatusForbidden, Code: "InvalidSignatureException",
					Message: "Expected 'x-amz-security-token:" + call.Header.Get("X-Amz-Security-Token") + "'",
				}
				refusal.Write(w, call.Action)
				return true
			}, "InvalidSignatureException"),
		Entry("when STS answers with nothing", markedKeys, "marker",
			func(testbed.Call, http.ResponseWriter) bool { return true }, "credentials"),
	)

	It("never falls back to the operator's own keys", func() {
		for _, secret := range []string{"absent", `""`} {
			applyObject(staticIdentity, "", "keys", "{secretRef: "+secret+", allowedNamespaces: {}}")
			group := suite.Must(as(staticIdentity, "keys"))
			before := len(moto.Front.Calls(testbed.Action("DescribeAutoScalingGroups")))
			Expect(group.Account.Read(ctx, []infra.ID{group.ID})[group.ID].Err).To(HaveOccurred())
			Expect(moto.Front.Calls(testbed.Action("DescribeAutoScalingGroups"))).To(HaveLen(before))
		}
	})
})
