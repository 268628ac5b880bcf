package release

import (
	"cmp"
	"context"
	"time"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// report answers each request that can be answered. While a Helm action is only put off, the old answers stand.
func (p *pass) report(ctx context.Context, converged bool) error {
	var health scalers.Health
	if converged && len(p.pools) > 0 && p.connection != nil {
		var err error
		if health, err = p.health(ctx); err != nil {
			return err
		}
	}
	for binding, post := range p.taken.posts {
		var report *Answer
		var err error
		if intent := post.request.Intent; intent == Propose || intent == Leave {
			report, err = p.reportOut(ctx, binding, post, converged)
		} else {
			report = p.reportIn(binding, health, converged)
		}
		if err != nil {
			return err
		}
		if report != nil {
			p.Board.answer(p.key, binding, post, *report)
		}
	}
	return nil
}

// reportOut says whether the scaler has forgotten a pool, and for Propose whether it would take it.
func (p *pass) reportOut(ctx context.Context, binding string, post *post, converged bool) (*Answer, error) {
	if post.left {
		return nil, nil // There is nobody to tell.
	}
	if p.unreachable != nil {
		return &Answer{Problem: p.unreachable}, nil
	}
	// A pool that was confirmed out stays so through the rollouts of other pools' changes.
	confirmed := p.state.confirmedOut[binding] == post
	// No scaler of ours can have learned of an unmarked pool since a recent look that found none knowing it.
	unknown := post.request.Intent == Propose && !post.request.Marked && time.Since(p.state.found.at) < p.SyncPeriod &&
		p.state.holders.own[post.request.Pool.Name]+p.state.holders.others[post.request.Pool.Name] == "" && p.state.record == nil
	if !confirmed && !unknown {
		if err := p.refreshHolders(ctx); err != nil {
			return nil, err
		}
	}
	request := post.request
	holder := p.state.holders.others[request.Pool.Name]
	if !request.Marked {
		holder = cmp.Or(holder, p.state.holders.own[request.Pool.Name])
		if _, recorded := p.state.record.pool(binding); recorded {
			holder = cmp.Or(holder, "the release")
		}
	}
	if !confirmed && request.Intent == Leave {
		holder = cmp.Or(holder, p.state.holders.rolling)
	}
	if holder == "" {
		p.state.confirmedOut[binding] = post
		return &Answer{Problem: p.refused[binding]}, nil
	}

	delete(p.state.confirmedOut, binding)
	p.pollAgain()
	known := request.Intent == Propose && p.refused[binding] == nil && p.state.holders.own[request.Pool.Name] != "" && p.state.holders.others[request.Pool.Name] == ""
	switch {
	case p.blocked != nil:
		return &Answer{Known: known, Problem: p.blocked}, nil
	case !converged && !known:
		return nil, nil // The Helm action is about to run.
	}
	return &Answer{Known: known, Problem: problem.New(v1alpha1.ReasonScalerStopping,
		"waiting for %s to give way to a scaler that does not know the pool; if this lasts, look at the scaler's pods", holder)}, nil
}

// reportIn says whether the scaler is serving a pool.
func (p *pass) reportIn(binding string, health scalers.Health, converged bool) *Answer {
	report := &Answer{Problem: cmp.Or(p.refused[binding], p.blocked)}
	if !converged && report.Problem == nil {
		return nil
	}
	pool, deployed := p.state.record.pool(binding)
	if !deployed {
		if report.Problem == nil {
			report.Problem = problem.New(v1alpha1.ReasonPending, "the pool has not been given to the scaler yet")
		}
		return report
	}

	at := p.setup.site
	report.Scaler = &v1alpha1.ScalerStatus{Release: at.name, Namespace: at.namespace, Placement: at.placement, Image: p.image}
	bounds := scalers.Bounds{Min: pool.Min, Max: pool.Max}
	serving := p.state.holders.serving(&pool)
	if serving != nil {
		report.Scaler.Image, bounds = serving.image, serving.bounds[pool.Group.Name]
	}
	if p.traits.BoundsIn != nil && pool.Group.Cloud != scalers.ClusterAPI && bounds != (scalers.Bounds{}) {
		report.Bounds = &bounds
	}
	var seen bool
	report.Health, seen = health.Pools[binding]
	report.Problem = cmp.Or(report.Problem, p.stillExceeded(&pool), health.Problem, report.Health.Problem, p.clash(pool))
	if report.Problem == nil && !seen {
		report.Problem = problem.New(v1alpha1.ReasonPoolNotSeen,
			"%s is running but does not list %s; if this lasts, check that its credentials can see that group", p.key.Scaler, pool.Group.Name)
	}
	return report
}
