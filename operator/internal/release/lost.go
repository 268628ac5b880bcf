package release

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// holdIfRecordLost leaves a scaler whose record is lost as it is, while any new revision would drop a pool whose
// binding cannot describe it just now. A pool that has to leave comes first, since its nodes are at stake.
func holdIfRecordLost(f *Facts, d *Decision) Action {
	if d.record != nil || d.found.deployment == (version{}) {
		return nil
	}
	if f.bindings == nil {
		return ListBindings{}
	}
	known := sets.KeySet(d.pods.own)
	missing := slices.DeleteFunc(sets.List(known), (&Record{Pools: d.pools}).has)
	if !staying(f, d).IsSuperset(known) || len(missing) == 0 {
		return nil
	}

	at := d.found.Locations[0]
	deployment, next := readDeployment(f, at)
	if next != nil {
		return next
	}
	reason, state := v1alpha1.ReasonReleaseFailed, "runs on unchanged"
	if deployment != nil && deployment.Status.AvailableReplicas == 0 {
		reason, state = v1alpha1.ReasonScalerStale, "has no working pod, and cannot be repaired"
	}
	d.blocked = problem.New(reason,
		"Helm's record of release %s is lost, so the scaler %s until it can be given %s again; see to that binding's own "+
			"trouble, or unsuspend it",
		at, state, problem.Some(missing, 3))
	d.refused = maps.Clone(d.refused)
	for binding, request := range d.requests {
		// A pool that was marked now would have nobody to size it.
		if unmarked(request) {
			d.refused[binding] = cmp.Or(d.refused[binding], d.blocked)
		}
	}
	return nil
}

// staying returns the pools that a binding wants in the scaler, or had there when its CRD was deleted, and none wants
// out. One that has submitted nothing yet goes by its status.
func staying(f *Facts, d *Decision) sets.Set[string] {
	in, out := sets.New[string](), sets.New[string]()
	for i := range f.bindings.Items {
		binding, status := &f.bindings.Items[i], &f.bindings.Items[i].Status
		if d.requests[binding.Name] == nil && binding.Spec.Scaler == f.Key.Scaler && status.Scaler != nil &&
			status.Pool != nil {
			in.Insert(pool.ID(v1alpha1.PoolReference{Kind: binding.Spec.PoolRef.Kind, Name: status.Pool.Name}))
		}
	}
	for name := range d.pods.own {
		if wentWithCRD(f, name) {
			in.Insert(name)
		}
	}
	for _, request := range d.requests {
		switch asked := poolOf(request); {
		case wantsIn(request):
			in.Insert(asked.Name)
		case is[membership.Check](request) && asked.Group.Cloud == scalers.ClusterAPI && wentWithCRD(f, asked.Name):
			// That binding is about to go too, and in this mode a pool is safe with no mark.
		default:
			out.Insert(asked.Name)
		}
	}
	return in.Difference(out)
}
