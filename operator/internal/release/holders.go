package release

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// On a scaler's pod, poolsAnnotation lists the pools that it knows, and inputsAnnotation fingerprints all that it was given.
const (
	poolsAnnotation  = "scalerbinding.dev/pools"
	inputsAnnotation = "scalerbinding.dev/inputs"
)

// holders says which pools a scaler may still act on. It goes by pool, since a pool can outlive its binding.
type holders struct {
	// own and others name a pod, a ReplicaSet or a Deployment that knows a pool: this release's, or another scaler's of ours.
	own, others map[string]string
	// rolling names a Deployment that may have, or start, a pod that was not seen.
	rolling string
	// pod names one of the release's pods, if it has any.
	pod string
	// pods are the release's, with each template that may yet become one. Template is the Deployment's.
	pods     []scalerPod
	template *scalerPod
	// rolledOut is set once a pod of that template has worked, and has replaced the older ones.
	rolledOut bool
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
	for _, place := range p.places(Key{Cluster: p.key.Cluster}, thorough) {
		if err := p.findHoldersAt(ctx, place, found); err != nil {
			return fmt.Errorf("looking for the scaler's pods: %w", err)
		}
	}
	p.state.holders, p.holdersFresh = found, true
	return nil
}

func (p *pass) findHoldersAt(ctx context.Context, place place, found *holders) error {
	var deployments appsv1.DeploymentList
	var replicaSets appsv1.ReplicaSetList
	var pods corev1.PodList
	err := place.api.List(ctx, &deployments, place.selection...)
	// Only a Deployment that has been changed can have an older ReplicaSet.
	if err == nil && slices.ContainsFunc(deployments.Items, func(deployment appsv1.Deployment) bool { return deployment.Generation > 1 }) {
		err = place.api.List(ctx, &replicaSets, place.selection...)
	}
	if err == nil {
		err = place.api.List(ctx, &pods, place.selection...)
	}
	if err != nil {
		return err
	}
	pods.Items = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	})
	live := 0
	for i := range pods.Items {
		if keyOf(pods.Items[i].Labels) == p.key && pods.Items[i].DeletionTimestamp.IsZero() {
			live++
		}
	}

	for i := range deployments.Items {
		deployment := &deployments.Items[i]
		found.scalers.Insert(keyOf(deployment.Labels).Scaler)
		if own := p.hold(found, "Deployment", deployment, deployment.Spec.Template.Annotations, &deployment.Spec.Template.Spec); own != nil {
			found.deployments[site{placement: place.placement, namespace: deployment.Namespace, name: deployment.Name}] = versionOf(deployment)
			found.template = new(*own)
			found.rolledOut = replaced(deployment) && (deployment.Status.AvailableReplicas > 0 || rolledOutBefore(deployment))
			if status := deployment.Status; !replaced(deployment) && (status.ObservedGeneration < deployment.Generation || live < int(status.Replicas)) {
				found.rolling = own.name
			}
		}
	}
	for i := range replicaSets.Items {
		if set := &replicaSets.Items[i]; ptr.Deref(set.Spec.Replicas, 1) > 0 {
			p.hold(found, "ReplicaSet", set, set.Spec.Template.Annotations, &set.Spec.Template.Spec)
		}
	}
	for i := range pods.Items {
		pod := &pods.Items[i]
		if own := p.hold(found, "pod", pod, pod.Annotations, &pod.Spec); own != nil {
			own.obstacle, own.lastWords = obstacleOf(pod)
			own.started, own.terminating, found.pod = own.obstacle == "", !pod.DeletionTimestamp.IsZero(), own.name
		}
	}
	return nil
}

// hold notes the pools that an object knows. If it is the release's, it returns its place among the pods.
func (p *pass) hold(found *holders, kind string, object client.Object, annotations map[string]string, spec *corev1.PodSpec) *scalerPod {
	pod, own := p.describe(kind+" "+client.ObjectKeyFromObject(object).String(), annotations, spec), keyOf(object.GetLabels()) == p.key
	for _, pool := range pod.pools {
		map[bool]map[string]string{true: found.own, false: found.others}[own][pool] = pod.name
	}
	if !own {
		return nil
	}
	found.pods = append(found.pods, pod)
	return &found.pods[len(found.pods)-1]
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
