package release

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// stranded says why a scaler whose record is lost must run on as it is: any new revision would drop a pool whose
// binding cannot describe it just now. A pool that has to leave comes first, since its nodes are at stake.
func (p *pass) stranded(ctx context.Context) (*problem.Problem, error) {
	if p.state.record != nil || p.state.found.deployment == (version{}) {
		return nil, nil
	}
	staying, err := p.staying(ctx)
	known := sets.KeySet(p.state.holders.own)
	if err != nil || !staying.IsSuperset(known) {
		return nil, err
	}
	missing := slices.DeleteFunc(sets.List(known), func(name string) bool {
		return slices.ContainsFunc(p.pools, func(member scalers.Pool) bool { return member.Name == name })
	})
	if len(missing) == 0 {
		return nil, nil
	}
	return problem.New(v1alpha1.ReasonReleaseFailed,
		"Helm's record of release %s is lost, so the scaler runs on unchanged until it can be given %s again; see to that binding's own trouble, or unsuspend it",
		p.state.found.sites[0], problem.Some(missing, 3)), nil
}

// staying returns the pools that a binding wants in the scaler and none wants out. One that has not posted yet goes by
// its status.
func (p *pass) staying(ctx context.Context) (sets.Set[string], error) {
	var bindings v1alpha1.ScalerBindingList
	if err := p.Client.List(ctx, &bindings, client.InNamespace(p.key.Cluster.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing ScalerBindings: %w", err)
	}
	in, out := sets.New[string](), sets.New[string]()
	for i := range bindings.Items {
		binding, status := &bindings.Items[i], &bindings.Items[i].Status
		if _, posted := p.requests[binding.Name]; !posted && binding.Spec.Scaler == p.key.Scaler && status.Scaler != nil && status.Pool != nil {
			in.Insert(pool.ID(v1alpha1.PoolReference{Kind: binding.Spec.PoolRef.Kind, Name: status.Pool.Name}))
		}
	}
	for _, request := range p.requests {
		if request.wantsIn() {
			in.Insert(request.Pool.Name)
		} else {
			out.Insert(request.Pool.Name)
		}
	}
	return in.Difference(out), nil
}
