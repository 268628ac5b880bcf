package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/scalers"
)

// scalerPod is a pod of the release, or the template from which a Deployment or a ReplicaSet may start one.
type scalerPod struct {
	// name has its kind.
	name          string
	inputs, image string
	pools         []string
	bounds        map[string]scalers.Bounds
	// started is set for a pod whose program may be running.
	started, terminating bool
	// revision is a pod's ReplicaSet's. With hostNetwork or repels, it can keep another of the release off its node.
	revision            string
	hostNetwork, repels bool
	// obstacle is what keeps a pod from running, and lastLogLine the end of the log of one that has crashed.
	obstacle, lastLogLine string
}

func describePod(traits *scalers.Traits, name string, annotations map[string]string, spec *corev1.PodSpec) scalerPod {
	described := scalerPod{
		name: name, inputs: annotations[inputsAnnotation], pools: strings.Fields(annotations[poolsAnnotation]),
	}
	described.hostNetwork = spec.HostNetwork
	if affinity := spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		described.repels = len(affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0
	}
	for _, container := range spec.Containers {
		if container.Name == traits.Release {
			described.image = container.Image
		}
	}
	if traits.BoundsIn != nil {
		described.bounds = traits.BoundsIn(spec)
	}
	return described
}

// exceeds reports whether it could take a pool past its maximum.
func (p *scalerPod) exceeds(pool *scalers.Pool) bool { return p.bounds[pool.Group.Name].Max > pool.Max }

// overreaches reports whether it can do anything that a scaler with just these pools could not.
func (p *scalerPod) overreaches(pools []scalers.Pool) bool {
	var named, bounded int
	for i := range pools {
		if p.exceeds(&pools[i]) {
			return true
		}
		if slices.Contains(p.pools, pools[i].Name) {
			named++
		}
		if _, found := p.bounds[pools[i].Group.Name]; found {
			bounded++
		}
	}
	return named < len(p.pools) || bounded < len(p.bounds)
}

// serving returns the pod whose image and bounds are in force for a pool, or else the Deployment's template. It is nil
// if nothing has been seen since the first install.
func (s *ScalerPods) serving(pool *scalers.Pool) *scalerPod {
	found := s.template
	for i := range s.pods {
		switch pod := &s.pods[i]; {
		case pod.started && pod.exceeds(pool):
			return pod
		case pod.started && !pod.terminating && s.isOld(pod):
			found = pod
		}
	}
	return found
}

// isOld goes by the image only during a rollout, since an admission webhook may have rewritten a pod's.
func (s *ScalerPods) isOld(pod *scalerPod) bool {
	return s.template != nil && (pod.inputs != s.template.inputs || !s.rolledOut && pod.image != s.template.image)
}

// unsettled reports a rollout that had not finished, or had left a pod behind.
func (s *ScalerPods) unsettled() bool {
	return s.template != nil &&
		(!s.rolledOut || slices.ContainsFunc(s.pods, func(pod scalerPod) bool { return s.isOld(&pod) }))
}

// obstacleOf words, as the pod does, what keeps it from running. It leaves out what changes with each retry.
func obstacleOf(pod *corev1.Pod) (obstacle, lastLogLine string) {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return condition.Reason + ": " + condition.Message, ""
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting, exit := container.State.Waiting, cmp.Or(container.State.Terminated,
			container.LastTerminationState.Terminated)
		switch {
		case container.Ready:
		case waiting != nil && !slices.Contains([]string{"ContainerCreating", "PodInitializing", "CrashLoopBackOff"},
			waiting.Reason):
			return waiting.Reason + ": " + waiting.Message, ""
		case exit != nil:
			log := strings.TrimSpace(exit.Message)
			return fmt.Sprintf("CrashLoopBackOff: container %s exited with code %d (%s)", container.Name, exit.ExitCode,
				exit.Reason), log[strings.LastIndex(log, "\n")+1:]
		}
	}
	return "", ""
}
