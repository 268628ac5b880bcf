package profile

import (
	"reflect"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// From resolves again, with other ClusterScalerProfiles. valid is as in Input.
func (r Resolved) From(profiles []*v1alpha1.ClusterScalerProfile, valid *v1alpha1.ScalerProfileSpec) Resolved {
	in := r.in
	in.ClusterProfiles, in.Valid = profiles, valid
	return Resolve(in)
}

// Only resolves again, with the ClusterScalerProfiles whose names are kept.
func (r Resolved) Only(keep func(name string) bool) Resolved {
	return r.From(slices.DeleteFunc(slices.Clone(r.in.ClusterProfiles),
		func(p *v1alpha1.ClusterScalerProfile) bool { return !keep(p.Name) }), nil)
}

// Over lays the ScalerProfile over an earlier Admin, which had the named ClusterScalerProfiles. Its placeholders have
// been replaced already, so its text stays as it is.
func (r Resolved) Over(admin *v1alpha1.ScalerProfileSpec, names []string, valid *v1alpha1.ScalerProfileSpec) Resolved {
	own := r.From(nil, nil)
	if admin == nil {
		return own
	}
	m := newMerge(nil)
	m.add(Layer{"an earlier version of " + clusterKind, strings.Join(names, ", ")}, admin)
	if own.Spec != nil {
		m.add(Layer{namespacedKind, r.in.Name}, own.Spec)
	}
	over := Resolved{in: r.in, Spec: m.spec, Admin: admin, ClusterProfiles: names, fields: m.fields}
	if !reflect.DeepEqual(over.Spec, valid) {
		over.Problem = over.validate()
	}
	return over
}
