package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/oncall"
)

// scalerPod is a pod, with the cluster that it runs in.
type scalerPod struct {
	*corev1.Pod
	placement v1alpha1.Placement
	cluster   kubernetes.Interface
}

func (p *scalerPod) String() string {
	return fmt.Sprintf("pod %s/%s in the %s cluster", p.Namespace, p.Name, strings.ToLower(string(p.placement)))
}

// hasNoPod explains a scaler that the operator does not run.
func (s *session) hasNoPod(b *v1alpha1.ScalerBinding) error {
	history := fmt.Sprintf("`kubectl scalerbinding history %s -n %s` shows what the operator saw", b.Name, b.Namespace)
	switch {
	case b.Spec.Scaler == v1alpha1.ScalerExternal || b.Annotations[v1alpha1.ExternalAnnotation] != "":
		return fmt.Errorf("ScalerBinding %s is with an external scaler, so the operator runs no pod for it; "+
			"read that scaler's log where it was installed, and %s", b.Name, history)
	case s.scalers[b.Spec.Scaler] == nil:
		return fmt.Errorf("ScalerBinding %s has the scaler %s, which the cloud runs with no pod of the operator's; "+
			"its decisions are in %s, and %s", b.Name, b.Spec.Scaler, scalersOwnRecord(b), history)
	}
	return nil
}

// findScalerPod picks the pod to read, and says on standard error which that is.
func (s *session) findScalerPod(
	ctx context.Context, m *management, b *v1alpha1.ScalerBinding, flags *logsFlags,
) (*scalerPod, error) {
	if err := s.hasNoPod(b); err != nil {
		return nil, err
	}
	found, pods, err := m.scalerPods(ctx, b)
	if err != nil {
		return nil, err
	}
	var leases []coordinationv1.Lease
	if len(pods) > 1 {
		if leases, err = s.leases(ctx, m, b, &pods[0]); err != nil {
			s.warn("note: the Lease cannot be read, so this may not be the leader: %v", err)
		}
	}
	oncall.Rank(pods, leases, flags.previous)
	var others []string
	for i := range pods {
		if pod := &pods[i]; flags.pod == pod.Name || flags.pod == "" && i == 0 {
			found.Pod = pod
		} else {
			others = append(others, fmt.Sprintf("%s (%s)", pod.Name, oncall.State(pod)))
		}
	}
	if found.Pod == nil {
		return nil, fmt.Errorf("the scaler has no pod %s; it has %s", flags.pod, strings.Join(others, ", "))
	}

	last := oncall.StatusOf(found.Pod).LastTerminationState.Terminated
	switch {
	case !oncall.Started(found.Pod):
		return nil, fmt.Errorf("%s has not started (%s), so it has no log%s", found, oncall.State(found.Pod), notReady(b))
	case flags.previous && last == nil:
		return nil, fmt.Errorf("%s has not restarted, so it has no previous log; leave out --previous", found)
	case flags.previous || oncall.Crashed(found.Pod):
		s.warn("This is the previous log of %s, which exited with %d (%s).", found, last.ExitCode, last.Reason)
	case oncall.Leads(found.Pod, leases):
		s.warn("This is the log of the leader, %s.", found)
	default:
		s.warn("This is the log of %s.", found)
	}
	if last != nil && !flags.previous && !oncall.Crashed(found.Pod) {
		s.warn("note: it has restarted after exiting with %d (%s); --previous has that log", last.ExitCode, last.Reason)
	}
	if len(others) > 0 {
		s.warn("note: the scaler also has %s; --pod picks one", strings.Join(others, ", "))
	}
	if b.Spec.Scaler == v1alpha1.ScalerSpot {
		s.warn("note: this pod only reports to Spot, whose decisions are in %s", scalersOwnRecord(b))
	}
	return found, nil
}

// notReady ends a message with what the binding has to say.
func notReady(b *v1alpha1.ScalerBinding) string {
	ready := meta.FindStatusCondition(b.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || ready.Status == metav1.ConditionTrue {
		return ""
	}
	return fmt.Sprintf("; the binding says %s: %s", ready.Reason, ready.Message)
}

// scalerPods returns at least one pod, and their cluster. It goes by labels, since a binding that is frozen or refused
// does not say where its cluster's scaler is, and one that moves has pods where it was.
func (m *management) scalerPods(ctx context.Context, b *v1alpha1.ScalerBinding) (*scalerPod, []corev1.Pod, error) {
	placements := []v1alpha1.Placement{v1alpha1.PlacementManagement, v1alpha1.PlacementWorkload}
	if b.Status.Cluster == "" {
		placements = nil
	} else if b.Status.Scaler != nil && b.Status.Scaler.Placement == v1alpha1.PlacementWorkload {
		slices.Reverse(placements)
	}
	key := membership.Key{Cluster: client.ObjectKey{Namespace: b.Namespace, Name: b.Status.Cluster}}
	var failures error
	for _, placement := range placements {
		in, namespace, list := &scalerPod{placement: placement}, metav1.NamespaceAll, &corev1.PodList{}
		var err error
		if placement == v1alpha1.PlacementWorkload {
			in.cluster, err = m.workloadClient(ctx, b)
		} else {
			namespace = b.Namespace
			in.cluster, err = streamingClient(m.config)
		}
		if err == nil {
			list, err = in.cluster.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{
				LabelSelector: labels.FormatLabels(key.Labels()), TimeoutSeconds: new(int64(workloadPatience.Seconds())),
			})
		}
		if err != nil {
			failures = errors.Join(failures,
				fmt.Errorf("looking for the scaler's pod in the %s cluster: %w", strings.ToLower(string(placement)), err))
			continue
		}
		pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return !oncall.Serves(&pod, b) })
		if len(pods) > 0 {
			return in, pods, nil
		}
	}
	if failures != nil {
		return nil, nil, failures
	}
	return nil, nil, fmt.Errorf("the %s of ScalerBinding %s has no pod%s", b.Spec.Scaler, b.Name, notReady(b))
}

// leases returns those that a pod's scaler may hold. They are in the workload cluster, wherever the pod is.
func (s *session) leases(
	ctx context.Context, m *management, b *v1alpha1.ScalerBinding, pod *corev1.Pod,
) ([]coordinationv1.Lease, error) {
	ctx, cancel := context.WithTimeout(ctx, workloadPatience)
	defer cancel()
	cluster, err := m.workloadClient(ctx, b)
	if err != nil {
		return nil, err
	}
	var options metav1.ListOptions
	if name := s.scalers[b.Spec.Scaler].Traits().Lease; name != "" {
		options.FieldSelector = "metadata.name=" + name
	}
	list, err := cluster.CoordinationV1().Leases(oncall.LeaseNamespace(pod)).List(ctx, options)
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}
