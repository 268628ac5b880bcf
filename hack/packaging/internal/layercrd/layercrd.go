// Package layercrd loosens the schema of a ClusterScalerProfile's spec.profile. That field has the Go type of a
// ScalerProfile's spec, so controller-gen gives it the same schema, but it may hold placeholders and be partial. The
// operator holds the merge of the layers to the strict schema.
package layercrd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/yamlfile"
)

// substituted matches the paths of the fields that take placeholders. A * stands for a map's values or a list's items.
var substituted = regexp.MustCompile(
	`\.(secretRef\.name|clusterIdentifier|(podLabels|serviceAccountAnnotations|env)\.\*|env\.\*\.value)$`)

// templateLength leaves room for placeholders that are longer than what replaces them.
const templateLength = 1024

// Rewrite loosens the CRD in a file that controller-gen has just written.
func Rewrite(path string) error {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yamlfile.Read(path, &crd); err != nil {
		return err
	}
	for _, version := range crd.Spec.Versions {
		spec := version.Schema.OpenAPIV3Schema.Properties["spec"]
		profile, found := spec.Properties["profile"]
		if !found {
			return errors.New(path + " has no spec.profile")
		}
		Loosen(&profile)
		spec.Properties["profile"] = profile
	}
	text, err := yaml.Marshal(map[string]any{
		"apiVersion": crd.APIVersion, "kind": crd.Kind, "metadata": crd.ObjectMeta, "spec": crd.Spec,
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Clean(path), append([]byte("---\n"), text...), 0o600)
}

// Loosen turns the schema of a ScalerProfile's spec into that of a layer.
func Loosen(profile *apiextensionsv1.JSONSchemaProps) { loosen(profile, "", true) }

// merges is false within a list, which a layer replaces whole.
func loosen(schema *apiextensionsv1.JSONSchemaProps, path string, merges bool) {
	if schema.Type == "string" && substituted.MatchString(path) {
		allowPlaceholders(schema)
	}
	if merges {
		// A default would override what an earlier layer says.
		schema.Default = nil
		if len(schema.Properties) > 0 {
			// Another layer may give the other fields that a rule asks for.
			schema.XValidations = nil
		}
	}
	for name, field := range schema.Properties {
		loosen(&field, path+"."+name, merges)
		schema.Properties[name] = field
	}
	if schema.Items != nil {
		loosen(schema.Items.Schema, path+".*", false)
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
		loosen(schema.AdditionalProperties.Schema, path+".*", merges)
	}
}

// allowPlaceholders keeps every limit for text that has none.
func allowPlaceholders(schema *apiextensionsv1.JSONSchemaProps) {
	if schema.Pattern != "" {
		schema.Pattern += `|\$\{`
	}
	for i := range schema.XValidations {
		schema.XValidations[i].Rule = "self.contains('${') || (" + schema.XValidations[i].Rule + ")"
	}
	if limit := schema.MaxLength; limit != nil && *limit < templateLength {
		schema.XValidations = append(schema.XValidations, apiextensionsv1.ValidationRule{
			Rule:    fmt.Sprintf("self.contains('${') || size(self) <= %d", *limit),
			Message: fmt.Sprintf("may not be more than %d characters", *limit),
		})
		schema.MaxLength = new(int64(templateLength))
	}
}
