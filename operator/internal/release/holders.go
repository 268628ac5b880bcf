package release

import (
	"context"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// poolsAnnotation lists, on a scaler's pod, the pools that it knows.
const poolsAnnotation = "scalerbinding.dev/pools"

// holders says which pools a scaler may still act on. It goes by pool, since a pool can outlive its binding.
type holders struct {
	// own and others name a pod or a Deployment that knows a pool: this release's, or another scaler's of ours.
	own, others map[string]string
	// rolling names a Deployment whose older pods may still be started again.
	rolling string
	// pod names one of the release's pods, if it has any.
	pod string
	// deployments are the release's, and scalers all that have one for the cluster.
	deployments map[site]version
	scalers     sets.Set[v1alpha1.Scaler]
	// thorough is as it was for places.
	thorough bool
}

// findHolders is thorough whenever a mark could come off on its word.
func (p *pass) findHolders(ctx context.Context) error {
	thorough, err := p.mustBeThorough(ctx)
	if err != nil {
		return err
	}
	found := &holders{
		own: map[string]string{}, others: map[string]string{}, deployments: map[site]version{}, scalers: sets.New[v1alpha1.Scaler](), thorough: thorough,
	}
	hold := func(kind string, object client.Object, annotations map[string]string) (name string, own bool) {
		name, own = kind+" "+client.ObjectKeyFromObject(object).String(), keyOf(object.GetLabels()) == p.key
		byPool := map[bool]map[string]string{true: found.own, false: found.others}[own]
		for pool := range strings.FieldsSeq(annotations[poolsAnnotation]) {
			byPool[pool] = name
		}
		return name, own
	}
	for _, place := range p.places(Key{Cluster: p.key.Cluster}, thorough) {
		var deployments appsv1.DeploymentList
		var pods corev1.PodList
		for _, list := range []client.ObjectList{&deployments, &pods} {
			if err := place.api.List(ctx, list, place.selection...); err != nil {
				return fmt.Errorf("looking for the scaler's pods: %w", err)
			}
		}
		for i := range deployments.Items {
			deployment := &deployments.Items[i]
			found.scalers.Insert(keyOf(deployment.Labels).Scaler)
			if name, own := hold("Deployment", deployment, deployment.Spec.Template.Annotations); own {
				found.deployments[site{placement: place.placement, namespace: deployment.Namespace, name: deployment.Name}] = versionOf(deployment)
				if !replaced(deployment) {
					found.rolling = name
				}
			}
		}
		for i := range pods.Items {
			pod := &pods.Items[i]
			if pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
				continue
			}
			if name, own := hold("pod", pod, pod.Annotations); own {
				found.pod = name
			}
		}
	}
	p.state.holders, p.holdersFresh = found, true
	return nil
}

// refreshHolders looks at most once in a pass.
func (p *pass) refreshHolders(ctx context.Context) error {
	if p.holdersFresh {
		return nil
	}
	return p.findHolders(ctx)
}

// pollAgain comes back soon after a request has changed, and ever more slowly while a wait drags on.
func (p *pass) pollAgain() { p.requeue(max(500*time.Millisecond, time.Since(p.taken.changed)/10)) }

// replaced reports whether a Deployment has no pods left of an older template, terminating ones aside.
func replaced(deployment *appsv1.Deployment) bool {
	status := deployment.Status
	return status.ObservedGeneration >= deployment.Generation && status.Replicas == status.UpdatedReplicas
}
