package clusterautoscaler

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

const capacityPrefix = "capacity.cluster-autoscaler.kubernetes.io/"

// accelerators are in the order of preference, since the annotations can name only one.
var accelerators = []corev1.ResourceName{
	windowsAddress, nvidiaGPU, "amd.com/gpu", "aws.amazon.com/neuron", "habana.ai/gaudi",
}

// capacityAnnotations describes a node in the annotations that Cluster API defines.
func capacityAnnotations(capacity *v1alpha1.Capacity) map[string]string {
	annotations := map[string]string{}
	for name, suffix := range map[corev1.ResourceName]string{
		corev1.ResourceCPU: "cpu", corev1.ResourceMemory: "memory", corev1.ResourceEphemeralStorage: "ephemeral-disk",
	} {
		if amount, known := capacity.Resources[name]; known {
			annotations[capacityPrefix+suffix] = amount.String()
		}
	}
	// These two are read as plain integers, so 1000 must not become 1k.
	if pods, known := capacity.Resources[corev1.ResourcePods]; known {
		annotations[capacityPrefix+"maxPods"] = strconv.FormatInt(pods.Value(), 10)
	}
	if name := accelerator(capacity); name != "" {
		count := capacity.Resources[name]
		annotations[capacityPrefix+"gpu-type"] = string(name)
		annotations[capacityPrefix+"gpu-count"] = strconv.FormatInt(count.Value(), 10)
	}

	var labels, taints []string
	for _, key := range slices.Sorted(maps.Keys(capacity.Labels)) {
		labels = append(labels, key+"="+capacity.Labels[key])
	}
	for _, taint := range capacity.Taints {
		taints = append(taints, fmt.Sprintf("%s=%s:%s", taint.Key, taint.Value, taint.Effect))
	}
	for suffix, entries := range map[string][]string{"labels": labels, "taints": taints} {
		if len(entries) > 0 {
			annotations[capacityPrefix+suffix] = strings.Join(entries, ",")
		}
	}
	return annotations
}

// keepSpelling leaves as they are the user's annotations that we have nothing to add to, so that no sync puts them
// back.
func keepSpelling(annotations, authored map[string]string) {
	for key, theirs := range authored {
		ours, published := annotations[key]
		switch {
		case !published:
		case key == capacityPrefix+"labels", key == capacityPrefix+"taints":
			// The autoscaler trims nothing, but reads a taint with or without an empty value.
			if !entriesOf(strings.ReplaceAll(ours, "=:", ":")).Equal(entriesOf(strings.ReplaceAll(theirs, "=:", ":"))) {
				continue
			}
		case key == capacityPrefix+"maxPods", key == capacityPrefix+"gpu-count", !sameAmount(ours, theirs):
			continue
		}
		annotations[key] = theirs
	}
}

func sameAmount(a, b string) bool {
	first, firstErr := resource.ParseQuantity(a)
	second, secondErr := resource.ParseQuantity(b)
	return firstErr == nil && secondErr == nil && first.Cmp(second) == 0
}

func entriesOf(list string) sets.Set[string] { return sets.New(strings.Split(list, ",")...) }

// accelerator picks the one device that the annotations can name: one that the binding sets, one that the pool's own
// annotations name, or a known one.
func accelerator(capacity *v1alpha1.Capacity) corev1.ResourceName {
	names := slices.Concat(accelerators, slices.Sorted(maps.Keys(capacity.Resources)))
	for _, source := range []v1alpha1.Source{v1alpha1.SourceOverride, v1alpha1.SourceAnnotation, ""} {
		for _, name := range names {
			count := capacity.Resources[name]
			if !count.IsZero() && strings.Contains(string(name), "/") &&
				(capacity.Sources.Resources[name] == source || source == "" && knownDevice(name)) {
				return name
			}
		}
	}
	return ""
}

func knownDevice(name corev1.ResourceName) bool {
	return slices.Contains(accelerators, name) || strings.HasPrefix(string(name), migPrefix) ||
		strings.HasPrefix(string(name), networkPrefix)
}

// unannotated names the resources that have no annotation.
func unannotated(capacity *v1alpha1.Capacity) []string {
	held := []corev1.ResourceName{
		corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage, corev1.ResourcePods,
		accelerator(capacity),
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(capacity.Resources)) {
		if amount := capacity.Resources[name]; !amount.IsZero() && !slices.Contains(held, name) {
			names = append(names, string(name))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the annotations hold one kind of device, so a pod that needs %.800s cannot wake the pool",
		strings.Join(names, ", "))}
}
