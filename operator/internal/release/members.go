package release

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// keeps reports whether a binding's deployed entry stays. Its name may have been used again for another pool, and the
// entry may have been edited.
func keeps(request membership.Request, deployed scalers.Pool) bool {
	asked := poolOf(request)
	return wantsIn(request) && deployed.Name == asked.Name &&
		(asked.Group.Cloud == "" || asked.Group.Cloud == deployed.Group.Cloud)
}

// members returns the pools that belong in the release. One whose binding is refused keeps its deployed entry, but for
// a lower maximum. A pool that would conflict with one that is in already, or with an older binding's, is added to the
// refused.
func members(
	all requests, deployed *Record, refused map[string]*problem.Problem, scaler scalers.Scaler,
) []scalers.Pool {
	in := map[string]scalers.Pool{}
	for name, request := range all {
		if pool, found := deployed.entryFor(name, request); found && keeps(request, pool) {
			pool.Max = min(pool.Max, ptr.Deref(maxOf(request), pool.Max))
			pool.Min = min(pool.Min, pool.Max)
			in[name] = pool
		}
	}
	for _, name := range all.oldestFirst() {
		if is[membership.Keep](all[name]) {
			continue
		}
		asked := poolOf(all[name])
		for _, otherName := range slices.Sorted(maps.Keys(in)) {
			if other := in[otherName]; otherName != name && otherName != contestedBy(all[name]) && refused[name] == nil {
				refused[name] = scaler.Conflict(&asked, &other)
			}
		}
		if is[membership.Join](all[name]) && refused[name] == nil {
			asked.Former = cmp.Or(in[name].Former, replacedBy(all[name]))
			in[name] = asked
		}
	}
	return slices.SortedFunc(maps.Values(in), func(a, b scalers.Pool) int {
		return cmp.Or(cmp.Compare(firstBinding(&a), firstBinding(&b)), cmp.Compare(a.Binding, b.Binding))
	})
}

// firstPool returns the pool whose cloud the release has: one that is in and stays, or else the oldest that is coming.
func firstPool(all requests, deployed *Record, refused map[string]*problem.Problem) scalers.Pool {
	wanting := all.oldestFirst()
	for _, binding := range wanting {
		if pool, found := deployed.entryFor(binding, all[binding]); found && keeps(all[binding], pool) {
			return pool
		}
	}
	for _, kind := range []func(membership.Request) bool{is[membership.Join], is[membership.Check], is[membership.Keep]} {
		for _, binding := range wanting {
			if asked := poolOf(all[binding]); kind(all[binding]) && refused[binding] == nil && asked.Group.Cloud != "" {
				return asked
			}
		}
	}
	return scalers.Pool{}
}
