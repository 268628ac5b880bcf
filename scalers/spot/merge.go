package spot

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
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
	merged.StartupTaints = mergeTaints(have.StartupTaints, wanted.StartupTaints, known.StartupTaints)
	// A taint that is also listed as lasting would keep Ocean from starting a node for any pod that does not tolerate it.
	lasting := slices.DeleteFunc(mergeTaints(have.Taints, wanted.Taints, known.Taints), func(one taint) bool {
		ours := slices.Contains(keysOf(slices.Concat(wanted.Taints, wanted.StartupTaints)), one.Key)
		return ours && slices.ContainsFunc(merged.StartupTaints, func(other taint) bool { return other.Key == one.Key })
	})
	merged.Taints = append(merged.Taints, lasting...)

	if !sameItems(merged.Labels, have.Labels) {
		changes.Labels = merged.Labels
	}
	if !sameItems(merged.Taints, have.Taints) {
		changes.Taints = merged.Taints
	}
	if !sameItems(merged.StartupTaints, have.StartupTaints) {
		changes.StartupTaints = append([]taint{}, merged.StartupTaints...)
	}
	if !ptr.Equal(merged.Limits.Min, have.Limits.Min) || !ptr.Equal(merged.Limits.Max, have.Limits.Max) {
		changes.Limits = merged.Limits
	}
	return merged, changes
}

// mergeTaints replaces those whose keys are wanted, or were set before.
func mergeTaints(have []taint, wanted []v1alpha1.Taint, setBefore []string) (merged []taint) {
	for _, one := range wanted {
		merged = append(merged, taint{Key: string(one.Key), Value: string(one.Value), Effect: string(one.Effect)})
	}
	ours := slices.Concat(setBefore, keysOf(wanted))
	for _, one := range have {
		if !slices.Contains(ours, one.Key) {
			merged = append(merged, one)
		}
	}
	return merged
}

func keysOf(taints []v1alpha1.Taint) (keys []string) {
	for _, one := range taints {
		keys = append(keys, string(one.Key))
	}
	return keys
}

func sameItems[T comparable](a, b []T) bool { return sets.New(a...).Equal(sets.New(b...)) }
