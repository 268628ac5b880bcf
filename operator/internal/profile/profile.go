// Package profile works out a scaler's settings from its layers: the ClusterScalerProfiles that select its Cluster, in
// name order, and then its ScalerProfile. It is pure.
package profile

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

const (
	clusterKind    = "ClusterScalerProfile"
	namespacedKind = "ScalerProfile"
)

// Layer is a profile of either kind.
type Layer struct{ Kind, Name string }

func (l Layer) String() string { return l.Kind + " " + l.Name }

// Matches reports whether a ClusterScalerProfile selects a Cluster, whose namespace has these labels.
func Matches(p *v1alpha1.ClusterScalerProfile, cluster *clusterv1.Cluster, namespaceLabels map[string]string) bool {
	return p.Spec.ClusterSelector.Matches(cluster.Labels) && p.Spec.NamespaceSelector.Matches(namespaceLabels)
}

// Input is what a scaler's settings are made from. None of it is changed.
type Input struct {
	Cluster *clusterv1.Cluster
	Scaler  v1alpha1.Scaler
	// ClusterProfiles are those that match, in name order.
	ClusterProfiles []*v1alpha1.ClusterScalerProfile
	// Profile is the ScalerProfile of that Name, or nil.
	Name    string
	Profile *v1alpha1.ScalerProfileSpec
	// Valid, if set, is an earlier Spec that had no Problem. An equal one is not validated again, which is the slow part.
	Valid *v1alpha1.ScalerProfileSpec
}

// Layers returns all of them, in order, and those that set freeze. That holds even if they cannot be resolved.
func (in Input) Layers() (all, frozenBy []Layer) {
	add := func(layer Layer, spec *v1alpha1.ScalerProfileSpec) {
		if all = append(all, layer); spec.Freeze {
			frozenBy = append(frozenBy, layer)
		}
	}
	for _, p := range in.ClusterProfiles {
		add(Layer{clusterKind, p.Name}, &p.Spec.Profile)
	}
	if in.Profile != nil {
		add(Layer{namespacedKind, in.Name}, in.Profile)
	}
	return all, frozenBy
}

// Resolved are a scaler's settings. They are shared, and must not be changed.
type Resolved struct {
	// Spec is the merge of all layers, and is nil if there is none. It has only what Settings returns.
	Spec *v1alpha1.ScalerProfileSpec
	// Admin is the merge of the ClusterScalerProfiles alone, and is nil if there is none.
	Admin *v1alpha1.ScalerProfileSpec
	// ClusterProfiles name those that set something for this scaler.
	ClusterProfiles []string
	// Problem says why Spec must not be deployed.
	Problem *problem.Problem

	in     Input
	fields fields
}

// Resolve merges the layers, replaces the placeholders, and validates the result as a ScalerProfile would be.
func Resolve(in Input) Resolved {
	r := Resolved{in: in, Spec: in.Profile}
	var m *merge
	for _, p := range in.ClusterProfiles {
		if settings := settingsFor(in.Scaler, p.Spec.Profile); !reflect.ValueOf(settings).IsZero() {
			if m == nil {
				m = newMerge(in.Cluster)
			}
			m.add(Layer{clusterKind, p.Name}, &settings)
			r.ClusterProfiles = append(r.ClusterProfiles, p.Name)
		}
	}
	if m == nil {
		// The API server has validated it, and a release that was made from it must keep its digest.
		if r.Spec != nil && (r.Spec.Freeze || r.Spec.ClusterAutoscaler.ScaleDown != "") {
			r.Spec = new(Settings(*r.Spec))
		}
		return r
	}
	r.Spec, r.Admin, r.fields = m.spec, m.spec, m.fields
	if in.Profile != nil {
		r.Admin = m.spec.DeepCopy()
		own := Settings(*in.Profile)
		m.add(Layer{namespacedKind, in.Name}, &own)
	}
	if r.Problem = r.unsubstituted(); r.Problem == nil && !reflect.DeepEqual(r.Spec, in.Valid) {
		r.Problem = r.validate()
	}
	return r
}

// settingsFor leaves out the other scalers' sections, so that a key which only they need does not have to exist.
func settingsFor(scaler v1alpha1.Scaler, spec v1alpha1.ScalerProfileSpec) v1alpha1.ScalerProfileSpec {
	spec = Settings(spec)
	if scaler != v1alpha1.ScalerClusterAutoscaler {
		spec.ClusterAutoscaler = v1alpha1.ClusterAutoscalerProfile{}
	}
	if scaler != v1alpha1.ScalerEscalator {
		spec.Escalator = v1alpha1.EscalatorProfile{}
	}
	if scaler != v1alpha1.ScalerSpot {
		spec.Spot = v1alpha1.SpotProfile{}
	}
	return spec
}

// Source names the layers that set a field, such as scheduling.tolerations, or something in it.
func (r Resolved) Source(path string) string {
	if r.fields == nil {
		return Layer{namespacedKind, r.in.Name}.String()
	}
	names := map[string]bool{}
	for at, set := range r.fields {
		if !set.section && (within(at, path) || within(path, at)) {
			names[set.layer.String()] = true
		}
	}
	if len(names) == 0 && path != "" {
		return r.Source(path[:max(strings.LastIndexAny(path, ".["), 0)])
	}
	return strings.Join(slices.Sorted(maps.Keys(names)), " with ")
}

// SecretSource names the layer that gives the scaler's secretRef.
func (r Resolved) SecretSource() string {
	section := string(r.in.Scaler)
	if r.in.Scaler == v1alpha1.ScalerClusterAutoscaler {
		section = "clusterAutoscaler"
	}
	return r.Source(section + ".credentials.secretRef")
}

func within(path, parent string) bool {
	rest, found := strings.CutPrefix(path, parent)
	return found && (parent == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}
