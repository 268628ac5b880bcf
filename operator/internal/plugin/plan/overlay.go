package plan

import (
	"context"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// store holds objects of one namespace. Once it is filled and indexed, many dry runs can read it at once.
type store struct {
	kinds client.Client
	// objects are by kind, and then by name.
	objects map[string]map[string]client.Object
	indexes map[string]client.IndexerFunc
	indexed map[indexKey][]string
}

type indexKey struct{ kind, field, value string }

func newStore(kinds client.Client) *store {
	return &store{
		kinds: kinds, objects: map[string]map[string]client.Object{}, indexes: map[string]client.IndexerFunc{},
		indexed: map[indexKey][]string{},
	}
}

func (s *store) kindOf(object runtime.Object) string {
	kind, _ := s.kinds.GroupVersionKindFor(object) // The client fails on a kind that it does not know.
	return strings.TrimSuffix(kind.Kind, "List")
}

func (s *store) put(object client.Object) {
	kind := s.kindOf(object)
	if s.objects[kind] == nil {
		s.objects[kind] = map[string]client.Object{}
	}
	s.objects[kind][object.GetName()] = object
}

// IndexField implements client.FieldIndexer, for the objects that are there by then.
func (s *store) IndexField(_ context.Context, like client.Object, field string, values client.IndexerFunc) error {
	kind := s.kindOf(like)
	s.indexes[field] = values
	for name, object := range s.objects[kind] {
		for _, value := range values(object) {
			key := indexKey{kind, field, value}
			s.indexed[key] = append(s.indexed[key], name)
		}
	}
	return nil
}

// candidates names at least the objects that a selection picks.
func (s *store) candidates(kind string, selection *client.ListOptions) sets.Set[string] {
	if selection.FieldSelector == nil || selection.FieldSelector.Empty() {
		return sets.KeySet(s.objects[kind])
	}
	first := selection.FieldSelector.Requirements()[0]
	return sets.New(s.indexed[indexKey{kind, first.Field, first.Value}]...)
}

// overlay reads the management cluster, with some objects of one namespace replaced by what they would be. It is as
// unable to write as the client that it wraps.
type overlay struct {
	client.Client
	// base has every binding, profile and pool of the namespace, and changed what this dry run would have written.
	base, changed *store
}

func newOverlay(live client.Client, base *store) *overlay {
	return &overlay{Client: live, base: base, changed: newStore(live)}
}

// whole are the kinds of which the overlay has every object.
var whole = sets.New("ScalerBinding", "ScalerProfile", ClusterProfileKind,
	string(v1alpha1.PoolKindMachinePool), string(v1alpha1.PoolKindMachineDeployment))

func (o *overlay) put(object client.Object) { o.changed.put(object) }

func (o *overlay) find(kind, name string) client.Object {
	if object := o.changed.objects[kind][name]; object != nil {
		return object
	}
	return o.base.objects[kind][name]
}

func (o *overlay) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	kind := o.base.kindOf(into)
	if object := o.find(kind, key.Name); object != nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(object.DeepCopyObject()).Elem())
		return nil
	}
	if whole.Has(kind) {
		return apierrors.NewNotFound(schema.GroupResource{Resource: kind}, key.Name)
	}
	return o.Client.Get(ctx, key, into)
}

func (o *overlay) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	kind := o.base.kindOf(into)
	if !whole.Has(kind) {
		return o.Client.List(ctx, into, options...)
	}
	var items []runtime.Object
	selection := (&client.ListOptions{}).ApplyOptions(options)
	names := o.base.candidates(kind, selection)
	for name := range o.changed.objects[kind] {
		names.Insert(name)
	}
	for _, name := range sets.List(names) {
		switch object := o.find(kind, name); {
		case !o.selects(selection, object):
		case ptr.Deref(selection.UnsafeDisableDeepCopy, false):
			items = append(items, object)
		default:
			items = append(items, object.DeepCopyObject())
		}
	}
	return meta.SetList(into, items)
}

func (o *overlay) selects(selection *client.ListOptions, object client.Object) bool {
	if selection.FieldSelector != nil {
		for _, required := range selection.FieldSelector.Requirements() {
			if !slices.Contains(o.base.indexes[required.Field](object), required.Value) {
				return false
			}
		}
	}
	return selection.LabelSelector == nil || selection.LabelSelector.Matches(labels.Set(object.GetLabels()))
}
