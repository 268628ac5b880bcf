package api

import (
	"reflect"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("A ScalerBindingSet", func() {
	judgeSet := func(name, spec, refusal string) {
		GinkgoHelper()
		err := server.Manifest(ctx, strings.Replace(manifest("ScalerBindingSet", name, spec), "namespace: default, ", "", 1),
			client.DryRunAll)
		if refusal == "" {
			Expect(err).NotTo(HaveOccurred())
		} else {
			Expect(err).To(MatchError(ContainSubstring(refusal)))
		}
	}
	const all, plain = "clusterSelector: {}, ", "spec: {scaler: cluster-autoscaler}"

	DescribeTable("is judged", func(spec, refusal string) { judgeSet("judged", spec, refusal) },
		Entry(nil, all+"template: {"+plain+"}", ""),
		Entry(nil, "template: {"+plain+"}", "spec.clusterSelector: Required"),
		Entry(nil, all+"unmatchedPolicy: Orphan, template: {"+plain+"}", "spec.unmatchedPolicy"),
		Entry(nil, all+"template: {spec: {scaler: aks, minReplicas: 4, maxReplicas: 3}}", "lower minReplicas"),
		Entry(nil, all+"template: {spec: {scaler: escalator, maxReplicas: 3}}", "follows the group's own limits"),
		Entry(nil, all+"template: {metadata: {labels: {team: ml}, annotations: {a/b: any text}}, "+plain+"}", ""),
		Entry(nil, all+"template: {metadata: {labels: {scalerbinding.dev/set: x}}, "+plain+"}", "remove them"),
		Entry(nil, all+"template: {metadata: {annotations: {scalerbinding.dev/max-replicas: '3'}}, "+plain+"}",
			"on the pool"),
	)

	It("has a name that fits in a label", func() {
		judgeSet(strings.Repeat("a", 64), all+"template: {"+plain+"}", "shorten it")
	})

	It("has a template with every field and rule of a binding, but poolRef and those against a change", func() {
		specOf := func(name string) apiextensionsv1.JSONSchemaProps {
			var crd apiextensionsv1.CustomResourceDefinition
			Expect(server.Get(ctx, client.ObjectKey{Name: name + ".scalerbinding.dev"}, &crd)).To(Succeed())
			return crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
		}
		strip := func(schema *apiextensionsv1.JSONSchemaProps) {
			schema.Description = ""
			schema.XValidations = append(apiextensionsv1.ValidationRules{}, slices.DeleteFunc(schema.XValidations,
				func(rule apiextensionsv1.ValidationRule) bool {
					return strings.Contains(rule.Rule, "oldSelf") || strings.Contains(rule.Rule, "self.poolRef")
				})...)
		}
		binding, template := specOf("scalerbindings"), specOf("scalerbindingsets").Properties["template"].Properties["spec"]
		delete(binding.Properties, "poolRef")
		binding.Required = slices.DeleteFunc(binding.Required, func(name string) bool { return name == "poolRef" })
		for _, spec := range []*apiextensionsv1.JSONSchemaProps{&binding, &template} {
			strip(spec)
			for name, field := range spec.Properties {
				strip(&field)
				spec.Properties[name] = field
			}
		}
		Expect(template).To(BeComparableTo(binding), "make the same change to BindingTemplateSpec")

		for field := range reflect.TypeFor[v1alpha1.BindingTemplateSpec]().Fields() {
			same, _ := reflect.TypeFor[v1alpha1.ScalerBindingSpec]().FieldByName(field.Name)
			Expect(same.Type).To(Equal(field.Type), "a set copies %s by its name", field.Name)
		}
	})
})
