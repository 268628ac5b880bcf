package contract

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// Paused reports whether the object that ref names is known to have the annotation that keeps its provider away.
func (o *Objects) Paused(ctx context.Context, namespace string, ref clusterv1.ContractVersionedObjectReference) bool {
	object, err := o.read(ctx, namespace, ref)
	if err != nil {
		return false
	}
	// GetAnnotations would copy them all.
	_, paused, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", "annotations", clusterv1.PausedAnnotation)
	return paused
}
