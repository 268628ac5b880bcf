package azure

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// A SKU counts its GPUs, but does not name their maker, and counts FPGAs among them.
var (
	amdSizes  = regexp.MustCompile(`(?i)_NV\d+as_v4$|V620|V710|MI\d{3}`)
	fpgaSizes = regexp.MustCompile(`(?i)^Standard_NP`)
)

// MachineSpec is what a pool and a machine template both say of a machine. It is exported so that it can be inlined.
type MachineSpec struct {
	VMSize string          `json:"vmSize"`
	Image  json.RawMessage `json:"image"`
	OSDisk struct {
		OSType     string `json:"osType"`
		DiskSizeGB int64  `json:"diskSizeGB"`
	} `json:"osDisk"`
	DataDisks []struct {
		DiskSizeGB int64 `json:"diskSizeGB"`
		// LUN is filled in by CAPZ if it is left out.
		LUN int32 `json:"lun"`
	} `json:"dataDisks"`
}

func (s *MachineSpec) windows() bool { return strings.EqualFold(s.OSDisk.OSType, "Windows") }

type size struct {
	cpu, memoryMiB, gpus int64
	architecture         string
}

// sizesIn lists a location's machine sizes by their names in lower case.
func (a *account) sizesIn(ctx context.Context, location string) (map[string]size, error) {
	return a.sizes.Get(location, func() (map[string]size, error) {
		sizes := map[string]size{}
		filter := fmt.Sprintf("location eq '%s'", strings.ReplaceAll(location, "'", "''"))
		err := eachItem(ctx, a.skus.NewListPager(&armcompute.ResourceSKUsClientListOptions{Filter: &filter}),
			func(page armcompute.ResourceSKUsClientListResponse) []*armcompute.ResourceSKU { return page.Value },
			func(sku *armcompute.ResourceSKU) error {
				if sku.ResourceType == nil || slices.Contains(sku.Capabilities, nil) {
					return errIncomplete
				}
				if *sku.ResourceType == "virtualMachines" {
					sizes[strings.ToLower(ptr.Deref(sku.Name, ""))] = sizeOf(sku)
				}
				return nil
			})
		if err == nil && len(sizes) == 0 {
			err = fmt.Errorf("it lists none in %s", location)
		}
		if err != nil {
			return nil, unavailable("list machine sizes", err)
		}
		return sizes, nil
	})
}

func sizeOf(sku *armcompute.ResourceSKU) size {
	capabilities := map[string]string{}
	for _, capability := range sku.Capabilities {
		capabilities[ptr.Deref(capability.Name, "")] = ptr.Deref(capability.Value, "")
	}
	number := func(name string) float64 {
		value, _ := strconv.ParseFloat(capabilities[name], 64)
		return value
	}
	described := size{
		cpu: int64(number("vCPUs")), memoryMiB: int64(number("MemoryGB") * 1024), gpus: int64(math.Ceil(number("GPUs"))),
		architecture: map[string]string{"x64": "amd64", "Arm64": "arm64"}[capabilities["CpuArchitectureType"]],
	}
	// A constrained size has fewer cpus than the size that it is cut from.
	if available := int64(number("vCPUsAvailable")); available > 0 {
		described.cpu = available
	}
	return described
}

func (a *account) describe(
	ctx context.Context, location string, spec *MachineSpec, zones []string,
) (capacity.Machine, error) {
	machine := spec.describe(location, zones)
	sizes, err := a.sizesIn(ctx, location)
	if err != nil {
		return machine, err
	}
	if found := sizes[strings.ToLower(spec.VMSize)]; found.cpu > 0 && found.memoryMiB > 0 {
		describeSize(&machine, found, spec.VMSize)
	} else {
		machine.Unknown = fmt.Sprintf("Azure lists no machine size %q in %s", spec.VMSize, location)
	}
	return machine, nil
}

// describe gives all that is known without asking Azure.
func (s *MachineSpec) describe(location string, zones []string) capacity.Machine {
	machine := capacity.Machine{Types: []string{s.VMSize}, Image: digest.Of(s.Image)}
	if s.OSDisk.DiskSizeGB > 0 {
		machine.SetBytes(corev1.ResourceEphemeralStorage, s.OSDisk.DiskSizeGB<<30, v1alpha1.SourceInfrastructure)
	}
	machine.Disks.Volumes = map[string]int64{}
	for _, disk := range s.DataDisks {
		machine.Disks.Volumes[fmt.Sprint("/dev/disk/azure/scsi1/lun", disk.LUN)] = disk.DiskSizeGB << 30
	}
	if s.OSDisk.OSType != "" {
		machine.SetLabel(corev1.LabelOSStable, strings.ToLower(s.OSDisk.OSType), v1alpha1.SourceInfrastructure)
	}
	machine.SetLabel(corev1.LabelInstanceTypeStable, s.VMSize, v1alpha1.SourceInfrastructure)
	machine.SetLabel(corev1.LabelTopologyRegion, location, v1alpha1.SourceInfrastructure)
	named := make([]string, len(zones))
	for i, zone := range zones {
		named[i] = location + "-" + zone
	}
	machine.SetZones(named, "topology.disk.csi.azure.com/zone")
	return machine
}

func describeSize(machine *capacity.Machine, found size, name string) {
	machine.SetCount(corev1.ResourceCPU, found.cpu, v1alpha1.SourceMachineType)
	machine.SetBytes(corev1.ResourceMemory, found.memoryMiB<<20, v1alpha1.SourceMachineType)
	if found.architecture != "" {
		machine.SetLabel(corev1.LabelArchStable, found.architecture, v1alpha1.SourceMachineType)
	}
	switch {
	case found.gpus == 0:
	case fpgaSizes.MatchString(name):
		machine.Note("%s has FPGAs and no GPUs; if pods ask for them, set their resource in spec.capacity.resources", name)
	case amdSizes.MatchString(name):
		machine.SetCount(capacity.AMDGPU, found.gpus, v1alpha1.SourceMachineType)
		// The autoscaler takes every GPU for NVIDIA's unless it is told that there is none.
		machine.SetCount(capacity.NvidiaGPU, 0, v1alpha1.SourceMachineType)
	default:
		machine.SetCount(capacity.NvidiaGPU, found.gpus, v1alpha1.SourceMachineType)
	}
}
