package model

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// objectKey tells an object from all others in a store.
type objectKey struct{ kind, namespace, name string }

// objects has those of each kind, by name. They are never changed once they are stored, so caches can share them.
type objects map[string][]client.Object

func (o objects) find(key objectKey) (at int, found bool) {
	return slices.BinarySearchFunc(o[key.kind], key, func(object client.Object, key objectKey) int {
		return cmp.Or(cmp.Compare(object.GetName(), key.name), cmp.Compare(object.GetNamespace(), key.namespace))
	})
}

func (o objects) get(key objectKey) client.Object {
	if at, found := o.find(key); found {
		return o[key.kind][at]
	}
	return nil
}

// set removes the object when it is given nil.
func (o objects) set(key objectKey, object client.Object) {
	at, found := o.find(key)
	if found {
		o[key.kind] = slices.Delete(o[key.kind], at, at+1)
	}
	if object != nil {
		o[key.kind] = slices.Insert(o[key.kind], at, object)
	}
}

// store is an API server's storage: versions, generations, finalizers and merge patches, and nothing else.
type store struct {
	objects objects
	version int
	// changed is told of each write. Before or after is nil for an object that came or went.
	changed func(manager string, before, after client.Object)
}

func kindOf(object runtime.Object) string {
	switch object.(type) {
	case *metav1.PartialObjectMetadata, *metav1.PartialObjectMetadataList, *unstructured.Unstructured:
		return strings.TrimSuffix(object.GetObjectKind().GroupVersionKind().Kind, "List")
	}
	return strings.TrimSuffix(reflect.TypeOf(object).Elem().Name(), "List")
}

func keyOf(object client.Object) objectKey {
	return objectKey{kindOf(object), object.GetNamespace(), object.GetName()}
}

func copyOf[T client.Object](object T) T {
	copied, _ := object.DeepCopyObject().(T)
	return copied
}

// all returns the objects of one type, by name.
func all[T client.Object](in objects) (found []T) {
	for _, object := range in[reflect.TypeFor[T]().Elem().Name()] {
		typed, _ := object.(T)
		found = append(found, typed)
	}
	return found
}

// named returns an object, or nil.
func named[T client.Object](in objects, name string) (found T) {
	for _, object := range in[reflect.TypeFor[T]().Elem().Name()] {
		if object.GetName() == name {
			found, _ = object.(T)
		}
	}
	return found
}

// edit changes an object, if it exists.
func edit[T client.Object](s *store, manager, name string, change func(T)) {
	if found := named[T](s.objects, name); !reflect.ValueOf(found).IsNil() {
		changed := copyOf(found)
		change(changed)
		s.put(manager, changed)
	}
}

// put takes the object for its own.
func (s *store) put(manager string, object client.Object) {
	key := keyOf(object)
	before := s.objects.get(key)
	if before != nil && equality.Semantic.DeepEqual(before, object) {
		return
	}
	s.version++
	object.SetResourceVersion(strconv.Itoa(s.version))
	spec := func(of client.Object) reflect.Value { return reflect.ValueOf(of).Elem().FieldByName("Spec") }
	if before == nil {
		object.SetUID(types.UID(object.GetResourceVersion()))
		object.SetCreationTimestamp(metav1.Now().Rfc3339Copy())
		object.SetGeneration(1)
	} else if now := spec(object); now.IsValid() &&
		!equality.Semantic.DeepEqual(spec(before).Interface(), now.Interface()) {
		object.SetGeneration(before.GetGeneration() + 1)
	}
	recordManager(manager, before, object)
	if !object.GetDeletionTimestamp().IsZero() && len(object.GetFinalizers()) == 0 {
		object = nil
	}
	s.objects.set(key, object)
	s.changed(manager, before, object)
}

func (s *store) remove(manager string, object client.Object) {
	if stored := s.objects.get(keyOf(object)); stored != nil && stored.GetDeletionTimestamp().IsZero() {
		going := copyOf(stored)
		going.SetDeletionTimestamp(new(metav1.Now().Rfc3339Copy()))
		s.put(manager, going)
	}
}

// recordManager keeps managed fields for the two fields of a pool whose writer the operator asks after.
func recordManager(manager string, before, after client.Object) {
	then, now := asPool(before), asPool(after)
	if now == nil {
		return
	}
	if then == nil {
		after.SetManagedFields(make([]metav1.ManagedFieldsEntry, 2))
	}
	record := func(at int, fields string) {
		after.GetManagedFields()[at] = metav1.ManagedFieldsEntry{
			Manager: manager, Time: new(metav1.Now().Rfc3339Copy()), FieldsV1: metav1.NewFieldsV1(fields),
		}
	}
	const mark = clusterv1.ReplicasManagedByAnnotation
	if then == nil || *then.replicas != *now.replicas {
		record(0, `{"f:spec":{"f:replicas":{}}}`)
	}
	if then != nil && then.Annotations[mark] != now.Annotations[mark] {
		record(1, `{"f:metadata":{"f:annotations":{"f:`+mark+`":{}}}}`)
	}
}
