package capacity

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	// migLabel has NVIDIA's MIG manager cut each card into slices.
	migLabel         = "nvidia.com/mig.config"
	migStrategyLabel = "nvidia.com/mig.strategy"
	migPrefix        = "nvidia.com/mig-"
)

// migUniform matches the MIG manager's own layouts that have one size of slice, by its compute units and its memory.
var migUniform = regexp.MustCompile(`^all-(([1-7])g\.([1-9]\d{0,2})gb)$`)

// slice adds the slices that the MIG label asks for. The device plugin's strategy decides what they are called, and a
// pool seldom says which that is. Both names are then published, since leaving one out could keep the pool asleep.
func (e *estimate) slice(labels *Shape, cardMiB int64, seen Observation) {
	layout, source := labels.Labels[migLabel], labels.Sources.Labels[migLabel]
	cards := e.Resources[NvidiaGPU]
	if layout == "" || layout == "all-disabled" || cards.IsZero() ||
		hasSlices(seen.Allocatable) || seen.Allocatable[NvidiaGPU] > cards.MilliValue() {
		return
	}
	profile, perCard := slicesPerCard(layout, cardMiB)
	if perCard == 0 {
		e.Note("the label %s cuts the GPUs into slices that are not known until a node has been seen; set them and %s "+
			"in spec.capacity.resources", migLabel, NvidiaGPU)
		return
	}
	name, count := corev1.ResourceName(migPrefix+profile), perCard*cards.Value()
	switch labels.Labels[migStrategyLabel] {
	case "single":
		e.SetCount(NvidiaGPU, count, source)
	case "mixed":
		e.SetCount(NvidiaGPU, 0, source)
		e.SetCount(name, count, source)
	default:
		e.SetCount(name, count, source)
		e.doubt(NvidiaGPU, "the label %s cuts the GPUs into %d slices, whose name depends on the device plugin's MIG "+
			"strategy; in spec.capacity.resources set %s to 0 if that is mixed, or to %[2]d if it is single", migLabel, count,
			NvidiaGPU)
	}
}

// slicesPerCard divides a card's seven compute units and its memory. It returns 0 if it cannot tell.
func slicesPerCard(layout string, cardMiB int64) (profile string, count int64) {
	parts := migUniform.FindStringSubmatch(layout)
	if parts == nil {
		return "", 0
	}
	units, _ := strconv.ParseInt(parts[2], 10, 64)
	gigabytes, _ := strconv.ParseFloat(parts[3], 64)
	if cardMiB == 0 && units >= 3 {
		// Only smaller slices come in sizes that use up the memory first.
		return parts[1], 7 / units
	}
	return parts[1], min(7/units, int64(math.Round(float64(cardMiB)/1024/gigabytes)))
}

func isSlice(name corev1.ResourceName) bool { return strings.HasPrefix(string(name), migPrefix) }

func hasSlices(allocatable map[corev1.ResourceName]int64) bool {
	for name, milli := range allocatable {
		if isSlice(name) && milli > 0 {
			return true
		}
	}
	return false
}
