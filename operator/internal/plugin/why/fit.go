package why

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	resourcehelper "k8s.io/component-helpers/resource"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
)

// usualShare is about how much of a machine's memory is left to pods.
const usualShare = 0.9

// assumed are the resources that a scaler has a figure of its own for.
var assumed = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods}

// wholeMachine are the sources of an amount that nothing has been taken off.
var wholeMachine = []v1alpha1.Source{v1alpha1.SourceMachineType, v1alpha1.SourceInfrastructure, v1alpha1.SourceDefault}

// fit judges a pod against the node that a pool would start.
type fit struct {
	*Answer
	*Subject
	pool     *Pool
	binding  *v1alpha1.ScalerBinding
	scaler   scalers.Scaler
	capacity *v1alpha1.Capacity
	node     *corev1.Node
	// needs are the labels and resources that the pod depends on.
	needs []string
}

func newFit(answer *Answer, subject *Subject, pool *Pool, scaler scalers.Scaler) *fit {
	capacity := pool.Binding.Status.Capacity
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{
		Name: "new", Labels: labels.Merge(capacity.Labels, labels.Set{corev1.LabelHostname: "new"}),
	}}
	for _, taint := range capacity.Taints {
		if pool.Settings != nil && slices.Contains(pool.Settings.IgnoredTaints, string(taint.Key)) {
			continue
		}
		node.Spec.Taints = append(node.Spec.Taints,
			corev1.Taint{Key: string(taint.Key), Value: string(taint.Value), Effect: taint.Effect})
	}
	return &fit{
		Answer: answer, Subject: subject, pool: pool, binding: pool.Binding, scaler: scaler, capacity: capacity, node: node,
	}
}

// unmet blocks the pod, unless the scaler goes by something else for one of the labels or resources in question.
func (f *fit) unmet(kind string, names []string, format string, args ...any) {
	other := ""
	picker, picks := f.scaler.(scalers.MachinePicker)
	for _, name := range names {
		_, label := f.node.Labels[name]
		_, offered := f.capacity.Resources[corev1.ResourceName(name)]
		switch {
		case picks && picker.PicksLabel(name):
			other = picker.PickerName() + " picks its own machines"
		case !label && (!offered || f.unannotated(corev1.ResourceName(name))) &&
			ptr.Deref(f.binding.Status.Replicas, 0) > 0:
			other = "the scaler goes by the nodes that the pool has now"
		case !label && strings.HasSuffix(name, "/zone") && f.pool.Settings != nil &&
			f.pool.Settings.Cloud != scalers.ClusterAPI:
			other = "the autoscaler assumes one of the group's zones, and the cloud may start the node in another"
		}
	}
	if other == "" {
		f.block(kind, format, args...)
		return
	}
	if f.note("%s; but %s", fmt.Sprintf(format, args...), other); f.CouldWake == Yes {
		f.CouldWake = Unknown
	}
}

// unannotated reports a resource that cluster-autoscaler cannot be told of in the pool's mode.
func (f *fit) unannotated(name corev1.ResourceName) bool {
	return f.binding.Status.Mode == v1alpha1.ModeClusterAPI && !clusterautoscaler.Annotates(f.capacity, name)
}

// has says what the node has under a label's key.
func (f *fit) has(key string) string {
	if value, present := f.node.Labels[key]; present {
		return fmt.Sprintf("its nodes have %s=%s (from %s)", key, value, f.capacity.Sources.Labels[key])
	}
	if strings.HasSuffix(key, "/zone") {
		return "no zone is published for it"
	}
	return fmt.Sprintf("no label %s is published; if its nodes get that some other way, add it to spec.capacity.labels",
		key)
}

func (f *fit) checkLabels() {
	for _, key := range slices.Sorted(maps.Keys(f.Pod.Spec.NodeSelector)) {
		f.needs = append(f.needs, key)
		if value, present := f.node.Labels[key]; !present || value != f.Pod.Spec.NodeSelector[key] {
			f.unmet("label", []string{key}, "the pod selects %s=%s, but %s", key, f.Pod.Spec.NodeSelector[key], f.has(key))
		}
	}
	if affinity := f.Pod.Spec.Affinity; affinity != nil && affinity.NodeAffinity != nil {
		f.checkSelector("affinity", "the pod", affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	for _, claim := range slices.Sorted(maps.Keys(f.Volumes)) {
		f.checkSelector("volume", "the volume of claim "+claim, f.Volumes[claim])
	}
}

// checkSelector names, when no term matches, each requirement that fails.
func (f *fit) checkSelector(kind, whose string, selector *corev1.NodeSelector) {
	if selector == nil {
		return
	}
	matches := func(terms ...corev1.NodeSelectorTerm) bool {
		matched, _ := schedulinghelper.MatchNodeSelectorTerms(f.node, &corev1.NodeSelector{NodeSelectorTerms: terms})
		return matched
	}
	var alternatives, keys []string
	for _, term := range selector.NodeSelectorTerms {
		var unmet []string
		for _, rule := range term.MatchExpressions {
			if f.needs = append(f.needs, rule.Key); !matches(corev1.NodeSelectorTerm{
				MatchExpressions: []corev1.NodeSelectorRequirement{rule},
			}) {
				keys = append(keys, rule.Key)
				unmet = append(unmet, fmt.Sprintf("%s %s %v, but %s", rule.Key, rule.Operator, rule.Values, f.has(rule.Key)))
			}
		}
		alternatives = append(alternatives,
			cmp.Or(strings.Join(unmet, "; and "), "a node of a certain name, which no new one has"))
	}
	if !matches(selector.NodeSelectorTerms...) {
		f.unmet(kind, keys, "%s needs %s", whose, strings.Join(alternatives, "; or else "))
	}
}

func untolerated(tolerations []corev1.Toleration, taints ...corev1.Taint) bool {
	_, found := schedulinghelper.FindMatchingUntoleratedTaint(logr.Discard(), taints, tolerations,
		func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }, true)
	return found
}

func (f *fit) checkTaints() {
	remedy := "list it in the profile's clusterAutoscaler.startupTaints"
	if external(f.binding) {
		remedy = "give its key the prefix startup-taint.cluster-autoscaler.kubernetes.io/"
	}
	for _, taint := range f.node.Spec.Taints {
		if untolerated(f.Pod.Spec.Tolerations, taint) {
			f.block("taint", "the pod does not tolerate %s (from %s); if nodes lose that once they have started, %s",
				taint.ToString(), f.capacity.Sources.Taints[taint.Key], remedy)
		}
	}
}

func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	requests[corev1.ResourcePods] = resource.MustParse("1")
	return requests
}

// daemons returns what the DaemonSets that fit the node would take of it.
func (f *fit) daemons() corev1.ResourceList {
	taken := corev1.ResourceList{}
	for _, daemon := range f.Daemons {
		if fits, _ := nodeaffinity.GetRequiredNodeAffinity(daemon).Match(f.node); !fits ||
			untolerated(daemon.Spec.Tolerations, f.node.Spec.Taints...) {
			continue
		}
		for name, amount := range requestsOf(daemon) {
			amount.Add(taken[name])
			taken[name] = amount
		}
	}
	return taken
}

func (f *fit) checkResources() {
	requests, daemons := requestsOf(f.Pod), f.daemons()
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		asked, taken, source := requests[name], daemons[name], f.capacity.Sources.Resources[name]
		offered, published := f.capacity.Resources[name]
		if asked.IsZero() {
			continue
		}
		// Without a tag for these the scaler goes by the whole machine, which is no less.
		if !slices.Contains(assumed, name) || source == v1alpha1.SourceOverride || source == v1alpha1.SourceAnnotation {
			f.needs = append(f.needs, string(name))
		}
		total, beside := asked.DeepCopy(), ""
		if total.Add(taken); !taken.IsZero() {
			beside = fmt.Sprintf(" beside the %s that DaemonSets take", readable(name, taken))
		}
		switch {
		case !published:
			f.unmet("resource", []string{string(name)},
				"the pod asks for %s %s, but none is published; if its nodes have that, add it to spec.capacity.resources",
				readable(name, asked), name)
		case total.Cmp(offered) > 0:
			f.block("resource", "the pod asks for %s %s%s, but a node offers %s (from %s)", readable(name, asked), name, beside,
				readable(name, offered), source)
		case f.unannotated(name):
			f.unmet("resource", []string{string(name)}, "the pod asks for %s %s, but in ClusterAPI mode the autoscaler "+
				"learns of one kind of device and of no huge pages; keep a node in the pool with minReplicas",
				readable(name, asked), name)
		case name == corev1.ResourceMemory && slices.Contains(wholeMachine, source) &&
			total.AsApproximateFloat64() > usualShare*offered.AsApproximateFloat64():
			f.note(
				"the pod asks for %s memory%s. %s is the whole machine's, and no node has been seen yet: "+
					"one may start and prove too small",
				readable(name, asked), beside, readable(name, offered))
		case name == corev1.ResourceMemory && source == v1alpha1.SourceBootstrap &&
			total.AsApproximateFloat64() > usualShare*offered.AsApproximateFloat64():
			f.note(
				"the pod asks for %s memory%s. %s leaves out the kubelet's reservations but not the kernel's own, "+
					"and no node has been seen yet: one may start and prove too small",
				readable(name, asked), beside, readable(name, offered))
		}
	}
}

// readable keeps 7.8Gi from being printed in thousandths of a byte.
func readable(name corev1.ResourceName, amount resource.Quantity) string {
	if amount.Format == resource.BinarySI && name != corev1.ResourceCPU && !strings.HasSuffix(amount.String(), "i") {
		return fmt.Sprintf("%.0fMi", amount.AsApproximateFloat64()/(1<<20))
	}
	return amount.String()
}

func (f *fit) checkScalersOwnRules() {
	if picker, picks := f.scaler.(scalers.MachinePicker); picks {
		f.note("%s picks a machine to fit, so resources are not judged", picker.PickerName())
	} else {
		f.checkResources()
	}
	if filter, ok := f.scaler.(scalers.PodFilter); ok {
		if err := filter.CheckPod(f.Pod, &f.binding.Spec, f.capacity); err != nil {
			f.block("label", "%v", err)
		}
	}
	if reader, ok := f.scaler.(scalers.TagReader); ok {
		f.checkTags(reader)
	}
}

func (f *fit) checkTags(reader scalers.TagReader) {
	// With a node to go by, the scaler needs nothing published.
	published := condition(f.binding, v1alpha1.ConditionCapacityPublished)
	if published.Reason == v1alpha1.ReasonPublished || ptr.Deref(f.binding.Status.Replicas, 0) > 0 {
		return
	}
	if slices.ContainsFunc(f.needs, func(name string) bool { return reader.NamesTag(published.Message, name) }) {
		f.block("tags", "%s", published.Message)
	} else {
		f.note("the scaler may not see all of this shape (%s)", published.Reason)
	}
}
