package plugin

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// details prints where a binding's pool and scaler are, and its shape with the source of each value.
func (p *page) details(binding *v1alpha1.ScalerBinding) {
	status := &binding.Status
	p.table(func(row func(...any)) {
		for _, fact := range [][2]string{
			{"Pool", path.Join(string(binding.Spec.PoolRef.Kind), ptr.Deref(status.Pool, v1alpha1.PoolStatus{}).Name)},
			{"Mode", string(status.Mode)},
			{"Group", status.Group},
			{"Linked group", ptr.Deref(status.LinkedGroup, v1alpha1.LinkedGroup{}).ID},
			{"Image", ptr.Deref(status.Scaler, v1alpha1.ScalerStatus{}).Image},
			{"Headroom", headroomOf(status.Headroom)},
			{"Set", setOf(binding)},
			{"Layers", strings.Join(status.Profiles, ", ")},
			{"Rollout", rolloutOf(status.Rollout)},
		} {
			if fact[1] != "" {
				row(fact[0]+":", fact[1])
			}
		}
	})
	capacity := status.Capacity
	if capacity == nil {
		return
	}
	p.table(func(row func(...any)) {
		row("A NEW NODE HAS", "VALUE", "SOURCE")
		for _, name := range slices.Sorted(maps.Keys(capacity.Resources)) {
			row("resource "+name, new(capacity.Resources[name]), capacity.Sources.Resources[name])
		}
		for _, key := range slices.Sorted(maps.Keys(capacity.Labels)) {
			row("label "+key, capacity.Labels[key], capacity.Sources.Labels[key])
		}
		for _, taint := range capacity.Taints {
			row("taint "+taint.Key, fmt.Sprintf("%s:%s", taint.Value, taint.Effect), capacity.Sources.Taints[string(taint.Key)])
		}
	})
	for _, note := range capacity.Notes {
		p.printf("Note: %s\n", note)
	}
	if published := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionCapacityPublished); published != nil &&
		published.Reason == v1alpha1.ReasonPartlyPublished {
		p.printf("Note: %s\n", published.Message)
	}
}

func headroomOf(status *v1alpha1.HeadroomStatus) string {
	if status == nil {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%d of %d nodes ready: %s", status.Ready, status.Wanted, status.Message), ": ")
}

func (p *page) table(fill func(row func(cells ...any))) {
	var aligned strings.Builder
	writer := tabwriter.NewWriter(&aligned, 0, 0, 3, ' ', 0)
	fill(func(cells ...any) {
		_, _ = fmt.Fprintf(writer, strings.Repeat("%v\t", len(cells)-1)+"%v\n", cells...)
	})
	_ = writer.Flush() // A strings.Builder cannot fail.
	p.printf("\n%s", aligned.String())
}
