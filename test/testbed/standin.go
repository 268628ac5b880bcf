package testbed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// standIn acts for a scaler, with the Deployment's real arguments and its ServiceAccount's rights. It never scales
// down.
type standIn struct {
	env     []string
	kubelet *Kubelet
	pod     *pod
	// own has the ServiceAccount's rights wherever the pod is.
	workload, own client.Client
}

// Resize has the running scaler resize a group and report that at once.
func (k *Kubelet) Resize(ctx context.Context, group string, size int32) error {
	for _, running := range k.running() {
		if running.allows(group, size) {
			err := k.cluster.bed.AWS.Resize(ctx, group, size)
			select {
			case running.tick <- struct{}{}:
			default:
			}
			return err
		}
	}
	return fmt.Errorf("no running scaler can take group %s to %d", group, size)
}

// CanResize reports whether the arguments of any running scaler would let it take a group to a size.
func (k *Kubelet) CanResize(group string, size int32) bool {
	return slices.ContainsFunc(k.running(), func(p *pod) bool { return p.allows(group, size) })
}

// Silence keeps the stand-ins from looping, while their pods stay Ready.
func (k *Kubelet) Silence(silent bool) { k.with(func() { k.silent = silent }) }

// BackOff has the stand-in leave a group alone, and report that the cloud refused to grow it. An empty message ends
// that.
func (k *Kubelet) BackOff(group, message string) { k.with(func() { k.backoffs[group] = message }) }

func (s *standIn) run(ctx context.Context) {
	loop := map[string]func(context.Context) error{
		"cluster-autoscaler": s.autoscale, "escalator": s.escalate, "spot-controller": s.reportToOcean,
	}[s.pod.container().Name]
	for {
		var silent bool
		s.kubelet.with(func() { silent = s.kubelet.silent })
		wait := 2 * time.Second
		if silent || s.kubelet.standsBy(s.pod) || loop(ctx) != nil {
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
	return s.renewLease(ctx, s.pod.flags("leader-elect-config-namespace")[0], s.pod.flags("leader-elect-config-name")[0])
}

func (s *standIn) renewLease(ctx context.Context, namespace, name string) error {
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	_, err := controllerutil.CreateOrUpdate(ctx, s.workload, lease, func() error {
		lease.Spec.HolderIdentity, lease.Spec.RenewTime = &s.pod.object.Name, &metav1.MicroTime{Time: time.Now()}
		return nil
	})
	return err
}

func (s *standIn) reportToOcean(context.Context) error {
	return s.kubelet.cluster.bed.Spot.Beat(s.getenv("SPOTINST_TOKEN"), s.getenv("SPOTINST_ACCOUNT"),
		s.getenv("CLUSTER_IDENTIFIER"))
}

func (s *standIn) getenv(name string) (value string) {
	for _, variable := range s.env {
		if given, found := strings.CutPrefix(variable, name+"="); found {
			value = given
		}
	}
	return value
}

func unschedulable(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == "" && slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Reason == corev1.PodReasonUnschedulable
	})
}

// AddPendingPod creates a pod from a YAML spec, and marks it as the scheduler does when no node fits.
func (c *Cluster) AddPendingPod(ctx context.Context, name, spec string) error {
	manifest, err := merged(fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {namespace: default, name: %s}}", name),
		"spec: "+spec)
	if err == nil {
		err = c.Workload.Manifest(ctx, manifest)
	}
	if err != nil {
		return err
	}
	return c.Workload.Merge(ctx, Object("v1", "Pod", "default", name),
		`status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}`)
}
