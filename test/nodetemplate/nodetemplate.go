// Package nodetemplate reads tags and annotations by cluster-autoscaler's documented rules. It shares no code with the
// operator, so that the tests judge what is published the way its reader would.
package nodetemplate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

var effects = []corev1.TaintEffect{
	corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute,
}

func emptyNode() *corev1.Node {
	node := &corev1.Node{Status: corev1.NodeStatus{Allocatable: corev1.ResourceList{}}}
	node.Labels = map[string]string{}
	return node
}

// FromAWSTags builds the node that an Auto Scaling group's tags describe.
func FromAWSTags(tags map[string]string) *corev1.Node {
	node := emptyNode()
	for key, value := range tags {
		rest, found := strings.CutPrefix(key, "k8s.io/cluster-autoscaler/node-template/")
		if !found {
			continue
		}
		switch kind, name, _ := strings.Cut(rest, "/"); kind {
		case "label":
			node.Labels[name] = value
		case "taint":
			// The colon is needed even with no value.
			if value, effect, found := strings.Cut(value, ":"); found && slices.Contains(effects, corev1.TaintEffect(effect)) {
				node.Spec.Taints = append(node.Spec.Taints,
					corev1.Taint{Key: name, Value: value, Effect: corev1.TaintEffect(effect)})
			}
		case "resources":
			if amount, err := resource.ParseQuantity(value); err == nil {
				node.Status.Allocatable[corev1.ResourceName(name)] = amount
			}
		}
	}
	return node
}

// FromAzureTags builds the node that a scale set's tags describe. In a key an underscore stands for a slash, and ~2
// for an underscore, but in a resource's name for a slash too.
func FromAzureTags(tags map[string]string) *corev1.Node {
	decoded := map[string]string{}
	for key, value := range tags {
		escaped := "_"
		if strings.Contains(key, "node-template_resources_") {
			escaped = "/"
		}
		decoded[strings.ReplaceAll(strings.ReplaceAll(key, "_", "/"), "~2", escaped)] = value
	}
	return FromAWSTags(decoded)
}

// FromAnnotations builds the node that a pool's annotations describe. One malformed number gives nil, as it turns
// scaling from zero off.
func FromAnnotations(annotations map[string]string) *corev1.Node {
	get := func(suffix string) string { return annotations["capacity.cluster-autoscaler.kubernetes.io/"+suffix] }
	node := emptyNode()
	for suffix, name := range map[string]corev1.ResourceName{
		"cpu": corev1.ResourceCPU, "memory": corev1.ResourceMemory, "ephemeral-disk": corev1.ResourceEphemeralStorage,
		"maxPods": corev1.ResourcePods, "gpu-count": corev1.ResourceName(get("gpu-type")),
	} {
		if get(suffix) == "" || name == "" {
			continue
		}
		amount, err := resource.ParseQuantity(get(suffix))
		if suffix == "maxPods" || suffix == "gpu-count" {
			_, err = strconv.ParseInt(get(suffix), 10, 0)
		}
		if err != nil {
			return nil
		}
		node.Status.Allocatable[name] = amount
	}
	// Nothing is trimmed, and a bad entry is skipped.
	for entry := range strings.SplitSeq(get("labels"), ",") {
		if key, value, found := strings.Cut(entry, "="); found {
			node.Labels[key] = value
		}
	}
	for entry := range strings.SplitSeq(get("taints"), ",") {
		pair, effect, _ := strings.Cut(entry, ":")
		if key, value, found := strings.Cut(pair, "="); found && slices.Contains(effects, corev1.TaintEffect(effect)) {
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
		}
	}
	return node
}

// Fits reports whether the pod could run on the node, were that empty.
func Fits(pod *corev1.Pod, node *corev1.Node) bool {
	for name, asked := range resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}) {
		if asked.Cmp(node.Status.Allocatable[name]) > 0 {
			return false
		}
	}
	selected, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node)
	_, repelled := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, pod.Spec.Tolerations,
		func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }, false)
	return selected && !repelled
}
