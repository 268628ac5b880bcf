package release

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Preview is what a pass would do to a release.
type Preview struct {
	// Before is nil if nothing is installed, and After if nothing would be.
	Before, After *Installation
	// ConfigMaps are kept outside Helm, in Namespace of the workload cluster.
	Namespace  string
	ConfigMaps map[string]map[string]string
	// Keys names those that are copied to Secret, beside the release.
	Secret string
	Keys   []string
}

// Installation is a release in one place.
type Installation struct {
	Placement       v1alpha1.Placement
	Namespace, Name string
	Values          helm.Values
}

func (s site) with(values helm.Values) *Installation {
	return &Installation{Placement: s.placement, Namespace: s.namespace, Name: s.name, Values: values}
}

// Preview decides as Reconcile does, writes nothing, and answers the requests as if the release had converged. It
// returns nil while the workload cluster has yet to answer. A scaler that has no heartbeat is attended, so it must be one
// that only rehearses.
func (c *Controller) Preview(ctx context.Context, key Key) (*Preview, error) {
	p := c.begin(key)
	defer c.intake.leave(key, c.admitted)
	if decided, err := p.prepare(ctx); !decided {
		return nil, err
	}
	preview := &Preview{Namespace: p.workloadNamespace()}
	if sites := p.state.found.sites; len(sites) > 0 {
		release, err := p.helm(sites[0])
		if err != nil {
			return nil, err
		}
		last, err := release.Last()
		if err != nil {
			return nil, err
		}
		preview.Before = sites[0].with(ptr.Deref(last, helm.Revision{}).Values)
	}

	var health scalers.Health
	if p.blocked != nil {
		preview.After = preview.Before
	} else if len(p.pools) > 0 {
		rendering, spec, err := p.render()
		if err != nil {
			return nil, err
		}
		preview.After, preview.ConfigMaps = p.setup.site.with(spec.Values), rendering.ConfigMaps
		preview.Secret, preview.Keys = p.setup.site.keysSecret(), slices.Sorted(maps.Keys(p.setup.keys))
		if err := p.findClashes(ctx, preview); err != nil {
			return nil, err
		}
		if p.traits.Heartbeat == nil {
			if health, err = p.attend(ctx); err != nil {
				return nil, err
			}
		}
	}
	p.publishStanding()
	for binding, post := range p.taken.posts {
		answer := Answer{Health: health.Pools[binding]}
		answer.Problem = cmp.Or(p.refused[binding], p.unreachable, health.Problem, answer.Health.Problem)
		if intent := post.request.Intent; intent == Join || intent == Keep {
			answer.Problem = cmp.Or(answer.Problem, p.blocked)
		}
		if at := slices.IndexFunc(p.pools, func(pool scalers.Pool) bool { return pool.Binding == binding }); at >= 0 {
			answer.Problem = cmp.Or(answer.Problem, p.clash(p.pools[at]))
		}
		c.Board.answer(key, binding, post, answer)
	}
	return preview, nil
}

// findClashes takes the ConfigMaps that someone else owns out of a preview.
func (p *pass) findClashes(ctx context.Context, preview *Preview) error {
	p.state.clashes = map[string]*problem.Problem{}
	for name := range preview.ConfigMaps {
		if p.connection == nil {
			break
		}
		var live corev1.ConfigMap
		if err := p.connection.Get(ctx, client.ObjectKey{Namespace: preview.Namespace, Name: name}, &live); client.IgnoreNotFound(err) != nil {
			return err
		}
		if taken := p.someoneElses("ConfigMap", &live); taken != nil {
			p.state.clashes[name] = taken
			delete(preview.ConfigMaps, name)
		}
	}
	return nil
}
