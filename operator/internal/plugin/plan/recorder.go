package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// recorder sums up the changes to each thing, by its first state and its last.
type recorder struct {
	overlay *overlay
	changes map[changeKey]*recorded
	// release is the one that is being reconciled, if any.
	release membership.Key
}

type changeKey struct{ kind, name, subject string }

type recorded struct {
	Change
	subject string
	// rank and release order a plan: the management cluster's objects, then the bindings' other writes, then releases.
	rank    int
	release string
}

func (r *recorder) record(made change.Change) {
	if made.Object != nil {
		r.overlay.put(made.Object)
	}
	if made.Status {
		return
	}
	key := changeKey{made.Kind, made.Name, made.Subject}
	if r.changes[key] == nil {
		first := Change{Kind: made.Kind, Name: made.Name, Before: made.Before}
		r.changes[key] = &recorded{Change: first, subject: made.Subject, rank: r.rank(made)}
		// One with a subject is a single binding's.
		if made.Subject == "" && r.release != (membership.Key{}) {
			r.changes[key].release, r.changes[key].SecondAutoscaler = r.release.String(), r.release.Second
		}
	}
	r.changes[key].After = made.After
}

func (r *recorder) rank(made change.Change) int {
	first := []string{string(v1alpha1.PoolKindMachinePool), string(v1alpha1.PoolKindMachineDeployment), "ScalerBinding"}
	switch at := slices.Index(first, made.Kind); {
	case at >= 0:
		return at
	case made.Object != nil:
		return len(first)
	}
	return len(first) + 1
}

// sorted leaves out whatever would end as it began.
func (r *recorder) sorted() (changes []recorded) {
	for _, one := range slices.SortedFunc(maps.Values(r.changes), func(a, b *recorded) int {
		return cmp.Or(cmp.Compare(a.release, b.release), cmp.Compare(a.rank, b.rank), cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.subject, b.subject))
	}) {
		if digest.Of(one.Before) != digest.Of(one.After) {
			changes = append(changes, *one)
		}
	}
	return changes
}
