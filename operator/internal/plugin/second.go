package plugin

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/why"
)

// twoAutoscalers reports whether one cluster's bindings are served by an autoscaler in each mode.
func twoAutoscalers(bindings []v1alpha1.ScalerBinding) bool {
	modes := sets.New[v1alpha1.Mode]()
	for i := range bindings {
		if b := &bindings[i]; b.Status.Scaler != nil && autoscalerModeOf(b) != "" {
			modes.Insert(b.Status.Mode)
		}
	}
	return modes.Len() > 1
}

// autoscalerModeOf is empty for a binding of another scaler.
func autoscalerModeOf(b *v1alpha1.ScalerBinding) v1alpha1.Mode {
	if b.Spec.Scaler != v1alpha1.ScalerClusterAutoscaler {
		return ""
	}
	return b.Status.Mode
}

// isSecond reports whether a scaler in Cloud mode is, or would be, its cluster's second autoscaler. The bindings are
// those of the cluster's namespace.
func isSecond(key membership.Key, spec *v1alpha1.ScalerProfileSpec, bindings []v1alpha1.ScalerBinding) bool {
	return key.Scaler == v1alpha1.ScalerClusterAutoscaler &&
		slices.ContainsFunc(bindings, func(b v1alpha1.ScalerBinding) bool {
			mode := autoscalerModeOf(&b)
			if mode == "" || b.Status.Cluster != key.Cluster.Name || b.Status.Scaler == nil {
				return false
			}
			second := strings.HasSuffix(b.Status.Scaler.Release, key.SecondIn(mode).Suffix())
			if mode == v1alpha1.ModeCloud {
				return second
			}
			return !second && ptr.Deref(spec.ClusterAutoscaler.AllowSecondAutoscaler, false)
		})
}

// scalerNames returns what to call the scaler of each of one cluster's bindings.
func scalerNames(bindings []v1alpha1.ScalerBinding) func(*v1alpha1.ScalerBinding) string {
	two := twoAutoscalers(bindings)
	return func(b *v1alpha1.ScalerBinding) string {
		if mode := autoscalerModeOf(b); two && mode != "" {
			return string(b.Spec.Scaler) + " (mode " + string(mode) + ")"
		}
		return string(b.Spec.Scaler)
	}
}

// nameAutoscalers says which of a cluster's two autoscalers each answer is from, and where both would act. The answers
// are in the order of the bindings.
func nameAutoscalers(answers []why.Answer, bindings []v1alpha1.ScalerBinding) {
	if !twoAutoscalers(bindings) {
		return
	}
	for i := range answers {
		answers[i].Autoscaler = autoscalerModeOf(&bindings[i])
	}
	wakes := func(answer why.Answer) bool { return answer.Autoscaler != "" && answer.CouldWake == why.Yes }
	for i, answer := range answers {
		rival := slices.IndexFunc(answers, func(other why.Answer) bool {
			return wakes(other) && other.Autoscaler != answer.Autoscaler
		})
		if wakes(answer) && rival >= 0 {
			answers[i].Notes = append(answers[i].Notes, "the cluster's other autoscaler could wake "+answers[rival].Binding+
				" as well, so the pod may get two nodes; make it select the pools of one")
		}
	}
}
