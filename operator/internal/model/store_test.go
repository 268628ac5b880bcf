package model

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// objectKey tells an object from all others in a store.
type objectKey struct{ kind, namespace, name string }

// objects are never changed once they are stored, so caches can share them.
type objects map[objectKey]client.Object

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
	for _, object := range in {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	slices.SortFunc(found, func(a, b T) int { return strings.Compare(a.GetName(), b.GetName()) })
	return found
}

// named returns an object, or nil.
func named[T client.Object](in objects, name string) (found T) {
	for _, object := range all[T](in) {
		if object.GetName() == name {
			return object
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
	before := s.objects[key]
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
	} else if spec(object).IsValid() && !equality.Semantic.DeepEqual(spec(before).Interface(), spec(object).Interface()) {
		object.SetGeneration(before.GetGeneration() + 1)
	}
	recordManager(manager, before, object)
	if s.objects[key] = object; !object.GetDeletionTimestamp().IsZero() && len(object.GetFinalizers()) == 0 {
		delete(s.objects, key)
	}
	s.changed(manager, before, s.objects[key])
}

func (s *store) remove(manager string, object client.Object) {
	if stored := s.objects[keyOf(object)]; stored != nil && stored.GetDeletionTimestamp().IsZero() {
		going := copyOf(stored)
		going.SetDeletionTimestamp(new(metav1.Now().Rfc3339Copy()))
		s.put(manager, going)
	}
}

// recordManager keeps managed fields for the two fields of a pool whose writer the operator asks after.
func recordManager(manager string, before, after client.Object) {
	now, isPool := after.(*clusterv1.MachinePool)
	if !isPool {
		return
	}
	then, _ := before.(*clusterv1.MachinePool)
	if then == nil {
		then, now.ManagedFields = &clusterv1.MachinePool{}, make([]metav1.ManagedFieldsEntry, 2)
	}
	entry := func(fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Manager: manager, Time: new(metav1.Now().Rfc3339Copy()), FieldsV1: metav1.NewFieldsV1(fields)}
	}
	if !ptr.Equal(then.Spec.Replicas, now.Spec.Replicas) {
		now.ManagedFields[0] = entry(`{"f:spec":{"f:replicas":{}}}`)
	}
	if then.Annotations[pool.MarkAnnotation] != now.Annotations[pool.MarkAnnotation] {
		now.ManagedFields[1] = entry(`{"f:metadata":{"f:annotations":{"f:` + pool.MarkAnnotation + `":{}}}}`)
	}
}
