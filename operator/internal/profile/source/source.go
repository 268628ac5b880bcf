// Package source reads a Cluster's profiles, and says which Clusters a change of them concerns.
package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
)

// +kubebuilder:rbac:groups=scalerbinding.dev,resources=scalerprofiles;clusterscalerprofiles,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch

// ForCluster returns the ClusterScalerProfiles that select a Cluster, in name order. They are shared with the cache.
func ForCluster(
	ctx context.Context, reader client.Reader, cluster *clusterv1.Cluster,
) ([]*v1alpha1.ClusterScalerProfile, error) {
	all, err := list(ctx, reader)
	if err != nil {
		return nil, err
	}
	var matching []*v1alpha1.ClusterScalerProfile
	for i := range all {
		matches, err := selects(ctx, reader, &all[i], cluster)
		if err != nil {
			return nil, err
		}
		if matches {
			matching = append(matching, &all[i])
		}
	}
	slices.SortFunc(matching, func(a, b *v1alpha1.ClusterScalerProfile) int { return cmp.Compare(a.Name, b.Name) })
	return matching, nil
}

// Clusters returns those that a ClusterScalerProfile selects, whichever operator serves them. They are shared with the
// cache.
func Clusters(
	ctx context.Context, reader client.Reader, p *v1alpha1.ClusterScalerProfile,
) ([]*clusterv1.Cluster, error) {
	var all clusterv1.ClusterList
	if err := reader.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing Clusters: %w", err)
	}
	var selected []*clusterv1.Cluster
	for i := range all.Items {
		matches, err := selects(ctx, reader, p, &all.Items[i])
		if client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if matches {
			selected = append(selected, &all.Items[i])
		}
	}
	return selected, nil
}

// Freezing returns those of the named ClusterScalerProfiles that exist and set freeze.
func Freezing(ctx context.Context, reader client.Reader, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	all, err := list(ctx, reader)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(all, func(p v1alpha1.ClusterScalerProfile) bool {
			return p.Name == name && p.Spec.Profile.Freeze
		})
	}), err
}

func list(ctx context.Context, reader client.Reader) ([]v1alpha1.ClusterScalerProfile, error) {
	var all v1alpha1.ClusterScalerProfileList
	if err := reader.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing ClusterScalerProfiles: %w", err)
	}
	return all.Items, nil
}

// selects reads the namespace only if that decides. One that cannot be read is never taken to have no labels.
func selects(
	ctx context.Context, reader client.Reader, p *v1alpha1.ClusterScalerProfile, cluster *clusterv1.Cluster,
) (bool, error) {
	if p.Spec.NamespaceSelector.Empty() || !p.Spec.ClusterSelector.Matches(cluster.Labels) {
		return profile.Matches(p, cluster, nil), nil
	}
	namespace := Namespace()
	err := reader.Get(ctx, client.ObjectKey{Name: cluster.Namespace}, namespace, client.UnsafeDisableDeepCopy)
	if err != nil {
		return false, fmt.Errorf("reading the labels of namespace %s: %w", cluster.Namespace, err)
	}
	return profile.Matches(p, cluster, namespace.Labels), nil
}

// Namespace returns an empty one, of the type that the cache keeps.
func Namespace() *corev1.Namespace { return &corev1.Namespace{} }
