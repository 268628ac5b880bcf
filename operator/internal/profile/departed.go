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
	if len(r.in.Missing(names)) == 0 {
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
	return r.notFound(names, "its settings stay as they are", "let "+problem.Some(changed, 3)+" change")
}

// Missed is Departed for a scaler that has been uninstalled, and whose settings have gone with it.
func (r Resolved) Missed(names []string) *problem.Problem {
	if len(r.in.Missing(names)) == 0 {
		return nil
	}
	return r.notFound(names, "it is not installed again", "go on without it")
}

func (r Resolved) notFound(names []string, outcome, choice string) *problem.Problem {
	gone, cluster := r.in.unmatched(names), r.in.Cluster
	return problem.New(v1alpha1.ReasonProfileNotFound,
		"%s %s, which the scaler was installed with, is gone or no longer selects Cluster %s, so %s; restore the profile "+
			"or the labels. To %s, run: kubectl annotate -n %s cluster %[3]s --overwrite %[7]s=%s\n"+
			"To retire a profile from every Cluster, apply it with its selectors and an empty spec.profile before you "+
			"delete it",
		clusterKind, problem.Some(gone, 5), cluster.Name, outcome, choice, cluster.Namespace,
		v1alpha1.DropProfilesAnnotation, strings.Join(gone, ","))
}

// Missing returns those of the named ClusterScalerProfiles that do not select the Cluster, and that it has not dropped.
func (in Input) Missing(names []string) []string {
	gone := in.unmatched(names)
	if len(gone) == 0 {
		return nil
	}
	dropped := strings.FieldsFunc(in.Cluster.Annotations[v1alpha1.DropProfilesAnnotation],
		func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	return slices.DeleteFunc(gone, func(name string) bool { return slices.Contains(dropped, name) })
}

func (in Input) unmatched(names []string) (gone []string) {
	for _, name := range names {
		matches := func(p *v1alpha1.ClusterScalerProfile) bool { return p.Name == name }
		if !slices.ContainsFunc(in.ClusterProfiles, matches) {
			gone = append(gone, name)
		}
	}
	slices.Sort(gone)
	return slices.Compact(gone)
}

func fieldsOf(spec *v1alpha1.ScalerProfileSpec) fields {
	m := newMerge(nil)
	if spec != nil {
		m.add(Layer{Kind: namespacedKind}, spec)
	}
	return m.fields
}
