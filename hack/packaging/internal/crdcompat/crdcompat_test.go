package crdcompat

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/suite"
)

type crds = []apiextensionsv1.CustomResourceDefinition

func TestSuite(t *testing.T) { suite.Run(t, "CRD compatibility") }

// withSpec returns a CRD whose spec has the given schema.
func withSpec(spec string) crds {
	GinkgoHelper()
	var all crds
	Expect(yaml.UnmarshalStrict(
		fmt.Appendf(nil, `[{metadata: {name: things.test}, spec: {scope: Namespaced, names: {kind: Thing},
		versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {properties: {spec: {%s}}}}}]}}]`,
			spec), &all)).To(Succeed())
	return all
}

// judge expects no break, or just one, with the given text.
func judge(released, proposed crds, want string) {
	GinkgoHelper()
	if want == "" {
		Expect(Breaks(released, proposed)).To(BeEmpty())
	} else {
		Expect(Breaks(released, proposed)).To(ConsistOf(ContainSubstring(want)))
	}
}

var _ = DescribeTable("A change to a schema", func(before, after, want string) {
	judge(withSpec(before), withSpec(after), want)
},
	Entry(nil, "properties: {a: {}, b: {}}", "properties: {a: {}}", "Thing/v1 .spec.b: the field was removed"),
	Entry(nil, "properties: {a: {}}", "", ".spec.a: the field was removed"),
	Entry(nil, "properties: {a: {}}", "properties: {a: {}}, required: [a]", ".spec.a: the field is now required"),
	Entry(nil, "", "properties: {a: {}}, required: [a]", ".spec.a: the field is now required"),
	Entry(nil, "type: string", "type: integer", "type changed"),
	Entry(nil, "format: int64", "format: int32", "format was added or changed"),
	Entry(nil, "maximum: 5", "maximum: 4", "maximum was tightened to 4"),
	Entry(nil, "", "maximum: 0", "maximum was tightened to 0"),
	Entry(nil, "maxLength: 5", "maxLength: 4", "maxLength was tightened"),
	Entry(nil, "maxItems: 5", "maxItems: 4", "maxItems was tightened"),
	Entry(nil, "", "maxProperties: 4", "maxProperties was tightened"),
	Entry(nil, "minimum: 0", "minimum: 1", "minimum was tightened"),
	Entry(nil, "", "minLength: 1", "minLength was tightened"),
	Entry(nil, "minItems: 1", "minItems: 2", "minItems was tightened"),
	Entry(nil, "", "minProperties: 1", "minProperties was tightened"),
	Entry(nil, "maximum: 5", "maximum: 5, exclusiveMaximum: true", "exclusiveMaximum was added"),
	Entry(nil, "", "pattern: ^a$", "pattern was added or changed"),
	Entry(nil, "pattern: ^a+$", "pattern: ^a$", "pattern was added or changed"),
	Entry(nil, "anyOf: [{type: string}, {type: integer}]", "anyOf: [{type: string}]", "anyOf was added or changed"),
	Entry(nil, "", "enum: [a]", "an enum was added"),
	Entry(nil, "enum: [a, b]", "enum: [a, c]", `the enum lost "b"`),
	Entry(nil, "", "default: a", "default changed"),
	Entry(nil, "default: a", "default: b", "default changed"),
	Entry(nil, "default: a", "", "default changed"),
	Entry(nil, "", "properties: {a: {default: 1}}", ".spec.a: the new field has a default"),
	Entry(nil, "nullable: true", "", "nullable was turned off"),
	Entry(nil, "x-kubernetes-preserve-unknown-fields: true", "", "was turned off"),
	Entry(nil, "x-kubernetes-preserve-unknown-fields: true",
		"x-kubernetes-preserve-unknown-fields: true, properties: {a: {}}", "may already hold anything"),
	Entry(nil, "", "x-kubernetes-list-type: set", "x-kubernetes-list-type changed"),
	Entry(nil, "x-kubernetes-list-map-keys: [a, b]", "x-kubernetes-list-map-keys: [a]",
		"x-kubernetes-list-map-keys changed"),
	Entry(nil, "items: {properties: {a: {}}}", "items: {properties: {a: {maxLength: 1}}}", ".spec[*].a: maxLength"),
	Entry(nil, "additionalProperties: {maxLength: 2}", "additionalProperties: {maxLength: 1}", ".spec[*]: maxLength"),
	Entry(nil, "additionalProperties: {type: string}", "", "additionalProperties changed"),

	Entry(nil, "description: a", "description: b", ""),
	Entry(nil, "maximum: 5, minimum: 1, maxLength: 5, minItems: 2", "maximum: 6, minimum: 0, maxLength: 6, minItems: 1",
		""),
	Entry(nil,
		"maximum: 5, minLength: 1, pattern: a, enum: [a], required: [a], x-kubernetes-validations: [{rule: self.a}]", "", ""),
	Entry(nil, "enum: [a, b]", "enum: [c, b, a]", ""),
	Entry(nil, "enum: [a], x-kubernetes-validations: [{rule: self == oldSelf}]",
		`enum: [a, b], x-kubernetes-validations: [{rule: "self == oldSelf || oldSelf == 'b'"}]`, ""),
	Entry(nil, "", "nullable: true", ""),
	Entry(nil, "",
		"properties: {a: {required: [b], properties: {b: {default: 1, maximum: 1}}, x-kubernetes-validations: [{rule: "+
			"self.b > 0}]}}", ""),
	Entry(nil, "x-kubernetes-validations: [{rule: self.a, message: one}]",
		"x-kubernetes-validations: [{rule: self.a, message: two}]", ""),
	Entry(nil, "x-kubernetes-validations: [{rule: type(self) == string || self >= 0}]",
		"x-kubernetes-validations: [{rule: 'type(self) in [string] || self >= 0'}]", ""),
	Entry(nil, "x-kubernetes-validations: [{rule: self.a}]",
		"x-kubernetes-validations: [{rule: 'type(self) in [string] || self >= 0'}]", "is new or changed"),
	Entry(nil, "x-kubernetes-validations: [{rule: self == oldSelf}]",
		"x-kubernetes-validations: [{rule: self == oldSelf, optionalOldSelf: true}]", "is new or changed"),
)

var _ = DescribeTable("A rule that comes with the new field named added", func(rule, want string) {
	const released = "self.old != 'x' || !has(self.a) && !has(self.b) && self.list.all(i, i > 0)"
	judge(withSpec(fmt.Sprintf("properties: {old: {}}, x-kubernetes-validations: [{rule: %q}]", released)),
		withSpec(fmt.Sprintf("properties: {old: {}, added: {}}, x-kubernetes-validations: [{rule: %q}]", rule)), want)
},
	Entry(nil, "!has(self.added) || self.old != 'escalator'", ""),
	Entry(nil, "self.old != 'escalator' || !has(self.added)", ""),
	Entry(nil, "!has(self.added) || self.added.all(s, s.?min.orValue(0) <= self.old)", ""),
	Entry(nil, "!(has(self.added) && self.old == 'x')", ""),
	Entry(nil, "self.old != 'x' || !has(self.a) && !has(self.added) && !has(self.b) && self.list.all(i, i > 0)", ""),

	Entry(nil, "self.old != 'y'", "is new or changed"),
	Entry(nil, "self.old != 'x' || !has(self.a) && !has(self.b) && self.list.all(i, i > 1)", "is new or changed"),
	Entry(nil, "(self.old != 'x' || !has(self.a)) && !has(self.b) && self.list.all(i, i > 0)", "is new or changed"),
	Entry(nil, "!has(self.old) || has(self.added)", "is new or changed"),
	Entry(nil, "has(self.added)", "is new or changed"),
	Entry(nil, "!has(self.added) && self.old == 'x'", "is new or changed"),
	Entry(nil, "!has(self.old.added) || self.old == 'x'", "is new or changed"),
	Entry(nil, "!has(self.added) || self.old == 'x' ? self.old == 'y' : true", "is new or changed"),
	Entry(nil, "!has(self.added) ||", "cannot be parsed"),
)

var _ = DescribeTable("A rule that comes with a new field inside an old one", func(rule, want string) {
	judge(withSpec("properties: {old: {properties: {a: {}}}}"), withSpec(fmt.Sprintf(
		"properties: {old: {properties: {a: {}, added: {}}}}, x-kubernetes-validations: [{rule: %q}]", rule)), want)
},
	Entry(nil, "!self.?old.added.hasValue() || has(self.b)", ""),

	Entry(nil, "!self.?old.a.hasValue() || has(self.b)", "is new or changed"),
	Entry(nil, "self.?old.added.hasValue()", "is new or changed"),
)

var _ = DescribeTable("A rule that comes with the new enum value named added", func(rule, want string) {
	const spec = "required: [kind], properties: {kind: {enum: %s}, optional: {enum: %[1]s}}, " +
		"x-kubernetes-validations: [{rule: %q}]"
	judge(withSpec(fmt.Sprintf(spec, "[old]", "!has(self.a)")), withSpec(fmt.Sprintf(spec, "[old, added]", rule)), want)
},
	Entry(nil, "self.kind != 'added' || has(self.b)", ""),
	Entry(nil, "!has(self.a) || oldSelf.kind == 'added' && has(self.b)", ""),

	Entry(nil, "self.kind != 'old' || has(self.b)", "is new or changed"),
	Entry(nil, "self.kind == 'added' || has(self.b)", "is new or changed"),
	Entry(nil, "self.optional != 'added' || has(self.b)", "is new or changed"),
	Entry(nil, "self.other.kind != 'added' || has(self.b)", "is new or changed"),
)

var _ = DescribeTable("A change to a CRD", func(change func(*apiextensionsv1.CustomResourceDefinition), want string) {
	proposed := withSpec("properties: {a: {}}")
	change(&proposed[0])
	judge(withSpec("properties: {a: {}}"), proposed, want)
},
	Entry("its name", func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Name = "others.test" },
		"the CRD was removed"),
	Entry("its kind", func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Names.Kind = "Other"
	}, "the kind was renamed"),
	Entry("its scope", func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Spec.Scope = "Cluster" },
		"the scope changed"),
	Entry("a renamed version", func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Spec.Versions[0].Name = "v2" },
		"v1 is no longer served"),
	Entry("an unserved version", func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Versions[0].Served = false
	}, "v1 is no longer served"),
	Entry("a new version that would drop a field", func(crd *apiextensionsv1.CustomResourceDefinition) {
		next := withSpec("")[0].Spec.Versions[0]
		next.Name, next.Storage = "v2", false
		crd.Spec.Versions = append(crd.Spec.Versions, next)
	}, "Thing/v2 .spec.a: the field was removed"),
	Entry("a short name", func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Names.ShortNames = []string{"t"}
	}, ""),
)

var _ = Describe("The released CRDs", func() {
	It("can gain an optional list that escalator refuses, but not a rule for fields that they have", func() {
		released, proposed := suite.Must(Load(suite.Root("hack", "released-crds"))), suite.Must(
			Load(suite.Root("hack", "released-crds")))
		fields := proposed[0].Spec.Versions[0].Schema.OpenAPIV3Schema.Properties
		addRule := func(rule string) {
			spec := fields["spec"]
			spec.XValidations = append(spec.XValidations, apiextensionsv1.ValidationRule{Rule: rule})
			fields["spec"] = spec
		}
		fields["spec"].Properties["windows"] = schema{Type: "array"}
		addRule("!has(self.windows) || self.scaler != 'escalator'")
		judge(released, proposed, "")

		addRule("!has(self.suspend) || self.scaler != 'escalator'")
		judge(released, proposed, "ScalerBinding/v1alpha1 .spec: the rule \"!has(self.suspend)")
	})

	It("cannot go missing and so let everything pass", func() {
		Expect(Load(GinkgoT().TempDir())).Error().To(MatchError(ContainSubstring("holds no CRD")))
	})
})
