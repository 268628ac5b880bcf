package manifest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/config/crd"
)

// Ours reports whether an object is, or looks as if it was meant to be, of our API.
func (o *Object) Ours() bool {
	group, _, _ := strings.Cut(o.APIVersion, "/")
	if group == v1alpha1.GroupVersion.Group {
		return true
	}
	return strings.EqualFold(o.Kind, "ScalerBinding") || strings.EqualFold(o.Kind, "ScalerProfile") ||
		o.Kind == "" && bytes.Contains(o.JSON, []byte(`"poolRef":`))
}

// Admit judges one of our objects as an API server would, with its own code, and fills into with the defaults applied.
// Live is the object that it would replace, or nil.
func (o *Object) Admit(ctx context.Context, live runtime.Object, into client.Object) error {
	schema, structural, err := schemaOf(o.Kind)
	if err != nil {
		return err
	}
	var object, old map[string]any
	if err := utiljson.Unmarshal(o.JSON, &object); err != nil {
		return fmt.Errorf("%s: %w", o, err)
	}
	if live != nil {
		if old, err = runtime.DefaultUnstructuredConverter.ToUnstructured(live); err != nil {
			return err
		}
	}
	delete(object, "status")
	object["apiVersion"], object["kind"] = o.APIVersion, o.Kind
	if unknown := pruning.PruneWithOptions(object, structural, true,
		structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(unknown) > 0 {
		return fmt.Errorf("%s: unknown field %s; check the spelling and the indentation", o, strings.Join(unknown, ", "))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, structural)
	defaulting.Default(object, structural)

	validator, _, err := validation.NewSchemaValidator(schema)
	if err != nil {
		return err
	}
	faults := append(validation.ValidateCustomResource(nil, object, validator),
		listtype.ValidateListSetsAndMaps(nil, structural, object)...)
	if len(faults) == 0 {
		var before any
		if old != nil {
			before = old
		}
		faults, _ = cel.NewValidator(structural, true, celconfig.PerCallLimit).
			Validate(ctx, nil, structural, object, before, celconfig.RuntimeCELCostBudget)
	}
	if len(faults) == 0 {
		admitted := *o
		if admitted.JSON, err = json.Marshal(object); err == nil {
			err = admitted.Decode(into)
		}
		if err != nil {
			return err
		}
		into.SetNamespace(o.Namespace)
		faults = apivalidation.ValidateObjectMetaAccessor(into, true, apivalidation.NameIsDNSSubdomain,
			field.NewPath("metadata"))
	}
	if len(faults) > 0 {
		return fmt.Errorf("%s: %w", o, faults.ToAggregate())
	}
	return nil
}

func schemaOf(kind string) (*apiextensions.JSONSchemaProps, *structuralschema.Structural, error) {
	text, err := crd.FS.ReadFile("bases/" + v1alpha1.GroupVersion.Group + "_" + strings.ToLower(kind) + "s.yaml")
	var definition apiextensionsv1.CustomResourceDefinition
	if err == nil {
		err = yaml.Unmarshal(text, &definition)
	}
	var schema apiextensions.JSONSchemaProps
	if err == nil {
		err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
			definition.Spec.Versions[0].Schema.OpenAPIV3Schema, &schema, nil)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("reading the schema of %s: %w", kind, err)
	}
	structural, err := structuralschema.NewStructural(&schema)
	return &schema, structural, err
}
