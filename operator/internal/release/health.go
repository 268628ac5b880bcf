package release

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const usualStart = 10 * time.Second

// attendance is the last visit to a scaler that has no heartbeat to watch.
type attendance struct {
	release scalers.Release
	at      time.Time
	health  scalers.Health
}

func (p *pass) attend(ctx context.Context) (scalers.Health, error) {
	release := p.release(p.pools)
	release.Keys = p.setup.keys
	if p.traits.Heartbeat != nil {
		heartbeat, err := p.connection.Watched(string(p.key.Scaler)+"/heartbeat", p.heartbeat(p.workloadNamespace()))
		if err != nil {
			return scalers.Health{}, err
		}
		return p.scaler.Attend(ctx, release, heartbeat, time.Now()), nil
	}
	last := &p.state.attended
	if time.Since(last.at) >= p.SyncPeriod || !reflect.DeepEqual(last.release, release) {
		health := p.scaler.Attend(ctx, release, nil, time.Now())
		*last = attendance{release: release, at: time.Now(), health: health}
	}
	p.requeue(time.Until(last.at.Add(p.SyncPeriod)))
	return last.health, nil
}

// health is the scaler's own word, unless the pod that gave it is not the one that was asked for.
func (p *pass) health(ctx context.Context) (health scalers.Health, _ error) {
	deployment, err := p.deployment(ctx, p.setup.site)
	// With no pod there is no heartbeat to watch yet.
	if err == nil && (p.traits.Heartbeat == nil || deployment != nil && deployment.Status.AvailableReplicas > 0) {
		health, err = p.attend(ctx)
	}
	if err != nil {
		return health, err
	}
	current := deployment != nil && versionOf(deployment) == p.state.found.deployment && replaced(deployment)
	if current && deployment.Status.AvailableReplicas > 0 {
		return health, nil
	}
	stale, patience := current && rolledOutBefore(deployment), min(p.SyncPeriod, usualStart)
	// Most pods start at once, and a fleet's are not worth a look until then.
	if p.requeue(patience); stale || time.Since(p.state.companionsAt) >= patience {
		err = p.refreshHolders(ctx)
	}
	if cause := p.rolloutFailure(deployment); stale {
		health.Problem = problem.New(v1alpha1.ReasonScalerStale, "the pod of Deployment %s has stopped working%s; describe it, and read its log", p.setup.site, cause)
	} else {
		health.Problem = problem.New(v1alpha1.ReasonScalerStarting, "Deployment %s has not rolled out%s; if this lasts, describe its pods", p.setup.site, cause)
	}
	return health, err
}

// rolledOutBefore reports whether a pod of this template has ever been available.
func rolledOutBefore(deployment *appsv1.Deployment) bool {
	return slices.ContainsFunc(deployment.Status.Conditions, func(condition appsv1.DeploymentCondition) bool {
		return condition.Type == appsv1.DeploymentProgressing && condition.Reason == "NewReplicaSetAvailable"
	})
}

// rolloutFailure gives the cause in brackets, as a pod or else the Deployment has it.
func (p *pass) rolloutFailure(deployment *appsv1.Deployment) string {
	for _, pod := range p.state.holders.pods {
		if pod.obstacle != "" && !pod.terminating {
			return fmt.Sprintf(" (%s: %.600s%s)", pod.name, pod.obstacle, p.quote(pod.lastWords))
		}
	}
	cause := ""
	for _, condition := range ptr.Deref(deployment, appsv1.Deployment{}).Status.Conditions {
		switch {
		// This is the ReplicaSet's, which the Deployment repeats.
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue:
			return fmt.Sprintf(" (%s: %.600s)", condition.Reason, condition.Message)
		case condition.Type == appsv1.DeploymentProgressing && condition.Status == corev1.ConditionFalse:
			cause = " (" + condition.Reason + ")"
		}
	}
	return cause
}

// quote passes on a line of a pod's log, unless it has one of the scaler's keys or that cannot be told.
func (p *pass) quote(line string) string {
	for _, key := range p.setup.keys {
		if strings.Contains(line, string(key)) {
			return ""
		}
	}
	if line == "" || p.setup.Credentials != "" && p.setup.keys == nil {
		return ""
	}
	return fmt.Sprintf(", saying %.300q", line)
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
