package crd

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Schema judges objects of one kind with the API server's own code.
type Schema struct {
	Structural *structuralschema.Structural

	openAPI validation.SchemaValidator
	rules   *cel.Validator
}

// schemas has a function for each kind, since compiling its rules is slow and is done once.
var schemas sync.Map

// SchemaOf returns the schema of one of our kinds.
func SchemaOf(kind string) (*Schema, error) {
	stored, _ := schemas.LoadOrStore(kind, sync.OnceValues(func() (*Schema, error) { return compile(kind) }))
	compiled, _ := stored.(func() (*Schema, error))
	return compiled()
}

func compile(kind string) (*Schema, error) {
	text, err := FS.ReadFile("bases/" + v1alpha1.GroupVersion.Group + "_" + strings.ToLower(kind) + "s.yaml")
	var definition apiextensionsv1.CustomResourceDefinition
	if err == nil {
		err = yaml.Unmarshal(text, &definition)
	}
	var properties apiextensions.JSONSchemaProps
	if err == nil {
		err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
			definition.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil)
	}
	var schema Schema
	if err == nil {
		schema.Structural, err = structuralschema.NewStructural(&properties)
	}
	if err == nil {
		schema.openAPI, _, err = validation.NewSchemaValidator(&properties)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the schema of %s: %w", kind, err)
	}
	schema.rules = cel.NewValidator(schema.Structural, true, celconfig.PerCallLimit)
	return &schema, nil
}

// Validate returns an object's faults. Old is the object that it would replace, or nil.
func (s *Schema) Validate(ctx context.Context, object, old map[string]any) field.ErrorList {
	faults := append(validation.ValidateCustomResource(nil, object, s.openAPI),
		listtype.ValidateListSetsAndMaps(nil, s.Structural, object)...)
	if len(faults) == 0 {
		var before any
		if old != nil {
			before = old
		}
		faults, _ = s.rules.Validate(ctx, nil, s.Structural, object, before, celconfig.RuntimeCELCostBudget)
	}
	return faults
}

// ValidateSpec returns the faults of a new object with this spec. It waits for nothing.
func ValidateSpec(kind string, spec any) (field.ErrorList, error) {
	schema, err := SchemaOf(kind)
	if err != nil {
		return nil, err
	}
	plain, err := runtime.DefaultUnstructuredConverter.ToUnstructured(spec)
	if err != nil {
		return nil, err
	}
	return schema.Validate(context.Background(), map[string]any{"spec": plain}, nil), nil
}
