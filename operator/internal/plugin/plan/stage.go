package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

// stage is a namespace of the management cluster with the files applied. What the operator could write to is a copy in
// memory, and the rest is read from the cluster.
type stage struct {
	client.Client
	live      client.Client
	namespace string
	// originals are the copied objects, as they were before the operator saw them.
	originals []client.Object
	// bindings are those that the files could affect, and reasons what those said before.
	bindings []string
	reasons  map[string]string
	// edited are those that the files create or change.
	edited sets.Set[string]
}

func newStage(ctx context.Context, live client.Client, in *Inputs) (*stage, error) {
	s := &stage{live: live, namespace: in.Namespace, reasons: map[string]string{}, edited: sets.New[string]()}
	var bindings v1alpha1.ScalerBindingList
	var profiles v1alpha1.ScalerProfileList
	for _, list := range []client.ObjectList{&bindings, &profiles} {
		if err := live.List(ctx, list, client.InNamespace(in.Namespace)); err != nil && !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("listing bindings and profiles: %w", err)
		}
	}
	for _, kind := range pool.Kinds {
		pools, err := pool.List(ctx, live, kind, client.InNamespace(in.Namespace))
		if err != nil {
			return nil, err
		}
		for _, found := range pools {
			s.originals = append(s.originals, found.Object)
		}
	}

	builder := fake.NewClientBuilder().WithScheme(app.Scheme()).WithStatusSubresource(&v1alpha1.ScalerBinding{}).WithReturnManagedFields().
		WithInterceptorFuncs(interceptor.Funcs{Get: s.get, List: s.list})
	for _, profile := range slices.Concat(in.Profiles, slices.DeleteFunc(profiles.Items, func(profile v1alpha1.ScalerProfile) bool {
		return slices.ContainsFunc(in.Profiles, func(given v1alpha1.ScalerProfile) bool { return given.Name == profile.Name })
	})) {
		builder.WithObjects(&v1alpha1.ScalerProfile{ObjectMeta: metav1.ObjectMeta{Namespace: in.Namespace, Name: profile.Name}, Spec: profile.Spec})
	}
	s.applyBindings(bindings.Items, in)
	for _, original := range s.originals {
		builder.WithRuntimeObjects(original.DeepCopyObject())
	}
	if err := errors.Join(binding.Index(ctx, indexer{builder}), release.Index(ctx, indexer{builder})); err != nil {
		return nil, err
	}
	s.Client = client.WithFieldOwner(builder.Build(), pool.FieldManager)
	return s, nil
}

type indexer struct{ *fake.ClientBuilder }

func (i indexer) IndexField(_ context.Context, object client.Object, name string, values client.IndexerFunc) error {
	i.WithIndex(object, name, values)
	return nil
}

func (s *stage) applyBindings(all []v1alpha1.ScalerBinding, in *Inputs) {
	clusterOf := func(b *v1alpha1.ScalerBinding) string {
		for _, original := range s.originals {
			if target := pool.From(original); target != nil && slices.Contains(target.References(), b.Spec.PoolRef) {
				return target.ClusterName
			}
		}
		return ""
	}
	named, clusters := sets.New[string](), sets.New[string]()
	for _, given := range in.Bindings {
		named.Insert(given.Name)
		clusters.Insert(clusterOf(&given))
		if at := slices.IndexFunc(all, func(b v1alpha1.ScalerBinding) bool { return b.Name == given.Name }); at >= 0 {
			if !equality.Semantic.DeepEqual(all[at].Spec, given.Spec) {
				s.edited.Insert(given.Name)
			}
			all[at].Spec = given.Spec
		} else {
			s.edited.Insert(given.Name)
			// It is younger than all that exist, which decides who gets their way.
			all = append(all, v1alpha1.ScalerBinding{Spec: given.Spec, ObjectMeta: metav1.ObjectMeta{
				Namespace: in.Namespace, Name: given.Name, Labels: given.Labels, Annotations: given.Annotations,
				Finalizers: given.Finalizers, CreationTimestamp: metav1.Now(),
			}})
		}
	}
	for i := range all {
		b := &all[i]
		profiled := slices.ContainsFunc(in.Profiles, func(given v1alpha1.ScalerProfile) bool { return given.Name == b.ProfileName() })
		if b.DeletionTimestamp.IsZero() && (named.Has(b.Name) || profiled || clusterOf(b) != "" && clusters.Has(clusterOf(b))) {
			s.bindings = append(s.bindings, b.Name)
		}
		s.reasons[b.Name], b.Status.Conditions, b.ManagedFields = readiness(b).Reason, nil, nil
		s.originals = append(s.originals, b)
	}
}

func copied(object runtime.Object) bool {
	switch object.(type) {
	case *v1alpha1.ScalerBinding, *v1alpha1.ScalerBindingList, *v1alpha1.ScalerProfile,
		*clusterv1.MachinePool, *clusterv1.MachinePoolList, *clusterv1.MachineDeployment, *clusterv1.MachineDeploymentList:
		return true
	}
	return false
}

// get copies a provider's object when it is first read, since AKS's are written to.
func (s *stage) get(ctx context.Context, copies client.WithWatch, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	provided, isProviders := into.(*unstructured.Unstructured)
	if !isProviders && !copied(into) {
		return s.live.Get(ctx, key, into)
	}
	if !isProviders || slices.ContainsFunc(s.originals, func(known client.Object) bool {
		return client.ObjectKeyFromObject(known) == key && known.GetObjectKind().GroupVersionKind() == provided.GroupVersionKind()
	}) {
		return copies.Get(ctx, key, into)
	}
	if err := s.live.Get(ctx, key, provided); err != nil {
		return err
	}
	provided.SetResourceVersion("")
	provided.SetManagedFields(nil)
	s.originals = append(s.originals, provided.DeepCopy())
	return copies.Create(ctx, provided)
}

func (s *stage) list(ctx context.Context, copies client.WithWatch, into client.ObjectList, options ...client.ListOption) error {
	if copied(into) {
		return copies.List(ctx, into, options...)
	}
	return s.live.List(ctx, into, options...)
}

// changes compares each copy with its original.
func (s *stage) changes(ctx context.Context) (changes []Change, err error) {
	for _, before := range s.originals {
		after, _ := before.DeepCopyObject().(client.Object)
		kind, err := s.live.GroupVersionKindFor(before)
		if err == nil {
			err = s.Get(ctx, client.ObjectKeyFromObject(before), after)
		}
		if err != nil {
			return nil, err
		}
		changes = append(changes, Change{Kind: kind.Kind, Name: path.Join(before.GetNamespace(), before.GetName()), Before: writable(before), After: writable(after)})
	}
	return changes, nil
}

// parts are those of an object that the operator may write.
type parts struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations,omitempty"`
		Labels      map[string]string `json:"labels,omitempty"`
		Finalizers  []string          `json:"finalizers,omitempty"`
	} `json:"metadata,omitzero"`
	Spec any `json:"spec,omitempty"`
}

func writable(object client.Object) (of parts) {
	if provided, ok := object.(*unstructured.Unstructured); ok {
		return parts{Spec: provided.Object["spec"]}
	}
	of.Metadata.Labels, of.Metadata.Annotations = object.GetLabels(), maps.Clone(object.GetAnnotations())
	delete(of.Metadata.Annotations, corev1.LastAppliedConfigAnnotation)
	if target := pool.From(object); target != nil {
		of.Spec = map[string]int32{"replicas": target.Replicas()}
	} else {
		of.Metadata.Finalizers = object.GetFinalizers()
	}
	return of
}
