package release

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// requests are a release's, by binding. They include a Keep for each deployed pool whose binding has not posted.
type requests map[string]Request

// oldestFirst returns the bindings that want the scaler, in the order in which they get their way.
func (r requests) oldestFirst() []string {
	var names []string
	for name, request := range r {
		if request.Intent != Leave {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(r[a].Created.Compare(r[b].Created), cmp.Compare(a, b)) })
	return names
}

// chooseProfile keeps the deployed profile while any binding agrees with it. Otherwise the oldest binding decides,
// passing over those whose profile is missing so that a typo in one holds up no other.
func chooseProfile(all requests, deployed *record, exists func(profile string) bool) string {
	names := all.oldestFirst()
	if deployed != nil && slices.ContainsFunc(names, func(name string) bool {
		return all[name].Profile == deployed.ProfileName || all[name].Passive
	}) {
		return deployed.ProfileName
	}
	for _, name := range names {
		if request := all[name]; !request.Passive && (!request.ProfileRequired || exists(request.Profile)) {
			return request.Profile
		}
	}
	if deployed != nil {
		return deployed.ProfileName
	}
	return v1alpha1.DefaultProfileName
}

// objections says, for each binding that cannot have its way, why not.
func objections(all requests, profile string, exists func(profile string) bool) map[string]*problem.Problem {
	found := map[string]*problem.Problem{}
	for _, name := range all.oldestFirst() {
		switch request := all[name]; {
		case request.Passive:
		case request.ProfileRequired && !exists(request.Profile):
			found[name] = problem.New(v1alpha1.ReasonProfileNotFound,
				"ScalerProfile %s does not exist; create it, or correct spec.profileRef", request.Profile)
		case request.Profile != profile:
			found[name] = problem.New(v1alpha1.ReasonProfileConflict,
				"this binding asks for ScalerProfile %s, but the cluster has one scaler for all its pools and that uses %s; give all its bindings the same profileRef",
				request.Profile, profile)
		}
	}
	return found
}

// wantsIn reports whether the pool is to stay in a scaler that knows it.
func (r Request) wantsIn() bool { return r.Intent == Join || r.Intent == Keep || r.Marked }

// keeps reports whether a binding's deployed entry stays. Its name may have been used again for another pool, and the
// entry may have been edited.
func (r Request) keeps(deployed scalers.Pool) bool {
	return r.wantsIn() && deployed.Name == r.Pool.Name && (r.Pool.Group.Cloud == "" || r.Pool.Group.Cloud == deployed.Group.Cloud)
}

// members returns the pools that belong in the release. One whose binding is refused keeps its deployed place, but
// for a lower maximum. A pool that would conflict with one that is in already, or with an older binding's, is added to the refused.
func members(all requests, deployed *record, refused map[string]*problem.Problem, conflict func(pool, other *scalers.Pool) *problem.Problem) []scalers.Pool {
	in := map[string]scalers.Pool{}
	for name, request := range all {
		if pool, found := deployed.pool(name); found && request.keeps(pool) {
			pool.Max = min(pool.Max, ptr.Deref(request.Max, pool.Max))
			pool.Min = min(pool.Min, pool.Max)
			in[name] = pool
		}
	}
	for _, name := range all.oldestFirst() {
		request := all[name]
		if request.Intent == Keep {
			continue
		}
		for _, otherName := range slices.Sorted(maps.Keys(in)) {
			if other := in[otherName]; otherName != name && refused[name] == nil {
				refused[name] = conflict(&request.Pool, &other)
			}
		}
		if request.Intent == Join && refused[name] == nil {
			in[name] = request.Pool
		}
	}
	return slices.SortedFunc(maps.Values(in), func(a, b scalers.Pool) int { return cmp.Compare(a.Binding, b.Binding) })
}
