package testbed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/scalerbinding/scalerbinding/test/nodetemplate"
)

// standIn acts for a scaler, with the Deployment's real arguments and its ServiceAccount's rights. It never scales down.
type standIn struct {
	env      []string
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

func (s *standIn) run(ctx context.Context) {
	loop := map[string]func(context.Context) error{
		"cluster-autoscaler": s.autoscale, "escalator": s.escalate, "spot-controller": s.reportToOcean,
	}[s.pod.container().Name]
	for {
		var silent bool
		s.kubelet.with(func() { silent = s.kubelet.silent })
		wait := 2 * time.Second
		if silent || loop(ctx) != nil {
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

// escalate renews escalator's lease, and wakes an empty group whose label a pending pod selects.
func (s *standIn) escalate(ctx context.Context) error {
	var config struct {
		Groups []struct {
			Key   string `json:"label_key"`
			Value string `json:"label_value"`
			Name  string `json:"cloud_provider_group_name"`
		} `json:"node_groups"`
	}
	var pods corev1.PodList
	if err := errors.Join(json.Unmarshal([]byte(s.pod.config), &config), s.workload.List(ctx, &pods)); err != nil {
		return err
	}
	for _, configured := range config.Groups {
		group, err := s.kubelet.cluster.bed.AWS.Group(ctx, configured.Name)
		if err == nil && group.Desired == 0 && slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool {
			return unschedulable(&pod) && pod.Spec.NodeSelector[configured.Key] == configured.Value
		}) {
			err = s.kubelet.cluster.bed.AWS.Resize(ctx, group.Name, 1)
		}
		if err != nil {
			return err
		}
	}
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
		Namespace: s.pod.flags("leader-elect-config-namespace")[0], Name: s.pod.flags("leader-elect-config-name")[0],
	}}
	_, err := controllerutil.CreateOrUpdate(ctx, s.workload, lease, func() error {
		lease.Spec.HolderIdentity, lease.Spec.RenewTime = &s.pod.object.Name, &metav1.MicroTime{Time: time.Now()}
		return nil
	})
	return err
}

func (s *standIn) reportToOcean(context.Context) error {
	env := map[string]string{}
	for _, variable := range s.env {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	return s.kubelet.cluster.bed.Spot.Beat(env["SPOTINST_TOKEN"], env["SPOTINST_ACCOUNT"], env["CLUSTER_IDENTIFIER"])
}

// autoscale writes the status document, keeps each group's minimum, and wakes an empty group whose tags fit a pending pod.
func (s *standIn) autoscale(ctx context.Context) error {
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
