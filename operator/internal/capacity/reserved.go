package capacity

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/cpuset"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// These bound the work of parsing, which an exponent or a range of cpus could make endless.
var (
	quantity = regexp.MustCompile(`^\+?[\d.]{1,24}([A-Za-z]{1,2}|[eE]\d{1,2})?$`)
	cpuList  = regexp.MustCompile(`^\d{1,4}([-,]\d{1,4})*$`)
)

// Quantity parses an amount that is not negative.
func (a Amount) Quantity() (_ resource.Quantity, valid bool) {
	if !quantity.MatchString(string(a)) {
		return resource.Quantity{}, false
	}
	parsed, err := resource.ParseQuantity(string(a))
	return parsed, err == nil
}

// signals are the eviction thresholds that the kubelet takes off what a node offers.
var signals = map[corev1.ResourceName]string{
	corev1.ResourceMemory: "memory.available", corev1.ResourceEphemeralStorage: "nodefs.available",
}

// reservable are the resources that the kubelet holds some of back.
var reservable = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage}

// effectiveConfig is what the kubelet will run with: the flags, over the pool's configuration, over the defaults of
// the image or the distribution.
func effectiveConfig(in *Inputs, windows bool) KubeletConfig {
	kubelet := &in.Kubelet
	base, whole := kubelet.Defaults, kubelet.ReplacesConfig
	if image := in.imageConfig(); image != nil {
		base, whole = *image, true
		// The pod limit is set apart, because it has another source.
		base.MaxPods = 0
	}
	config := base.merged(&kubelet.Config)

	// A pool that speaks of no reservation runs on the cluster's own kubelet configuration, which is out of sight.
	if whole || config.reserves() || kubelet.flags.reserves() || kubelet.Config.EvictionHard != nil {
		if config.EvictionHard == nil || config.MergeDefaultEviction {
			defaults := Amounts{"memory.available": "100Mi", "nodefs.available": "10%"}
			if windows {
				defaults["memory.available"] = "500Mi"
			}
			config.EvictionHard = defaults.merged(config.EvictionHard)
		}
	} else {
		config.EvictionHard = nil
	}
	return config.replaced(&kubelet.flags)
}

// limitPods applies the kubelet's two limits, of which the lower counts.
func (e *estimate) limitPods(config *KubeletConfig) {
	if config.MaxPods > 0 {
		e.SetCount(corev1.ResourcePods, config.MaxPods, v1alpha1.SourceBootstrap)
	}
	byCores := min(config.PodsPerCore, math.MaxInt32) * e.Resources.Cpu().Value()
	if byCores > 0 && byCores < e.Resources.Pods().Value() {
		e.SetCount(corev1.ResourcePods, byCores, v1alpha1.SourceBootstrap)
	}
}

// reserve turns the machine's capacity into what is allocatable.
func (e *estimate) reserve(config *KubeletConfig, hugePages map[int64]int64) {
	var inHugePages float64
	for size, count := range hugePages {
		name := corev1.ResourceHugePagesPrefix + resource.NewQuantity(size, resource.BinarySI).String()
		e.SetBytes(corev1.ResourceName(name), size*count, v1alpha1.SourceBootstrap)
		inHugePages += float64(size * count)
	}
	for _, name := range reservable {
		amount, known := e.Resources[name]
		if !known {
			continue
		}
		whole := amount.AsApproximateFloat64()
		held := e.heldBack(config, name, whole)
		if name == corev1.ResourceMemory {
			held += inHugePages
		}
		if held == 0 {
			continue
		}
		left := rounded(name, max(whole-held, 0))
		e.SetResource(name, left, v1alpha1.SourceBootstrap)
		if left.IsZero() {
			e.doubt(name, "the kubelet's reservations leave none of the machine's %s %s, so no pod fits; lower them",
				amount.String(), name)
			continue
		}
		e.reduced = append(e.reduced, reduction{name, amount})
	}
	for _, amounts := range []Amounts{config.KubeReserved, config.SystemReserved, config.EvictionHard} {
		if slices.ContainsFunc(slices.Collect(maps.Keys(amounts)), func(key string) bool {
			return isTemplate(key) || strings.ContainsAny(key, "=<>: ")
		}) {
			e.doubt(corev1.ResourceMemory, "%san entry of the kubelet's reservations is skipped: it is a template, or is "+
				"not of the form memory=1Gi or memory.available<1Gi; %s", e.origin, orOverride)
		}
	}
}

// heldBack adds up what pods cannot have of a resource, in cpus or in bytes.
func (e *estimate) heldBack(config *KubeletConfig, name corev1.ResourceName, whole float64) (held float64) {
	skipped := func(setting string) {
		// The value is not quoted, since it may hold a secret.
		e.doubt(name, "%sthe kubelet's %s is not taken off %s: it is not valid, or only the node fills it in; %s",
			e.origin, setting, name, orOverride)
	}
	if list := strings.ReplaceAll(string(config.ReservedSystemCPUs), " ", ""); name == corev1.ResourceCPU && list != "" {
		if cpuList.MatchString(list) {
			if cpus, err := cpuset.Parse(list); err == nil {
				// It replaces the cpu of both other reservations.
				return float64(cpus.Size())
			}
		}
		skipped("reserved-cpus")
	}
	add := func(setting string, amount Amount) {
		if amount == "" {
			return
		}
		if parsed, valid := amount.Quantity(); valid {
			held += parsed.AsApproximateFloat64()
			return
		}
		skipped(setting)
	}
	add("kube-reserved", config.KubeReserved[string(name)])
	add("system-reserved", config.SystemReserved[string(name)])
	signal, evicts := signals[name]
	if !evicts {
		return held
	}
	threshold := config.EvictionHard[signal]
	number, isShare := strings.CutSuffix(string(threshold), "%")
	switch percent, err := strconv.ParseFloat(number, 64); {
	// To the kubelet, 100% turns a threshold off.
	case threshold == "100%":
	case isShare && err == nil && percent >= 0 && percent <= 100:
		held += whole * percent / 100
	default:
		add("eviction-hard", threshold)
	}
	return held
}

// rounded keeps an amount readable: in millicpus, or down to whole Mi.
func rounded(name corev1.ResourceName, amount float64) resource.Quantity {
	if name == corev1.ResourceCPU {
		return *resource.NewMilliQuantity(int64(math.Round(amount*1000)), resource.DecimalSI)
	}
	return *resource.NewQuantity(int64(math.Round(amount))>>20<<20, resource.BinarySI)
}

// reduction is a resource that reservations were taken off, with the machine's amount.
type reduction struct {
	name  corev1.ResourceName
	whole resource.Quantity
}

func (r reduction) String() string { return fmt.Sprintf("%s %s", r.whole.String(), r.name) }
