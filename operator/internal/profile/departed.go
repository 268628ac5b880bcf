package profile

import (
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// Departed says why a scaler must keep the settings that it was deployed with, from the named ClusterScalerProfiles:
// one of those no longer selects its Cluster. A slip in a label, or a restore that is not over, looks just like that.
//
// It is nil if the Cluster asks for that profile to be dropped, or if each setting that would change comes from a
// profile that has taken its place. Next is Spec, or as much of it as would be deployed.
func (r Resolved) Departed(names []string, deployed, next *v1alpha1.ScalerProfileSpec) *problem.Problem {
	var gone []string
	for _, name := range names {
		matches := func(p *v1alpha1.ClusterScalerProfile) bool { return p.Name == name }
		if !slices.ContainsFunc(r.in.ClusterProfiles, matches) {
			gone = append(gone, name)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	dropped := strings.FieldsFunc(r.in.Cluster.Annotations[v1alpha1.DropProfilesAnnotation],
		func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	if sets.New(dropped...).HasAll(gone...) {
		return nil
	}

	before, after := fieldsOf(deployed), fieldsOf(next)
	var changed []string
	for _, path := range sets.List(sets.KeySet(before).Union(sets.KeySet(after))) {
		from := r.fields[path].layer
		takenOver := from.Kind == clusterKind && !slices.Contains(names, from.Name)
		if !takenOver && !equality.Semantic.DeepEqual(before[path].value, after[path].value) {
			changed = append(changed, path)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return problem.New(v1alpha1.ReasonProfileNotFound,
		"%s %s, which the scaler was installed with, is gone or no longer selects Cluster %s, so its settings stay as "+
			"they are; restore the profile or the labels, or let %s change by annotating the Cluster with %s=%s",
		clusterKind, problem.Some(gone, 5), r.in.Cluster.Name, problem.Some(changed, 3),
		v1alpha1.DropProfilesAnnotation, strings.Join(gone, ","))
}

func fieldsOf(spec *v1alpha1.ScalerProfileSpec) fields {
	m := newMerge(nil)
	if spec != nil {
		m.add(Layer{Kind: namespacedKind}, spec)
	}
	return m.fields
}
