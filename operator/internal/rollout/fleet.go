package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Fleet is all that a decision goes by. Every manager sees the whole of it, so shards agree on status.
type Fleet struct {
	Profiles []*v1alpha1.ClusterScalerProfile
	Clusters []Cluster
	Now      time.Time
}

// Cluster is one that some profile matches.
type Cluster struct {
	*clusterv1.Cluster
	Layers Layers
	// Bindings are those whose scaler the operator installs, in name order.
	Bindings []*v1alpha1.ScalerBinding
	// Served is set if this manager serves it.
	Served bool
}

// Decision has the profiles that need a write.
type Decision struct {
	Updates []Update
	// RequeueAfter is zero unless something changes with time alone.
	RequeueAfter time.Duration
}

// Update is what to write to one profile, in the order of its fields.
type Update struct {
	Profile *v1alpha1.ClusterScalerProfile
	// RolledOut, if set, is the new value of v1alpha1.RolledOutAnnotation.
	RolledOut string
	// Status is nil if it stays as it is.
	Status *v1alpha1.ClusterScalerProfileStatus
	Events []Event
}

// Event is one to record once status has been written.
type Event struct{ Type, Reason, Message string }

// reached reports whether a time has come, and otherwise asks for another look then.
func (d *Decision) reached(f *Fleet, when time.Time) bool {
	left := when.Sub(f.Now)
	if left > 0 {
		d.RequeueAfter = min(cmp.Or(d.RequeueAfter, left), left)
	}
	return left <= 0
}

// reach is what one profile matches.
type reach struct {
	clusters []*Cluster
	// members are those of its clusters that any rollout governs, and governed those that its own does.
	members, governed []*member
	settings          string
	progress          *progress
}

// Decide gives out turns, and works out each profile's status. It does not change the Fleet.
func Decide(f *Fleet) (d Decision) {
	reaches := survey(f)
	for _, profile := range f.Profiles {
		if r := reaches[profile.Name]; profile.Spec.Rollout != nil {
			r.progress = advance(f, &d, profile, r.governed)
		}
	}
	for _, profile := range f.Profiles {
		r := reaches[profile.Name]
		update, rolledOut := Update{Profile: profile}, r.rolledOut(profile)
		if rolledOut != profile.Annotations[v1alpha1.RolledOutAnnotation] {
			update.RolledOut = rolledOut
		}
		status := statusOf(f, profile, reaches, rolledOut)
		if !equality.Semantic.DeepEqual(status, &profile.Status) {
			update.Status, update.Events = status, eventsFor(&profile.Status, status)
		}
		if update.RolledOut != "" || update.Status != nil {
			d.Updates = append(d.Updates, update)
		}
	}
	return d
}

func survey(f *Fleet) map[string]*reach {
	reaches := map[string]*reach{}
	for _, profile := range f.Profiles {
		reaches[profile.Name] = &reach{settings: settingsOf(profile)}
	}
	all := make([]*member, len(f.Clusters))
	for i := range f.Clusters {
		all[i] = &member{Cluster: &f.Clusters[i], name: nameOf(f.Clusters[i].Cluster)}
	}
	slices.SortFunc(all, func(a, b *member) int { return cmp.Compare(a.name, b.name) })
	// A fleet has few combinations of layers.
	revisions := map[string]string{}
	for _, m := range all {
		governing := Governing(m.Layers)
		governed, key := governing != nil && len(m.Bindings) > 0, ""
		for _, layer := range m.Layers {
			r := reaches[layer.Name]
			if r.clusters = append(r.clusters, m.Cluster); governed {
				r.members, key = append(r.members, m), key+"/"+layer.Name
			}
		}
		if !governed {
			continue
		}
		if revisions[key] == "" {
			revisions[key] = revisionOf(m.Layers)
		}
		m.layers = revisions[key]
		m.stage, _ = governing.Spec.Rollout.StageOf(m.Labels)
		reaches[governing.Name].governed = append(reaches[governing.Name].governed, m)
	}
	return reaches
}

// rolledOut returns the settings that a profile is to keep for new installs, or nothing while that is not known.
func (r *reach) rolledOut(profile *v1alpha1.ClusterScalerProfile) string {
	stored := storedOn(profile)
	some := func(matches func(*member) bool) bool { return slices.ContainsFunc(r.members, matches) }
	switch {
	case stored == r.settings:
	case len(r.members) == 0:
		// A profile that was never edited here has its annotation from elsewhere, and its clusters may be on their way.
		if stored == "" || profile.Generation > 1 {
			return r.settings
		}
	case !some((*member).behind):
		if some(func(m *member) bool { return m.State == v1alpha1.RolloutUpdated }) && (stored == "" || r.proven()) {
			return r.settings
		}
	case stored == "" && some(func(m *member) bool { return m.behind() && m.State != unreported }):
		return "{}" // The layer is new, and its clusters ran without it.
	}
	return stored
}

// proven reports whether, for each scaler, more bindings are up to date than are about to have it installed again. In
// a fleet that was frozen in the middle of a rollout, the few that are up to date are those that the edit left alone.
func (r *reach) proven() bool {
	lead := map[v1alpha1.Scaler]int{}
	for _, m := range r.members {
		for i, binding := range m.Bindings {
			if m.reports[i].State == v1alpha1.RolloutUpdated {
				lead[binding.Spec.Scaler]++
			} else if uninstalled(binding) {
				lead[binding.Spec.Scaler]--
			}
		}
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(lead)), func(by int) bool { return by <= 0 })
}
