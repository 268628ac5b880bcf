package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/controllers/scalerbinding"
	"github.com/scalerbinding/scalerbinding/operator/internal/controllers/scalerrelease"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Inputs are the objects to apply, all in one namespace.
type Inputs struct {
	Namespace string
	Bindings  []v1alpha1.ScalerBinding
	Profiles  []v1alpha1.ScalerProfile
	// ClusterProfiles have no namespace. Clusters are those of this one that they select, or select no longer.
	ClusterProfiles []v1alpha1.ClusterScalerProfile
	Clusters        []string
}

// IgnoreUnavailable passes over a failure to list ClusterScalerProfiles because their CRD is not installed, or because
// the user has rights in some namespaces only.
func IgnoreUnavailable(err error) error {
	if meta.IsNoMatchError(err) || apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// applied is a namespace with the Inputs applied.
type applied struct {
	*overlay
	// affected are the bindings that the files could affect, and reasons what each binding said before.
	affected []string
	reasons  map[string]string
	// edited are the bindings that the files create or change.
	edited sets.Set[string]
}

func apply(ctx context.Context, live client.Client, in *Inputs) (*applied, error) {
	a := &applied{
		overlay: &overlay{Client: live, objects: map[objectKey]client.Object{}, indexes: map[string]client.IndexerFunc{}},
		reasons: map[string]string{}, edited: sets.New[string](),
	}
	var bindings v1alpha1.ScalerBindingList
	var profiles v1alpha1.ScalerProfileList
	for _, list := range []client.ObjectList{&bindings, &profiles} {
		if err := live.List(ctx, list, client.InNamespace(in.Namespace)); err != nil && !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("listing bindings and profiles: %w", err)
		}
	}
	for _, profile := range slices.Concat(profiles.Items, in.Profiles) {
		a.put(&profile)
	}
	var shared v1alpha1.ClusterScalerProfileList
	if err := IgnoreUnavailable(live.List(ctx, &shared)); err != nil {
		return nil, fmt.Errorf("listing ClusterScalerProfiles: %w", err)
	}
	for _, profile := range slices.Concat(shared.Items, in.ClusterProfiles) {
		a.put(&profile)
	}
	clusters := map[v1alpha1.PoolReference]string{}
	for _, kind := range pool.Kinds {
		pools, err := pool.List(ctx, live, kind, client.InNamespace(in.Namespace))
		if err != nil {
			return nil, err
		}
		for _, found := range pools {
			a.put(found.Object)
			for _, ref := range found.References() {
				clusters[ref] = found.ClusterName
			}
		}
	}
	a.applyBindings(bindings.Items, in, clusters)
	return a, errors.Join(scalerbinding.Index(ctx, a), scalerrelease.Index(ctx, a))
}

func (a *applied) applyBindings(all []v1alpha1.ScalerBinding, in *Inputs, clusterOf map[v1alpha1.PoolReference]string) {
	named, clusters := sets.New[string](), sets.New(in.Clusters...)
	for _, given := range in.Bindings {
		named.Insert(given.Name)
		clusters.Insert(clusterOf[given.Spec.PoolRef])
		if at := slices.IndexFunc(all, func(b v1alpha1.ScalerBinding) bool { return b.Name == given.Name }); at >= 0 {
			if !equality.Semantic.DeepEqual(all[at].Spec, given.Spec) {
				a.edited.Insert(given.Name)
			}
			all[at].Spec = given.Spec
		} else {
			a.edited.Insert(given.Name)
			// It is younger than all that exist, which decides who gets their way.
			all = append(all, v1alpha1.ScalerBinding{Spec: given.Spec, ObjectMeta: metav1.ObjectMeta{
				Namespace: in.Namespace, Name: given.Name, Labels: given.Labels, Annotations: given.Annotations,
				Finalizers: given.Finalizers, CreationTimestamp: metav1.Now(),
			}})
		}
	}
	for i := range all {
		b, cluster := &all[i], clusterOf[all[i].Spec.PoolRef]
		profiled := slices.ContainsFunc(in.Profiles, func(given v1alpha1.ScalerProfile) bool {
			return given.Name == b.ProfileName()
		})
		if b.DeletionTimestamp.IsZero() && (named.Has(b.Name) || profiled || cluster != "" && clusters.Has(cluster)) {
			a.affected = append(a.affected, b.Name)
		}
		a.reasons[b.Name], b.Status.Conditions = readiness(b).Reason, nil
		a.put(b)
	}
}
