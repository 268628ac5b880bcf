package change

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Fields are the parts of an object that the operator may write.
type Fields struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations,omitempty"`
		Labels      map[string]string `json:"labels,omitempty"`
		Finalizers  []string          `json:"finalizers,omitempty"`
	} `json:"metadata,omitzero"`
	Spec any `json:"spec,omitempty"`
}

// ToObject describes a patch of a binding, a pool or a provider's object.
func ToObject(kind string, before, after client.Object, why string) Change {
	return Change{
		Kind: kind, Name: client.ObjectKeyFromObject(before).String(), Why: why,
		Before: fieldsOf(before), After: fieldsOf(after), Object: after,
	}
}

func fieldsOf(object client.Object) (fields Fields) {
	if provided, ok := object.(*unstructured.Unstructured); ok {
		return Fields{Spec: provided.Object["spec"]}
	}
	fields.Metadata.Labels = maps.Clone(object.GetLabels())
	fields.Metadata.Annotations = maps.Clone(object.GetAnnotations())
	delete(fields.Metadata.Annotations, corev1.LastAppliedConfigAnnotation)
	if target := pool.From(object); target != nil {
		fields.Spec = map[string]int32{"replicas": target.Replicas()}
	} else {
		fields.Metadata.Finalizers = slices.Clone(object.GetFinalizers())
	}
	return fields
}
