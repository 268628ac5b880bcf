package binding

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// Whatever runs an external scaler often annotates its pools too, through a topology or a chart, and would put its own
// values back. Those annotations are left to it.

// keepsBounds reports whether the pool's min-size and max-size are the binding's to write.
func keepsBounds(f *Facts) bool {
	return !f.External || (!unlimited(f) || hasBounds(f)) && f.Pool.BoundsOwner() == ""
}

func hasBounds(f *Facts) bool { return f.spec.MinReplicas != nil || f.spec.MaxReplicas != nil }

func setsBounds(window v1alpha1.Schedule) bool {
	return window.MinReplicas != nil || window.MaxReplicas != nil
}

// reportExternalBounds shows those that the scaler reads, and warns of the binding's if they go nowhere.
func reportExternalBounds(f *Facts, d *Decision) Action {
	if bounds(f) == nil && unlimited(f) {
		d.status.MinReplicas, d.status.MaxReplicas = nil, nil
	}
	if f.Mode == v1alpha1.ModeCloud {
		if slices.ContainsFunc(f.spec.Schedules, setsBounds) && !f.migrating() {
			d.notice(v1alpha1.ConditionReplicasSynced, problem.New(v1alpha1.ReasonOptionIgnored,
				"in mode Cloud an external scaler goes by bounds of its own; remove spec.schedules"))
		}
		return nil
	}
	annotated, known := f.Pool.AnnotatedBounds()
	if known && bounds(f) == nil {
		d.reportBounds((*infra.Limits)(&annotated))
	}
	differ := !known || infra.Limits(annotated) != *narrow(infra.NoLimits, f.spec)
	if owner := f.Pool.BoundsOwner(); owner != "" && differ && hasBounds(f) {
		d.notice(v1alpha1.ConditionReplicasSynced, problem.New(v1alpha1.ReasonOptionIgnored,
			"field manager %q owns the min-size and max-size annotations of %s, so the binding's bounds are not written; "+
				"remove them from one of the two", owner, f.Pool))
	}
	return nil
}

// leftAnnotations returns the owner of each capacity annotation that is not ours to write.
func leftAnnotations(f *Facts) map[string]string {
	if !f.External {
		return nil
	}
	owners := map[string]string{}
	for key, authored := range f.entry.authored {
		if owner := f.Pool.AnnotationOwner(key); owner != "" && f.Pool.GetAnnotations()[key] == authored {
			owners[key] = owner
		}
	}
	return owners
}

// reportAnnotations names those in which the scaler sees something else than status.capacity has.
func reportAnnotations(f *Facts, d *Decision) Action {
	var differing []string
	owners := leftAnnotations(f)
	for _, key := range slices.Sorted(maps.Keys(owners)) {
		if wanted, set := f.entry.Annotations[key]; set && wanted != f.Pool.GetAnnotations()[key] {
			differing = append(differing, fmt.Sprintf("%s (field manager %q)", key, owners[key]))
		}
	}
	if len(differing) == 0 {
		return clusterAPI{}.reportPublished(f, d)
	}
	d.succeed(v1alpha1.ConditionCapacityPublished, v1alpha1.ReasonPartlyPublished,
		"these annotations of %s are left to their owners and have other values, which the scaler goes by: %s; "+
			"remove them at their source to publish those in status.capacity", f.Pool, strings.Join(differing, ", "))
	return nil
}
