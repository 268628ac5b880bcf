package clusterautoscaler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	awsTagPrefix = "k8s.io/cluster-autoscaler/node-template/"
	nvidiaGPU    = corev1.ResourceName("nvidia.com/gpu")
)

// tagKey names the tag for one value. Azure allows no slash in a key, so there it becomes an underscore.
func tagKey(cloud scalers.Cloud, kind, name string) string {
	key := awsTagPrefix + kind + "/" + name
	if cloud == scalers.Azure {
		return strings.NewReplacer("_", "~2", "/", "_").Replace(key)
	}
	return key
}

// NamesTagOf reports whether a message names the tag for a label or a resource.
func NamesTagOf(message, name string) bool {
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" \n,;:", r) })
	for _, cloud := range []scalers.Cloud{scalers.AWS, scalers.Azure} {
		if slices.Contains(words, tagKey(cloud, "label", name)) || slices.Contains(words, tagKey(cloud, "resources", name)) {
			return true
		}
	}
	return false
}

// tags describes a node in the tags that the autoscaler's provider for the group's cloud reads.
func tags(candidate scalers.Candidate) (tags []scalers.Tag, notes []string) {
	capacity, cloud := candidate.Capacity, candidate.Pool.Group.Cloud
	add := func(kind, name, value string, source v1alpha1.Source, redundant bool) {
		need := scalers.Derived
		switch {
		case source == v1alpha1.SourceOverride:
			need = scalers.Asked
		case candidate.Pool.Min == 0 && (name == string(windowsAddress) || name == corev1.LabelOSStable && value != "linux"):
			need = scalers.Required
		case redundant && source != v1alpha1.SourceAnnotation:
			need = scalers.Redundant
		}
		tags = append(tags, scalers.Tag{Key: tagKey(cloud, kind, name), Value: value, Need: need})
	}
	reportedByEKS := func(source v1alpha1.Source) bool {
		return candidate.Pool.Group.ManagedName != "" && source == v1alpha1.SourceInfrastructure
	}

	all := options(candidate.Spec.ClusterAutoscaler)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		add("autoscaling-options", name, all[name], v1alpha1.SourceOverride, false)
	}
	// Taints come before labels: without one the autoscaler starts nodes that no pending pod can use.
	taints, notes := oneTaintPerKey(capacity.Taints)
	for _, taint := range taints {
		source := capacity.Sources.Taints[string(taint.Key)]
		add("taint", string(taint.Key), fmt.Sprintf("%s:%s", taint.Value, taint.Effect), source,
			reportedByEKS(source) && learnsTaintFromEKS(candidate.Version, taint))
	}
	for _, name := range slices.Sorted(maps.Keys(capacity.Resources)) {
		if cloud == scalers.Azure && strings.Contains(string(name), "_") {
			notes = append(notes,
				fmt.Sprintf("resource %s is not in the tags, where the autoscaler would read its underscore as a slash", name))
			continue
		}
		amount := capacity.Resources[name]
		add("resources", string(name), amount.String(), capacity.Sources.Resources[name], assumesResource(capacity, name))
	}
	for _, key := range slices.Sorted(maps.Keys(capacity.Labels)) {
		source := capacity.Sources.Labels[key]
		add("label", key, capacity.Labels[key], source,
			reportedByEKS(source) || source != v1alpha1.SourceBootstrap && assumesLabel(key, capacity.Labels[key]))
	}
	slices.SortStableFunc(tags, func(a, b scalers.Tag) int { return cmp.Compare(a.Need, b.Need) })
	return tags, notes
}

// assumesResource reports whether the autoscaler gets an amount from the instance type alone. It takes the whole
// machine for allocatable.
func assumesResource(capacity *v1alpha1.Capacity, name corev1.ResourceName) bool {
	amount := capacity.Resources[name]
	_, oneType := capacity.Labels[corev1.LabelInstanceTypeStable]
	asTyped := oneType && capacity.Sources.Resources[name] == v1alpha1.SourceMachineType
	switch name {
	case corev1.ResourceCPU, corev1.ResourceMemory:
		return asTyped
	case nvidiaGPU:
		return asTyped && !amount.IsZero()
	case corev1.ResourcePods:
		return amount.Value() == 110
	default:
		return false
	}
}

func assumesLabel(key, value string) bool {
	switch key {
	case corev1.LabelOSStable:
		return value == "linux"
	case corev1.LabelArchStable, corev1.LabelInstanceTypeStable, corev1.LabelTopologyRegion, corev1.LabelTopologyZone,
		"topology.ebs.csi.aws.com/zone":
		return true
	default:
		return false
	}
}

// oneTaintPerKey keeps the strictest effect of each key, since a tag is named after the key alone.
func oneTaintPerKey(taints []v1alpha1.Taint) (kept []v1alpha1.Taint, notes []string) {
	strictness := []corev1.TaintEffect{
		corev1.TaintEffectNoExecute, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule,
	}
	for _, taint := range slices.SortedFunc(slices.Values(taints), func(a, b v1alpha1.Taint) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), slices.Index(strictness, a.Effect)-slices.Index(strictness, b.Effect))
	}) {
		if len(kept) > 0 && kept[len(kept)-1].Key == taint.Key {
			notes = append(notes,
				fmt.Sprintf("taint %s:%s is not in the tags, which hold one effect for each key", taint.Key, taint.Effect))
			continue
		}
		kept = append(kept, taint)
	}
	return kept, notes
}
