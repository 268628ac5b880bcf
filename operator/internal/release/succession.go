package release

import (
	"cmp"
	"slices"

	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// A binding that someone wrote takes a pool over from one that a set made. One revision then renames the pool's entry,
// so the scaler is never without it.

// replacedBy names the binding that a request has taken the pool from.
func replacedBy(request membership.Request) string {
	switch request := request.(type) {
	case membership.Join:
		return request.Replaces
	case membership.Keep:
		return request.Replaces
	case membership.Leave:
		return request.Replaces
	}
	return ""
}

// contestedBy names the binding that a Check would take the pool from. That one keeps it meanwhile.
func contestedBy(request membership.Request) string {
	check, _ := request.(membership.Check)
	return check.Replaces
}

// dropReplaced passes over what a binding has asked for a pool that it no longer holds.
func (r requests) dropReplaced() {
	for _, request := range r {
		old := replacedBy(request)
		if name := poolOf(r[old]).Name; name != "" && name == poolOf(request).Name {
			r[old] = membership.Leave{}
		}
	}
}

// entryFor returns a binding's deployed entry, or else the one that it inherits.
func (r *Record) entryFor(binding string, request membership.Request) (scalers.Pool, bool) {
	pool, found := r.pool(binding)
	if old := replacedBy(request); !found && old != "" {
		pool, found = r.pool(old)
		pool.Binding, pool.Former = binding, old
	}
	return pool, found
}

func firstBinding(pool *scalers.Pool) string { return cmp.Or(pool.Former, pool.Binding) }

// asFirstBound undoes the renaming of entries, which is no reason to restart the scaler.
func asFirstBound(pools []scalers.Pool) []scalers.Pool {
	pools = slices.Clone(pools)
	for i := range pools {
		pools[i].Binding, pools[i].Former = firstBinding(&pools[i]), ""
	}
	return pools
}

// withoutContested leaves out the bindings whose successors are only waiting to be let in, so that such a binding's
// profile does not keep its own successor out.
func (r requests) withoutContested(names []string, existing profiles) []string {
	for _, request := range r {
		if check, _ := request.(membership.Check); check.Replaces != "" && !check.Blocked &&
			(!check.Profile.Required || existing[check.Profile.Name] != nil) {
			names = slices.DeleteFunc(names, func(name string) bool { return name == check.Replaces })
		}
	}
	return names
}
