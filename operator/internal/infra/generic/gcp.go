package generic

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

type gcp struct {
	InstanceType string `json:"instanceType"`
	// RootDeviceSize has a default in the API's comment, which no code applies.
	RootDeviceSize    int64 `json:"rootDeviceSize"`
	GuestAccelerators []struct {
		Type  string `json:"type"`
		Count int64  `json:"count"`
	} `json:"guestAccelerators"`
}

// What the name of a machine type says.
var (
	gcpCustom     = regexp.MustCompile(`^(?:\w+-)?custom-(\d+|micro|small|medium)-(\d+)(?:-ext)?$`)
	gcpPredefined = regexp.MustCompile(`^\w+-(?:standard|highmem|highcpu)-(\d+)(?:-lssd)?$`)
	gcpGPUs       = regexp.MustCompile(`^a\w+-\w+gpu-(\d{1,2})g\b`)
	gcpArm        = regexp.MustCompile(`^(t2a|c4a|n4a|a4x)-`)
)

func (s *gcp) describe(m *machine) {
	m.unknown(fmt.Sprintf("instanceType %.60q does not spell out its size", s.InstanceType), cpu, memory)
	if size := gcpCustom.FindStringSubmatch(s.InstanceType); size != nil {
		if slices.Contains([]string{"micro", "small", "medium"}, size[1]) {
			size[1] = "2" // Every shared-core E2 shows two cpus.
		}
		m.setDecimal(cpu, "instanceType", capacity.Amount(size[1]), 1)
		m.setDecimal(memory, "instanceType", capacity.Amount(size[2]), mib)
	} else if size := gcpPredefined.FindStringSubmatch(s.InstanceType); size != nil {
		m.setDecimal(cpu, "instanceType", capacity.Amount(size[1]), 1)
	}
	m.setUnits(disk, "rootDeviceSize", s.RootDeviceSize, gib)
	s.describeGPUs(m)
	m.label(corev1.LabelInstanceTypeStable, s.InstanceType)
	if gcpArm.MatchString(s.InstanceType) {
		m.label(corev1.LabelArchStable, "arm64")
	}
	zone := m.location(byName)
	m.label(corev1.LabelTopologyZone, zone)
	m.label("topology.gke.io/zone", zone)
	m.label(corev1.LabelTopologyRegion, m.location(func(zone clusterv1.FailureDomain) string {
		return zone.Name[:max(strings.LastIndex(zone.Name, "-"), 0)]
	}))
}

func (s *gcp) describeGPUs(m *machine) {
	for i, accelerator := range s.GuestAccelerators {
		if strings.HasPrefix(path.Base(accelerator.Type), "nvidia-") && accelerator.Count > 0 && accelerator.Count <= 64 {
			m.addGPUs(capacity.NvidiaGPU, accelerator.Count)
		} else {
			m.note("guestAccelerators[%d] is skipped: it is not a number of NVIDIA's GPUs; if pods ask for it, set it in "+
				"spec.capacity.resources", i)
		}
	}
	switch gpus := gcpGPUs.FindStringSubmatch(s.InstanceType); {
	case gpus != nil:
		m.setDecimal(capacity.NvidiaGPU, "instanceType", capacity.Amount(gpus[1]), 1)
	case len(s.GuestAccelerators) == 0 && (strings.HasPrefix(s.InstanceType, "g2-") ||
		strings.HasPrefix(s.InstanceType, "g4-")):
		m.doubt(capacity.NvidiaGPU, "instanceType does not say how many GPUs it has; set %s in spec.capacity.resources",
			capacity.NvidiaGPU)
	}
}
