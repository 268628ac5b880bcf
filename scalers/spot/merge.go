package spot

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/scalers"
)

// merge lays what a binding wants over a group's settings, and also returns just the parts that change. Labels, taints
// and limits that the binding has never set stay as they are.
func merge(have settings, wanted *scalers.DesiredGroup, known link) (merged, changes settings) {
	merged = settings{Labels: []label{}, Taints: []taint{}, Limits: limits{
		Min: cmp.Or(wanted.Min, have.Limits.Min), Max: cmp.Or(wanted.Max, have.Limits.Max),
	}}
	for _, key := range slices.Sorted(maps.Keys(wanted.Labels)) {
		merged.Labels = append(merged.Labels, label{Key: key, Value: wanted.Labels[key]})
	}
	for _, one := range have.Labels {
		if _, replaced := wanted.Labels[one.Key]; !replaced && !slices.Contains(known.Labels, one.Key) {
			merged.Labels = append(merged.Labels, one)
		}
	}
	oursNow := slices.Clone(known.Taints)
	for _, one := range wanted.Taints {
		merged.Taints = append(merged.Taints,
			taint{Key: string(one.Key), Value: string(one.Value), Effect: string(one.Effect)})
		oursNow = append(oursNow, string(one.Key))
	}
	for _, one := range have.Taints {
		if !slices.Contains(oursNow, one.Key) {
			merged.Taints = append(merged.Taints, one)
		}
	}

	if !sameItems(merged.Labels, have.Labels) {
		changes.Labels = merged.Labels
	}
	if !sameItems(merged.Taints, have.Taints) {
		changes.Taints = merged.Taints
	}
	if !ptr.Equal(merged.Limits.Min, have.Limits.Min) || !ptr.Equal(merged.Limits.Max, have.Limits.Max) {
		changes.Limits = merged.Limits
	}
	return merged, changes
}

func sameItems[T comparable](a, b []T) bool { return sets.New(a...).Equal(sets.New(b...)) }
