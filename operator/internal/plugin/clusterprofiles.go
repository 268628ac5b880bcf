package plugin

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile/source"
)

// spread gives the files' ClusterScalerProfiles to each namespace that is planned, and adds the namespaces of the
// Clusters that they select, or select no longer. With -n, it keeps to that one.
func (s *session) spread(ctx context.Context, m *management, batches []*batch) ([]*batch, error) {
	var live v1alpha1.ClusterScalerProfileList
	err := m.List(ctx, &live)
	if apierrors.IsForbidden(err) {
		s.warn("warning: you may not list ClusterScalerProfiles, so the plan is made as if there were none")
	} else if plan.IgnoreUnavailable(err) != nil {
		return nil, err
	}
	var given []v1alpha1.ClusterScalerProfile
	byNamespace := map[string]*batch{}
	for _, in := range batches {
		given, byNamespace[in.Namespace] = append(given, in.ClusterProfiles...), in
	}
	replaced := slices.DeleteFunc(live.Items, func(old v1alpha1.ClusterScalerProfile) bool {
		return !slices.ContainsFunc(given, func(p v1alpha1.ClusterScalerProfile) bool { return p.Name == old.Name })
	})
	var reader client.Reader = m
	if m.chosen {
		reader = client.NewNamespacedClient(m, m.namespace)
	}
	for _, p := range slices.Concat(given, replaced) {
		clusters, err := source.Clusters(ctx, reader, &p)
		if err != nil {
			return nil, inManagement(err)
		}
		for _, cluster := range clusters {
			if byNamespace[cluster.Namespace] == nil {
				byNamespace[cluster.Namespace] = &batch{Inputs: plan.Inputs{Namespace: cluster.Namespace}}
				batches = append(batches, byNamespace[cluster.Namespace])
			}
			in := byNamespace[cluster.Namespace]
			in.Clusters = append(in.Clusters, cluster.Name)
		}
	}
	for _, in := range batches {
		in.ClusterProfiles = given
	}
	slices.SortFunc(batches, func(a, b *batch) int { return cmp.Compare(a.Namespace, b.Namespace) })
	return slices.DeleteFunc(batches, func(in *batch) bool {
		return len(in.Bindings)+len(in.Profiles)+len(in.Clusters) == 0
	}), nil
}
