package escalator

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const namedInMessage = 3

// BuildEntry implements scalers.Scaler. What would keep a pool out is only a warning once it is in with the same label,
// since taking it out would stop its scaling for the sake of one stray pod.
func (Scaler) BuildEntry(ctx context.Context, candidate scalers.Candidate) (scalers.Entry, error) {
	options := ptr.Deref(candidate.Spec.Escalator, v1alpha1.EscalatorOptions{})
	var err error
	if options.NodeLabel == nil {
		if options.NodeLabel, err = onlyLabel(candidate.Capacity); err != nil {
			return scalers.Entry{}, err
		}
	}
	// Bounds and shape are left out: escalator reads the first from the group, and learns the second from its nodes.
	entry := scalers.Entry{Pool: scalers.Pool{
		Binding: candidate.Pool.Binding, Name: candidate.Pool.Name, Group: candidate.Pool.Group, Escalator: &options,
	}}

	deployed := candidate.Deployed
	running := deployed != nil && deployed.Escalator != nil && ptr.Equal(deployed.Escalator.NodeLabel, options.NodeLabel)
	own, others, err := candidate.Workload.Nodes()
	var label labelFinding
	var uncounted *problem.Problem
	if err == nil {
		label = checkLabel(own, options.NodeLabel, candidate.Capacity)
		uncounted, err = checkNodes(ctx, candidate.Workload, own, others, &options)
	}
	danger := problem.Join(uncounted, label.missing)
	switch {
	case running:
	case danger != nil:
		return entry, danger
	case err != nil:
		return entry, err
	}
	entry.Notice, entry.Notes = problem.Join(danger, label.doubtful), label.notes
	return entry, nil
}

// Counts says why escalator would not grow a pool for a pod, if it would not.
func Counts(pod *corev1.Pod, options *v1alpha1.EscalatorOptions, capacity *v1alpha1.Capacity) (err error) {
	label := ptr.Deref(options, v1alpha1.EscalatorOptions{}).NodeLabel
	if label == nil {
		label, err = onlyLabel(capacity)
	}
	if err == nil && !selects(pod, label) {
		err = fmt.Errorf("escalator counts only pods that select %s, by nodeSelector or a required affinity with In",
			written(label))
	}
	return err
}

func onlyLabel(capacity *v1alpha1.Capacity) (*v1alpha1.NodeLabel, error) {
	labels := scalers.ChosenLabels(capacity)
	for key, value := range labels {
		if len(labels) == 1 && value != "" {
			return &v1alpha1.NodeLabel{Key: v1alpha1.LabelKey(key), Value: v1alpha1.LabelValue(value)}, nil
		}
	}
	return nil, problem.New(v1alpha1.ReasonNodeLabelRequired,
		"escalator finds a pool's nodes by one label with a value, and this pool's settings give %d labels; "+
			"set spec.escalator.nodeLabel", len(labels))
}

// checkNodes finds what escalator would terminate that is not its to terminate.
func checkNodes(
	ctx context.Context, workload scalers.Workload, own, others []*corev1.Node, options *v1alpha1.EscalatorOptions,
) (*problem.Problem, error) {
	label := options.NodeLabel
	var strangers []string
	for _, node := range others {
		if node.Labels[string(label.Key)] == string(label.Value) {
			strangers = append(strangers, node.Name)
		}
	}
	if len(strangers) > 0 {
		return problem.New(v1alpha1.ReasonUncountedPods,
			"the label %s is also on nodes outside the pool's group (%s), which escalator would taint; "+
				"set a spec.escalator.nodeLabel that only this pool has",
			written(label), problem.Some(strangers, namedInMessage)), nil
	}
	if options.AllowUncountedPods {
		return nil, nil
	}

	var uncounted []string
	for _, node := range own {
		pods, err := workload.Pods(ctx, node.Name)
		if err != nil {
			return nil, err
		}
		for i := range pods {
			if pod := &pods[i]; !belongsToNode(pod) && !selects(pod, label) {
				uncounted = append(uncounted, pod.Namespace+"/"+pod.Name)
			}
		}
	}
	if len(uncounted) == 0 {
		return nil, nil
	}
	slices.Sort(uncounted)
	return problem.New(v1alpha1.ReasonUncountedPods,
		"escalator counts only pods that select %s, so it would take the nodes of %s for empty and terminate them "+
			"undrained; "+
			"give those pods that nodeSelector, keep them off the pool with a taint, or set spec.escalator.allowUncountedPods",
		written(label), problem.Some(uncounted, namedInMessage)), nil
}

// belongsToNode reports a DaemonSet's pod or a static one, neither of which is lost with its node.
func belongsToNode(pod *corev1.Pod) bool {
	_, static := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return static || slices.ContainsFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == "DaemonSet"
	})
}

// selects follows escalator, which understands a node selector and a required affinity with In, and nothing else.
func selects(pod *corev1.Pod, label *v1alpha1.NodeLabel) bool {
	key, value := string(label.Key), string(label.Value)
	if pod.Spec.NodeSelector[key] == value {
		return true
	}
	affinity := ptr.Deref(ptr.Deref(pod.Spec.Affinity, corev1.Affinity{}).NodeAffinity, corev1.NodeAffinity{})
	for _, term := range ptr.Deref(affinity.RequiredDuringSchedulingIgnoredDuringExecution, corev1.NodeSelector{}).
		NodeSelectorTerms {
		if slices.ContainsFunc(term.MatchExpressions, func(rule corev1.NodeSelectorRequirement) bool {
			return rule.Key == key && rule.Operator == corev1.NodeSelectorOpIn && slices.Contains(rule.Values, value)
		}) {
			return true
		}
	}
	return false
}

func written(label *v1alpha1.NodeLabel) string { return fmt.Sprintf("%s=%s", label.Key, label.Value) }
