package providerapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

// differences has a line for each fact that a real CRD contradicts.
type differences []string

func (d *differences) compare(what string, ours, theirs any) {
	if fmt.Sprint(ours) != fmt.Sprint(theirs) {
		*d = append(*d, fmt.Sprintf("%s: the facts say %v, but the CRD says %v", what, ours, theirs))
	}
}

func compareCRDs(ours, theirs *apiextensionsv1.CustomResourceDefinition) (d differences) {
	kind := ours.Spec.Names.Kind
	if theirs == nil {
		return differences{kind + ": there is no CRD " + ours.Name}
	}
	d.compare(kind+" kind", kind, theirs.Spec.Names.Kind)
	d.compare(kind+" scope", ours.Spec.Scope, theirs.Spec.Scope)
	d.compare(kind+" served versions", served(ours), served(theirs))
	d.compare(kind+" contracts", contracts(ours), contracts(theirs))
	for _, our := range ours.Spec.Versions {
		for _, their := range theirs.Spec.Versions {
			if at := kind + " " + our.Name + " "; our.Name == their.Name {
				d.compare(at+"is stored", our.Storage, their.Storage)
				d.compare(at+"has the status subresource", our.Subresources != nil,
					their.Subresources != nil && their.Subresources.Status != nil)
				d.compareSchemas(at, our.Schema.OpenAPIV3Schema, their.Schema.OpenAPIV3Schema)
			}
		}
	}
	return d
}

// contracts leaves out those from before v1beta1, which the operator does not read.
func contracts(crd *apiextensionsv1.CustomResourceDefinition) map[string]string {
	found := map[string]string{}
	for label, versions := range crd.Labels {
		if contract := strings.TrimPrefix(label, ContractPrefix); strings.HasPrefix(contract, "v1beta") {
			found[contract] = versions
		}
	}
	return found
}

func (d *differences) compareSchemas(path string, ours, theirs *props) {
	if ours.Type == "object" && theirs.Type == "object" && ptr.Deref(ours.XPreserveUnknownFields, false) {
		return
	}
	if d.compare(path, inWords(ours), inWords(theirs)); ours.Type != theirs.Type {
		return
	}
	if ours.Items != nil {
		d.compareSchemas(path+"[]", ours.Items.Schema, theirs.Items.Schema)
	}
	for _, name := range theirs.Required {
		// Every object has its metadata.
		if _, known := ours.Properties[name]; !known && name != "metadata" {
			*d = append(*d, fmt.Sprintf("%s.%s: the CRD requires it, but the facts lack it", path, name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ours.Properties)) {
		at := path + "." + name
		their, found := theirs.Properties[name]
		if !found {
			*d = append(*d, fmt.Sprintf("%s: the CRD has no such field, only %v", at,
				slices.Sorted(maps.Keys(theirs.Properties))))
			continue
		}
		d.compare(at+" is required", slices.Contains(ours.Required, name), slices.Contains(theirs.Required, name))
		d.compareSchemas(at, new(ours.Properties[name]), &their)
	}
}

// inWords writes a field as the facts would.
func inWords(field *props) string {
	words := field.Type
	switch {
	case field.XIntOrString:
		words = "quantity"
	case field.Type == "":
		words = "any"
	case field.AdditionalProperties != nil && field.AdditionalProperties.Schema != nil:
		words = "map of " + inWords(field.AdditionalProperties.Schema)
	}
	var allowed []string
	for _, value := range field.Enum {
		allowed = append(allowed, strings.Trim(string(value.Raw), `"`))
	}
	if slices.Sort(allowed); len(allowed) > 0 {
		words += " " + strings.Join(allowed, "|")
	}
	if field.Minimum != nil {
		words += fmt.Sprint(" >=", *field.Minimum)
	}
	if field.Maximum != nil {
		words += fmt.Sprint(" <=", *field.Maximum)
	}
	// The facts have no way to give the default of an object or a list.
	if field.Default != nil && field.Type != "object" && field.Type != "array" {
		words += " =" + strings.Trim(string(field.Default.Raw), `"`)
	}
	return words
}
