package release

import (
	"cmp"
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// stopPoll is how often pods are listed while something waits for them to go.
const stopPoll = 500 * time.Millisecond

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
	if post.request.Marked {
		return &Answer{Problem: p.refused[binding]}, nil
	}
	// A pool that was confirmed out stays so through the rollouts of other pools' changes.
	confirmed := p.state.confirmedOut[binding] == post
	if !confirmed && !p.holdersFresh {
		if err := p.findHolders(ctx); err != nil {
			return nil, err
		}
	}
	_, recorded := p.state.record.pool(binding)
	holder := p.state.holders.byBinding[binding]
	if !confirmed && post.request.Intent == Leave {
		holder = cmp.Or(holder, p.state.holders.rolling)
	}
	if holder == "" && !recorded {
		p.state.confirmedOut[binding] = post
		return &Answer{Problem: p.refused[binding]}, nil
	}

	delete(p.state.confirmedOut, binding)
	p.requeue(stopPoll)
	switch {
	case p.blocked != nil:
		return &Answer{Problem: p.blocked}, nil
	case !converged:
		return nil, nil // The Helm action is about to run.
	}
	return &Answer{Problem: problem.New(v1alpha1.ReasonScalerStopping,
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
	var seen bool
	report.Health, seen = health.Pools[binding]
	report.Problem = cmp.Or(report.Problem, health.Problem)
	if report.Problem == nil && !seen {
		report.Problem = problem.New(v1alpha1.ReasonPoolNotSeen,
			"%s is running but does not list %s; if this lasts, check that its credentials can see that group", p.key.Scaler, pool.Group.Name)
	}
	return report
}

// health is the scaler's own word, unless the pod that gave it is not the one that was asked for.
func (p *pass) health(ctx context.Context) (scalers.Health, error) {
	heartbeat, err := p.connection.Watched(string(p.key.Scaler)+"/heartbeat", p.heartbeat(p.workloadNamespace()))
	if err != nil {
		return scalers.Health{}, err
	}
	health := p.scaler.Health(p.release(p.pools), heartbeat, time.Now())
	deployment, err := p.deployment(ctx, p.setup.site)
	if err != nil {
		return health, err
	}
	if deployment == nil || versionOf(deployment) != p.state.found.deployment || !replaced(deployment) || deployment.Status.AvailableReplicas == 0 {
		health.Problem = problem.New(v1alpha1.ReasonScalerStarting,
			"Deployment %s has not rolled out%s; if this lasts, describe its pods", p.setup.site, rolloutFailure(deployment))
	}
	return health, nil
}

func rolloutFailure(deployment *appsv1.Deployment) string {
	if deployment != nil {
		for _, condition := range deployment.Status.Conditions {
			if condition.Type == appsv1.DeploymentProgressing && condition.Status == corev1.ConditionFalse ||
				condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
				return " (" + condition.Reason + ")"
			}
		}
	}
	return ""
}

// deployment returns the watched copy of the scaler's Deployment, or nil.
func (p *pass) deployment(ctx context.Context, at site) (*appsv1.Deployment, error) {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: at.namespace, Name: at.name}}
	if at.placement == v1alpha1.PlacementManagement {
		if err := p.Client.Get(ctx, at.key(), deployment); err != nil {
			return nil, client.IgnoreNotFound(err)
		}
		return deployment, nil
	}
	watched, err := p.connection.Watched(string(p.key.Scaler)+"/deployment", deployment)
	deployment, _ = watched.(*appsv1.Deployment)
	return deployment, err
}

func (p *pass) heartbeat(namespace string) client.Object {
	heartbeat, _ := p.traits.Heartbeat.DeepCopyObject().(client.Object)
	heartbeat.SetNamespace(namespace)
	return heartbeat
}
