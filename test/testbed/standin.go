package testbed

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/scalerbinding/scalerbinding/test/nodetemplate"
)

// autoscalerStandIn acts for cluster-autoscaler, with the Deployment's real arguments and its ServiceAccount's rights.
// It writes the status document, keeps each group's minimum, and wakes an empty group whose tags fit a pending pod.
// It never scales down.
type autoscalerStandIn struct {
	kubelet  *Kubelet
	pod      *pod
	workload client.Client
}

// Resize has the running scaler resize a group and report that at once.
func (k *Kubelet) Resize(ctx context.Context, group string, size int32) error {
	for _, running := range k.running() {
		if running.knows(group) {
			err := k.cluster.bed.AWS.Resize(ctx, group, size)
			select {
			case running.tick <- struct{}{}:
			default:
			}
			return err
		}
	}
	return fmt.Errorf("no running scaler knows group %s", group)
}

// Silence keeps the stand-ins from looping, while their pods stay Ready.
func (k *Kubelet) Silence(silent bool) { k.with(func() { k.silent = silent }) }

// BackOff has the stand-in report that the cloud refused to grow a group. An empty message ends that.
func (k *Kubelet) BackOff(group, message string) { k.with(func() { k.backoffs[group] = message }) }

func (s *autoscalerStandIn) run(ctx context.Context) {
	for {
		var silent bool
		s.kubelet.with(func() { silent = s.kubelet.silent })
		wait := 2 * time.Second
		if silent || s.loop(ctx) != nil {
			wait = 200 * time.Millisecond
		}
		select {
		case <-ctx.Done():
			return
		case <-s.pod.tick:
		case <-time.After(wait):
		}
	}
}

func (s *autoscalerStandIn) loop(ctx context.Context) error {
	var pods corev1.PodList
	if err := s.workload.List(ctx, &pods); err != nil {
		return err
	}
	document := fmt.Sprintf("autoscalerStatus: Running\ntime: %s\nnodeGroups:\n", time.Now().UTC())
	for _, nodes := range s.pod.flags("nodes") {
		parts := strings.SplitN(nodes, ":", 3)
		minimum, _ := strconv.ParseInt(parts[0], 10, 32)
		group, err := s.kubelet.cluster.bed.AWS.Group(ctx, parts[2])
		if err != nil {
			continue
		}
		target := max(group.Desired, int32(minimum))
		if target == 0 && slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool {
			return unschedulable(&pod) && nodetemplate.Fits(&pod, nodetemplate.FromAWSTags(group.Tags))
		}) {
			target = 1
		}
		if target != group.Desired {
			if err := s.kubelet.cluster.bed.AWS.Resize(ctx, group.Name, target); err != nil {
				return err
			}
		}
		scaleUp := "{status: NoActivity}"
		s.kubelet.with(func() {
			if message := s.kubelet.backoffs[group.Name]; message != "" {
				scaleUp = fmt.Sprintf("{status: Backoff, backoffInfo: {errorCode: placeholder-cannot-be-fulfilled, errorMessage: %q}}", message)
			}
		})
		document += fmt.Sprintf("- {name: %q, health: {status: Healthy, cloudProviderTarget: %d, minSize: %s, maxSize: %s}, scaleUp: %s}\n",
			group.Name, target, parts[0], parts[1], scaleUp)
	}

	status := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.pod.flags("namespace")[0], Name: "cluster-autoscaler-status"}}
	_, err := controllerutil.CreateOrUpdate(ctx, s.workload, status, func() error {
		status.Data = map[string]string{"status": document}
		return nil
	})
	return err
}

func unschedulable(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == "" && slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Reason == corev1.PodReasonUnschedulable
	})
}

// AddPendingPod creates a pod from a YAML spec, and marks it as the scheduler does when no node fits.
func (c *Cluster) AddPendingPod(ctx context.Context, name, spec string) error {
	manifest, err := merged(fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {namespace: default, name: %s}}", name), "spec: "+spec)
	if err == nil {
		err = c.Workload.Manifest(ctx, manifest)
	}
	if err != nil {
		return err
	}
	return c.Workload.Merge(ctx, Object("v1", "Pod", "default", name), `status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}`)
}
