package olm

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

const (
	descriptor = "urn:alm:descriptor:"
	widget     = descriptor + "com.tectonic.ui:"
)

// describeCRD tells a console how to show each field. It goes by the schema, so no field can be forgotten.
func describeCRD(crd *apiextensionsv1.CustomResourceDefinition) []v1alpha1.CRDDescription {
	var described []v1alpha1.CRDDescription
	for _, version := range crd.Spec.Versions {
		schema := version.Schema.OpenAPIV3Schema
		description := v1alpha1.CRDDescription{
			Name: crd.Name, Version: version.Name, Kind: crd.Spec.Names.Kind,
			DisplayName: displayName(crd.Spec.Names.Kind), Description: oneLine(schema.Description),
			SpecDescriptors: describeFields("", schema.Properties["spec"], inputWidgets),
		}
		for _, field := range describeFields("", schema.Properties["status"], outputWidgets) {
			description.StatusDescriptors = append(description.StatusDescriptors, v1alpha1.StatusDescriptor(field))
		}
		described = append(described, description)
	}
	return described
}

func describeFields(
	prefix string, object apiextensionsv1.JSONSchemaProps, widgets func(string, apiextensionsv1.JSONSchemaProps) []string,
) []v1alpha1.SpecDescriptor {
	// A form shows fields in this order, so those that must be filled in come first.
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(object.Properties)), func(name string) bool {
		return slices.Contains(object.Required, name)
	})
	var fields []v1alpha1.SpecDescriptor
	for _, name := range slices.Concat(object.Required, optional) {
		path, field := prefix+name, object.Properties[name]
		fields = append(fields, v1alpha1.SpecDescriptor{
			Path: path, DisplayName: displayName(name), Description: oneLine(field.Description),
			XDescriptors: widgets(path, field),
		})
		fields = append(fields, describeFields(path+".", field, widgets)...)
	}
	return fields
}

func inputWidgets(path string, field apiextensionsv1.JSONSchemaProps) []string {
	switch {
	case len(field.Enum) > 0:
		var choices []string
		for _, value := range field.Enum {
			choices = append(choices, widget+"select:"+strings.Trim(string(value.Raw), `"`))
		}
		return choices
	case strings.HasSuffix(path, "secretRef.name"):
		return []string{descriptor + "io.kubernetes:Secret"}
	case field.Type == "boolean":
		return []string{widget + "booleanSwitch"}
	case field.Type == "integer":
		return []string{widget + "number"}
	case field.Type == "string":
		return []string{widget + "text"}
	}
	return nil
}

func outputWidgets(path string, field apiextensionsv1.JSONSchemaProps) []string {
	switch {
	case path == "conditions":
		return []string{descriptor + "io.kubernetes.conditions"}
	case field.Type == "string" || field.Type == "integer":
		return []string{descriptor + "text"}
	}
	return nil
}

var (
	wordEnd    = regexp.MustCompile(`([a-z])([A-Z])`)
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
)

// displayName turns scaleDownGPUUtilization into Scale Down GPU Utilization.
func displayName(name string) string {
	name = acronymEnd.ReplaceAllString(wordEnd.ReplaceAllString(name, "$1 $2"), "$1 $2")
	return strings.ToUpper(name[:1]) + name[1:]
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
