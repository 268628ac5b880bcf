package release

import (
	"cmp"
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

// holdIfStranded leaves a scaler whose record is lost as it is, while any new revision would drop a pool whose binding
// cannot describe it just now. A pool that has to leave comes first, since its nodes are at stake.
func (p *pass) holdIfStranded(ctx context.Context) error {
	if p.state.record != nil || p.state.found.deployment == (version{}) {
		return nil
	}
	staying, err := p.staying(ctx)
	known := sets.KeySet(p.state.holders.own)
	missing := slices.DeleteFunc(sets.List(known), func(name string) bool {
		return slices.ContainsFunc(p.pools, func(member scalers.Pool) bool { return member.Name == name })
	})
	if err != nil || !staying.IsSuperset(known) || len(missing) == 0 {
		return err
	}

	at := p.state.found.sites[0]
	deployment, err := p.deployment(ctx, at)
	reason, state := v1alpha1.ReasonReleaseFailed, "runs on unchanged"
	if deployment != nil && deployment.Status.AvailableReplicas == 0 {
		reason, state = v1alpha1.ReasonScalerStale, "has no working pod, and cannot be repaired"
	}
	p.blocked = problem.New(reason,
		"Helm's record of release %s is lost, so the scaler %s until it can be given %s again; see to that binding's own trouble, or unsuspend it",
		at, state, problem.Some(missing, 3))
	for binding, request := range p.requests {
		// A pool that was marked now would have nobody to size it.
		if request.Intent == Propose && !request.Marked {
			p.refused[binding] = cmp.Or(p.refused[binding], p.blocked)
		}
	}
	return err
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
