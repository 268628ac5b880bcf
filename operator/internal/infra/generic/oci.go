package generic

import (
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

type oci struct {
	Shape       string `json:"shape"`
	ShapeConfig struct {
		OCPUs       capacity.Amount `json:"ocpus"`
		MemoryInGBs capacity.Amount `json:"memoryInGBs"`
	} `json:"shapeConfig"`
	BootVolumeSizeInGBs capacity.Amount `json:"bootVolumeSizeInGBs"`
}

var (
	ociFlexible = regexp.MustCompile(`\.(Flex|Generic)$`)
	ociArm      = regexp.MustCompile(`^[VB]M\.Standard\.(A\d+|Ampere)\.`)
	// A GPU shape ends in its number of cards, as VM.GPU.A10.2 does.
	ociGPUs = regexp.MustCompile(`^[VB]M\.GPU[^.]*\.(?:(MI)?[^.]+\.)?(\d{1,2})$`)
	// An OCPU is two cpus on x86. On Arm it depends on the series.
	ociArmCPUs = map[string]int64{"A1": 1, "A2": 2}
)

func (s *oci) describe(m *machine) {
	perOCPU := int64(2)
	if arm := ociArm.FindStringSubmatch(s.Shape); arm != nil {
		m.label(corev1.LabelArchStable, "arm64")
		perOCPU = ociArmCPUs[arm[1]]
	}
	if ociFlexible.MatchString(s.Shape) {
		m.setDecimal(memory, "shapeConfig.memoryInGBs", s.ShapeConfig.MemoryInGBs, gib)
		if perOCPU > 0 {
			m.setDecimal(cpu, "shapeConfig.ocpus", s.ShapeConfig.OCPUs, perOCPU)
		} else {
			m.unknown(fmt.Sprintf("shape %.60q does not say how many cpus an OCPU is", s.Shape), cpu)
		}
	} else {
		m.unknown(fmt.Sprintf("shape %.60q is not flexible, and only OCI knows its size", s.Shape), cpu, memory)
	}
	m.setDecimal(disk, "bootVolumeSizeInGBs", s.BootVolumeSizeInGBs, gib)
	if gpus := ociGPUs.FindStringSubmatch(s.Shape); gpus != nil {
		name := capacity.NvidiaGPU
		if gpus[1] != "" {
			name = capacity.AMDGPU
		}
		m.setDecimal(name, "shape", capacity.Amount(gpus[2]), 1)
	}
	m.label(corev1.LabelInstanceTypeStable, s.Shape)
	// A failure domain is only a number. The zone is its availability domain, without the tenancy's prefix.
	m.label(corev1.LabelTopologyZone, m.location(func(domain clusterv1.FailureDomain) string {
		name := domain.Attributes["AvailabilityDomain"]
		return name[strings.Index(name, ":")+1:]
	}))
}
