package api

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// unbounded returns the paths of the lists, maps and strings in a schema that have no limit.
func unbounded(path string, schema *apiextensionsv1.JSONSchemaProps) (paths []string) {
	limited := schema.MaxItems != nil || schema.MaxProperties != nil || schema.MaxLength != nil || schema.Enum != nil
	if !limited &&
		(schema.Type == "array" || schema.Type == "string" || schema.XIntOrString || schema.AdditionalProperties != nil) {
		paths = append(paths, path)
	}
	for name, field := range schema.Properties {
		paths = append(paths, unbounded(path+"."+name, &field)...)
	}
	if schema.Items != nil {
		paths = append(paths, unbounded(path+"[]", schema.Items.Schema)...)
	}
	if schema.AdditionalProperties != nil {
		paths = append(paths, unbounded(path+"{}", schema.AdditionalProperties.Schema)...)
	}
	return paths
}

var _ = Describe("Oversized input", func() {
	DescribeTable("meets a limit in every list, map and string of a spec", func(name string) {
		var crd apiextensionsv1.CustomResourceDefinition
		Expect(server.Get(ctx, client.ObjectKey{Name: name + ".scalerbinding.dev"}, &crd)).To(Succeed())
		Expect(unbounded("spec", new(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]))).To(BeEmpty())
	}, Entry(nil, "scalerbindings"), Entry(nil, "scalerprofiles"), Entry(nil, "clusterscalerprofiles"),
		Entry(nil, "scalerbindingsets"))

	It("is refused with that limit", func() {
		judge("ScalerProfile", "clusterAutoscaler: {extraArgs: ["+strings.Repeat("--v=1, ", 5000)+"]}", "must have at most")
	})
})
