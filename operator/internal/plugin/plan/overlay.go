package plan

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// overlay reads the management cluster, with some objects of one namespace replaced by what they would be. It is as
// unable to write as the client that it wraps.
type overlay struct {
	client.Client
	// objects has every binding, profile and pool of the namespace, and any other object that would be changed.
	objects map[objectKey]client.Object
	indexes map[string]client.IndexerFunc
}

type objectKey struct{ kind, name string }

// whole are the kinds of which the overlay has every object.
var whole = sets.New("ScalerBinding", "ScalerProfile", "ClusterScalerProfile",
	string(v1alpha1.PoolKindMachinePool), string(v1alpha1.PoolKindMachineDeployment))

func (o *overlay) kindOf(object runtime.Object) string {
	kind, _ := o.GroupVersionKindFor(object) // The client fails on a kind that it does not know.
	return strings.TrimSuffix(kind.Kind, "List")
}

func (o *overlay) put(object client.Object) {
	o.objects[objectKey{o.kindOf(object), object.GetName()}] = object
}

// IndexField implements client.FieldIndexer.
func (o *overlay) IndexField(_ context.Context, _ client.Object, name string, values client.IndexerFunc) error {
	o.indexes[name] = values
	return nil
}

func (o *overlay) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	kind := o.kindOf(into)
	if object := o.objects[objectKey{kind, key.Name}]; object != nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(object.DeepCopyObject()).Elem())
		return nil
	}
	if whole.Has(kind) {
		return apierrors.NewNotFound(schema.GroupResource{Resource: kind}, key.Name)
	}
	return o.Client.Get(ctx, key, into)
}

func (o *overlay) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	kind := o.kindOf(into)
	if !whole.Has(kind) {
		return o.Client.List(ctx, into, options...)
	}
	var items []runtime.Object
	selection := (&client.ListOptions{}).ApplyOptions(options)
	for _, key := range slices.SortedFunc(maps.Keys(o.objects), func(a, b objectKey) int {
		return cmp.Compare(a.name, b.name)
	}) {
		if object := o.objects[key]; key.kind == kind && o.selects(selection, object) {
			items = append(items, object.DeepCopyObject())
		}
	}
	return meta.SetList(into, items)
}

func (o *overlay) selects(selection *client.ListOptions, object client.Object) bool {
	if selection.FieldSelector != nil {
		for _, required := range selection.FieldSelector.Requirements() {
			if !slices.Contains(o.indexes[required.Field](object), required.Value) {
				return false
			}
		}
	}
	return selection.LabelSelector == nil || selection.LabelSelector.Matches(labels.Set(object.GetLabels()))
}
