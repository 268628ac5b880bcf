package testbed

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// UnpullableImage is in no registry, so the kubelet starts no pod that has it.
const UnpullableImage = "registry.test/absent/cluster-autoscaler"

// RunControllers gives the workload cluster the real kube-scheduler and kube-controller-manager. From then on they
// make and place its pods, and the test bed plays only the kubelets there.
func (c *Cluster) RunControllers(ctx context.Context) error {
	node := Object("v1", "Node", "", "control-plane")
	err := errors.Join(
		c.Workload.Merge(ctx, node,
			"metadata: {labels: {kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: ''}}"),
		c.Workload.Merge(ctx, node, "status: {capacity: &offered {cpu: 4, memory: 16Gi, pods: 110}, allocatable: *offered}"))
	if err != nil {
		return err
	}
	for name, args := range map[string][]string{
		"kube-scheduler": nil,
		// The node controllers are left out, since no kubelet sends heartbeats.
		"kube-controller-manager": {"--controllers=deployment,replicaset,garbagecollector,resourcequota"},
	} {
		path, err := Tool(name)
		if err != nil {
			return err
		}
		process, err := startProcess(filepath.Join(c.Workload.dir, name+".log"), path,
			append(args, "--kubeconfig="+c.Workload.Kubeconfig, "--leader-elect=false", "--secure-port=0"),
			c.bed.AWS.Env(c.bed.AWS.URL))
		if err != nil {
			return err
		}
		c.onStop(process.Kill)
	}
	c.Scalers.with(func() { c.Scalers.controllers = true })
	return nil
}

// syncPods runs, and stops, the workload cluster's pods that the scheduler has placed.
func (k *Kubelet) syncPods(ctx context.Context) error {
	server := k.cluster.Workload
	var pods corev1.PodList
	if err := server.List(ctx, &pods); err != nil {
		return err
	}
	var errs []error
	for i := range pods.Items {
		object := &pods.Items[i]
		var running *pod
		var hold bool
		k.with(func() { running, hold = k.pods[object.Name], k.holdOld })
		switch {
		case object.Spec.NodeName == "":
		case object.DeletionTimestamp.IsZero():
			if object.Status.Phase != corev1.PodRunning && len(object.Status.ContainerStatuses) == 0 {
				errs = append(errs, k.startPod(ctx, object))
			} else if running != nil && running.process != nil && !running.process.Running() {
				errs = append(errs, running.reportExit(ctx, object))
			}
		case running == nil:
			errs = append(errs, client.IgnoreNotFound(server.Delete(ctx, object, client.GracePeriodSeconds(0))))
		case !hold:
			errs = append(errs, k.stopPod(ctx, running))
		}
	}
	return errors.Join(errs...)
}

func (k *Kubelet) startPod(ctx context.Context, object *corev1.Pod) error {
	started := &pod{
		server: k.cluster.Workload, object: object, tick: make(chan struct{}, 1),
		template: corev1.PodTemplateSpec{ObjectMeta: *object.ObjectMeta.DeepCopy(), Spec: *object.Spec.DeepCopy()},
	}
	before := object.DeepCopy()
	status := corev1.ContainerStatus{Name: started.container().Name, Image: started.container().Image}
	if status.State.Waiting = started.obstacle(ctx); status.State.Waiting == nil {
		if object.Labels[v1alpha1.ScalerLabel] != "" {
			if err := k.start(ctx, started); err != nil {
				return err
			}
		}
		status.Ready, status.State.Running, object.Status.Phase = true, &corev1.ContainerStateRunning{}, corev1.PodRunning
		object.Status.Conditions = append(object.Status.Conditions,
			corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()})
	}
	object.Status.ContainerStatuses = []corev1.ContainerStatus{status}
	return client.IgnoreNotFound(started.server.Status().Patch(ctx, object, client.StrategicMergeFrom(before)))
}

// reportExit has a pod whose real program has exited back off for good.
func (p *pod) reportExit(ctx context.Context, object *corev1.Pod) error {
	before, status := object.DeepCopy(), &object.Status.ContainerStatuses[0]
	if !status.Ready {
		return nil
	}
	status.Ready, status.State = false, corev1.ContainerState{
		Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"},
	}
	status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
		Reason: "Error", ExitCode: int32(p.process.command.ProcessState.ExitCode()),
	}
	for i := range object.Status.Conditions {
		if condition := &object.Status.Conditions[i]; condition.Type == corev1.PodReady {
			condition.Status = corev1.ConditionFalse
		}
	}
	return client.IgnoreNotFound(p.server.Status().Patch(ctx, object, client.StrategicMergeFrom(before)))
}

// obstacle returns, in the kubelet's words, what keeps the container from running.
func (p *pod) obstacle(ctx context.Context) *corev1.ContainerStateWaiting {
	spec := p.container()
	for _, source := range spec.EnvFrom {
		if _, err := p.secret(ctx, source.SecretRef.Name); err != nil {
			return &corev1.ContainerStateWaiting{
				Reason: "CreateContainerConfigError", Message: fmt.Sprintf("secret %q not found", source.SecretRef.Name),
			}
		}
	}
	if strings.HasPrefix(spec.Image, UnpullableImage) {
		return &corev1.ContainerStateWaiting{
			Reason: "ImagePullBackOff", Message: fmt.Sprintf("Back-off pulling image %q", spec.Image),
		}
	}
	return nil
}
