package aws

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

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
