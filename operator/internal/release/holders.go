package release

import (
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// bindingsAnnotation lists, on a scaler's pod, the bindings whose pools it knows.
const bindingsAnnotation = "scalerbinding.dev/bindings"

// holders says which pools a scaler may still act on.
type holders struct {
	// byBinding names a pod or a Deployment that knows the binding's pool.
	byBinding map[string]string
	// rolling names a Deployment whose older pods may still be started again.
	rolling string
	// pod names one of the scaler's pods, if it has any.
	pod string
}

// findHolders asks the API servers rather than a cache, because a mark comes off on its word.
func (p *pass) findHolders(ctx context.Context) error {
	found := &holders{byBinding: map[string]string{}}
	hold := func(annotations map[string]string, holder string) {
		for binding := range strings.SplitSeq(annotations[bindingsAnnotation], ",") {
			found.byBinding[binding] = holder
		}
	}
	for _, place := range p.places() {
		var deployments appsv1.DeploymentList
		var pods corev1.PodList
		for _, list := range []client.ObjectList{&deployments, &pods} {
			if err := place.api.List(ctx, list, place.selection...); err != nil {
				return fmt.Errorf("looking for the scaler's pods: %w", err)
			}
		}
		for i := range deployments.Items {
			deployment := &deployments.Items[i]
			name := "Deployment " + client.ObjectKeyFromObject(deployment).String()
			hold(deployment.Spec.Template.Annotations, name)
			if !replaced(deployment) {
				found.rolling = name
			}
		}
		for i := range pods.Items {
			if pod := &pods.Items[i]; pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
				found.pod = "pod " + client.ObjectKeyFromObject(pod).String()
				hold(pod.Annotations, found.pod)
			}
		}
	}
	p.state.holders, p.holdersFresh = found, true
	return nil
}

// replaced reports whether a Deployment has no pods left of an older template, terminating ones aside.
func replaced(deployment *appsv1.Deployment) bool {
	status := deployment.Status
	return status.ObservedGeneration >= deployment.Generation && status.Replicas == status.UpdatedReplicas
}
