package release

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// On a scaler's pod, poolsAnnotation lists the pools that it knows, and inputsAnnotation fingerprints all that it was
// given.
const (
	poolsAnnotation  = "scalerbinding.dev/pools"
	inputsAnnotation = "scalerbinding.dev/inputs"
)

// ScalerPods says which pools a scaler may still act on. It goes by pool, since a pool can outlive its binding.
type ScalerPods struct {
	// own and others name a pod, a ReplicaSet or a Deployment that knows a pool: this release's, or another of ours.
	own, others map[string]string
	// rolling names a Deployment that may have, or start, a pod that was not seen.
	rolling string
	// anyPod names one of the release's pods, if it has any.
	anyPod string
	// pods are the release's, with each template that may yet become one. Template is the Deployment's.
	pods     []scalerPod
	template *scalerPod
	// rolledOut is set once a pod of that template has worked, and has replaced the older ones.
	rolledOut bool
	// deployments are the release's, and scalers all that have one for the cluster.
	deployments map[Location]version
	scalers     sets.Set[v1alpha1.Scaler]
	// siblings has the pools that the cluster's other autoscaler knows, if anything of that is left.
	siblings map[membership.Key]sets.Set[string]
}

// Listing has the objects with a Cluster's labels in one API server. They must be listed in this order, so that no pod
// can start unseen.
type Listing struct {
	Placement   v1alpha1.Placement
	Deployments []appsv1.Deployment
	ReplicaSets []appsv1.ReplicaSet
	Pods        []corev1.Pod
}

// NewScalerPods sums up some listings.
func NewScalerPods(f *Facts, listings ...Listing) *ScalerPods {
	s := &ScalerPods{
		own: map[string]string{}, others: map[string]string{}, deployments: map[Location]version{},
		scalers: sets.New[v1alpha1.Scaler](),
	}
	for _, listing := range listings {
		s.addListing(f, listing)
	}
	return s
}

func (s *ScalerPods) addListing(f *Facts, listing Listing) {
	pods := slices.DeleteFunc(slices.Clone(listing.Pods), func(pod corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	})
	live := 0
	for i := range pods {
		if membership.KeyOf(pods[i].Labels) == f.Key && pods[i].DeletionTimestamp.IsZero() {
			live++
		}
	}
	for i := range listing.Deployments {
		deployment := &listing.Deployments[i]
		s.scalers.Insert(membership.KeyOf(deployment.Labels).Scaler)
		own := s.add(f, "Deployment", deployment, deployment.Spec.Template.Annotations, &deployment.Spec.Template.Spec)
		if own == nil {
			continue
		}
		s.deployments[Location{listing.Placement, deployment.Namespace, deployment.Name}] = versionOf(deployment)
		status := &deployment.Status
		s.template = new(*own)
		s.rolledOut = replaced(deployment) && (status.AvailableReplicas > 0 || rolledOutBefore(deployment))
		if !replaced(deployment) && (status.ObservedGeneration < deployment.Generation || live < int(status.Replicas)) {
			s.rolling = own.name
		}
	}
	for i := range listing.ReplicaSets {
		if set := &listing.ReplicaSets[i]; ptr.Deref(set.Spec.Replicas, 1) > 0 {
			s.add(f, "ReplicaSet", set, set.Spec.Template.Annotations, &set.Spec.Template.Spec)
		}
	}
	for i := range pods {
		pod := &pods[i]
		if own := s.add(f, "pod", pod, pod.Annotations, &pod.Spec); own != nil {
			own.obstacle, own.lastLogLine = obstacleOf(pod)
			own.revision = pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
			own.started, own.terminating, s.anyPod = own.obstacle == "", !pod.DeletionTimestamp.IsZero(), own.name
		}
	}
}

// add notes the pools that an object knows. If it is the release's, it returns its element of the pods.
func (s *ScalerPods) add(
	f *Facts, kind string, object client.Object, annotations map[string]string, spec *corev1.PodSpec,
) *scalerPod {
	pod := describePod(&f.traits, kind+" "+client.ObjectKeyFromObject(object).String(), annotations, spec)
	key := membership.KeyOf(object.GetLabels())
	own, knows := key == f.Key, s.others
	if own {
		knows = s.own
	} else if key.First() == f.Key.First() {
		if s.siblings == nil {
			s.siblings = map[membership.Key]sets.Set[string]{}
		}
		s.siblings[key] = s.siblings[key].Union(sets.New(pod.pools...))
	}
	for _, pool := range pod.pools {
		knows[pool] = pod.name
	}
	if !own {
		return nil
	}
	s.pods = append(s.pods, pod)
	return &s.pods[len(s.pods)-1]
}

// replaced reports whether a Deployment has no pods left of an older template, terminating ones aside.
func replaced(deployment *appsv1.Deployment) bool {
	status := deployment.Status
	return status.ObservedGeneration >= deployment.Generation && status.Replicas == status.UpdatedReplicas
}

// rolledOutBefore reports whether a pod of this template has ever been available.
func rolledOutBefore(deployment *appsv1.Deployment) bool {
	return slices.ContainsFunc(deployment.Status.Conditions, func(condition appsv1.DeploymentCondition) bool {
		return condition.Type == appsv1.DeploymentProgressing && condition.Reason == "NewReplicaSetAvailable"
	})
}
