package pool

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch

// Objects reads providers' objects into our own small types, so that no provider's module is imported.
type Objects struct {
	Reader client.Reader
	Mapper meta.RESTMapper
	// OnRead, if set, learns of each kind that is read, so that it can be watched.
	OnRead func(schema.GroupVersionKind) error
}

// CRD returns an empty object that a CustomResourceDefinition's metadata can be read into.
func CRD() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
}

// Get fills into from the object that ref names. One that is missing is a WaitingForProvider problem.
func (o *Objects) Get(ctx context.Context, namespace string, ref clusterv1.ContractVersionedObjectReference, into any) error {
	object := &unstructured.Unstructured{}
	kind, err := o.contractVersion(ctx, ref.GroupKind())
	if err == nil && o.OnRead != nil {
		err = o.OnRead(kind)
	}
	if err == nil {
		object.SetGroupVersionKind(kind)
		err = o.Reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, object, client.UnsafeDisableDeepCopy)
	}
	switch {
	case apierrors.IsNotFound(err) || meta.IsNoMatchError(err):
		return problem.New(v1alpha1.ReasonWaitingForProvider, "%s %s does not exist; create it, or correct the reference to it", ref.Kind, ref.Name)
	case err != nil:
		return fmt.Errorf("reading %s %s: %w", ref.Kind, ref.Name, err)
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, into); err != nil {
		return fmt.Errorf("decoding %s %s: %w", ref.Kind, ref.Name, err)
	}
	return nil
}

// contractVersion picks the version that Cluster API itself would read: the highest that the CRD's contract label names.
func (o *Objects) contractVersion(ctx context.Context, kind schema.GroupKind) (schema.GroupVersionKind, error) {
	plural, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	crd := CRD()
	if err := o.Reader.Get(ctx, client.ObjectKey{Name: plural.GroupResource().String()}, crd, client.UnsafeDisableDeepCopy); err != nil {
		return schema.GroupVersionKind{}, err
	}
	for _, contract := range []string{"cluster.x-k8s.io/v1beta2", "cluster.x-k8s.io/v1beta1"} {
		if versions := crd.Labels[contract]; versions != "" {
			return kind.WithVersion(slices.MaxFunc(strings.Split(versions, "_"), version.CompareKubeAwareVersionStrings)), nil
		}
	}
	mapping, err := o.Mapper.RESTMapping(kind)
	if err != nil {
		return schema.GroupVersionKind{}, err
	}
	return mapping.GroupVersionKind, nil
}
