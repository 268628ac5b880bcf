package bindingset

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// matching returns the sets that select the pool, the oldest first. One that is being deleted selects none.
func matching(f *Facts) (found []*v1alpha1.ScalerBindingSet) {
	for i := range f.Sets {
		if set := &f.Sets[i]; set.DeletionTimestamp.IsZero() && set.Spec.PoolSelector.Matches(f.Pool.GetLabels()) &&
			set.Spec.ClusterSelector.Matches(f.Cluster.Labels) && set.Spec.NamespaceSelector.Matches(f.NamespaceLabels) {
			found = append(found, set)
		}
	}
	slices.SortFunc(found, func(a, b *v1alpha1.ScalerBindingSet) int {
		return cmp.Or(created(a).Compare(created(b)), cmp.Compare(a.Name, b.Name))
	})
	return found
}

// created is when a set was first created, in any management cluster. A copy under another name is a new set.
func created(set *v1alpha1.ScalerBindingSet) time.Time {
	name, text, _ := strings.Cut(set.Annotations[v1alpha1.CreatedAnnotation], " ")
	if first, err := time.Parse(time.RFC3339, text); err == nil && name == set.Name {
		return first
	}
	return set.CreationTimestamp.Time
}
