package manifest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
		o.ClusterScoped() || o.Kind == "" && bytes.Contains(o.JSON, []byte(`"poolRef":`))
}

// ClusterScoped reports whether an object is of one of our kinds that have no namespace.
func (o *Object) ClusterScoped() bool {
	return strings.EqualFold(o.Kind, "ClusterScalerProfile") || strings.EqualFold(o.Kind, "ScalerBindingSet")
}

// Admit judges one of our objects as an API server would, with its own code, and fills into with the defaults applied.
// Live is the object that it would replace, or nil.
func (o *Object) Admit(ctx context.Context, live runtime.Object, into client.Object) error {
	schema, err := crd.SchemaOf(o.Kind)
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
	if unknown := pruning.PruneWithOptions(object, schema.Structural, true,
		structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(unknown) > 0 {
		return fmt.Errorf("%s: unknown field %s; check the spelling and the indentation", o, strings.Join(unknown, ", "))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, schema.Structural)
	defaulting.Default(object, schema.Structural)

	faults := schema.Validate(ctx, object, old)
	if len(faults) == 0 {
		admitted := *o
		if admitted.JSON, err = json.Marshal(object); err == nil {
			err = admitted.Decode(into)
		}
		if err != nil {
			return err
		}
		into.SetNamespace(o.Namespace)
		faults = apivalidation.ValidateObjectMetaAccessor(into, !o.ClusterScoped(), apivalidation.NameIsDNSSubdomain,
			field.NewPath("metadata"))
	}
	if len(faults) > 0 {
		return fmt.Errorf("%s: %w", o, faults.ToAggregate())
	}
	return nil
}
