// Package vsphere describes the machines of Cluster API's vSphere provider (CAPV), whose templates have no status.
package vsphere

import (
	"fmt"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// In supervisor mode CAPV has a kind of the same name in another group. That one has a status, and needs no describer.
//+kubebuilder:rbac:groups=vmware.infrastructure.cluster.x-k8s.io,resources=vspheremachinetemplates,verbs=get;list;watch

// CAPV's API says that an unset size is the VM template's, but its code applies these.
const (
	minCPUs          = 2
	defaultMemoryMiB = 2048
)

// The PCI vendor ids of the makers of GPUs.
const (
	nvidia = 0x10de
	amd    = 0x1002
)

// MachineSpec implements infra.MachineDescriber. These fields are the same in v1beta1 and v1beta2.
type MachineSpec struct {
	// NumCPUs is the total, whatever numCoresPerSocket is.
	NumCPUs    int64       `json:"numCPUs"`
	MemoryMiB  int64       `json:"memoryMiB"`
	DiskGiB    int64       `json:"diskGiB"`
	CloneMode  string      `json:"cloneMode"`
	OS         string      `json:"os"`
	PCIDevices []pciDevice `json:"pciDevices"`
}

// pciDevice is either a whole device or a share of a GPU.
type pciDevice struct {
	VendorID    int64  `json:"vendorId"`
	DeviceID    int64  `json:"deviceId"`
	VGPUProfile string `json:"vGPUProfile"`
}

// Kind implements infra.MachineDescriber.
func (*MachineSpec) Kind() schema.GroupKind {
	return infra.InfrastructureKind("VSphereMachineTemplate")
}

// DescribeMachine implements infra.MachineDescriber.
func (s *MachineSpec) DescribeMachine() capacity.Machine {
	var machine capacity.Machine
	s.describeSize(&machine)
	s.describeDisk(&machine)
	s.describeGPUs(&machine)
	switch system := strings.ToLower(s.OS); system {
	case "":
	case "linux", "windows":
		machine.SetLabel(corev1.LabelOSStable, system, v1alpha1.SourceInfrastructure)
	default:
		machine.Note("the template's os %.40q is skipped: it is not Linux or Windows", s.OS)
	}
	return machine
}

func (s *MachineSpec) describeSize(machine *capacity.Machine) {
	switch {
	case s.MemoryMiB < 0 || s.MemoryMiB > math.MaxInt64>>20:
		machine.Unknown = fmt.Sprintf("memoryMiB is %d, which no machine can have", s.MemoryMiB)
		return
	case s.MemoryMiB == 0:
		machine.SetBytes(corev1.ResourceMemory, defaultMemoryMiB<<20, v1alpha1.SourceDefault)
		machine.Note("memoryMiB is not set, so CAPV gives each machine %d MiB, whatever its VM template has",
			defaultMemoryMiB)
	default:
		machine.SetBytes(corev1.ResourceMemory, s.MemoryMiB<<20, v1alpha1.SourceInfrastructure)
	}
	if s.NumCPUs >= minCPUs {
		machine.SetCount(corev1.ResourceCPU, s.NumCPUs, v1alpha1.SourceInfrastructure)
		return
	}
	machine.SetCount(corev1.ResourceCPU, minCPUs, v1alpha1.SourceDefault)
	machine.Note("numCPUs is not set to %d or more, so CAPV gives each machine %[1]d cpus, whatever its VM template has",
		minCPUs)
}

func (s *MachineSpec) describeDisk(machine *capacity.Machine) {
	switch {
	case s.DiskGiB < 0:
		machine.Note("diskGiB is skipped: %d is not a size; set ephemeral-storage in spec.capacity.resources", s.DiskGiB)
	case s.DiskGiB > 0:
		machine.SetBytes(corev1.ResourceEphemeralStorage, s.DiskGiB<<30, v1alpha1.SourceInfrastructure)
		// CAPV makes a linked clone whenever it may and the VM template has a snapshot, which only vCenter knows.
		if s.CloneMode == "" || s.CloneMode == "linkedClone" {
			machine.Note("a linked clone keeps its VM template's disk, whatever diskGiB says; if the two differ, " +
				"use cloneMode fullClone or set ephemeral-storage in spec.capacity.resources")
		}
	}
}

func (s *MachineSpec) describeGPUs(machine *capacity.Machine) {
	counts := map[corev1.ResourceName]int64{}
	for _, device := range s.PCIDevices {
		switch {
		case device.VGPUProfile != "" || device.VendorID == nvidia:
			counts[capacity.NvidiaGPU]++
		case device.VendorID == amd:
			counts[capacity.AMDGPU]++
		default:
			machine.Note("the PCI device with vendorId %d and deviceId %d is not taken for a GPU; "+
				"if pods ask for it, set it in spec.capacity.resources", device.VendorID, device.DeviceID)
		}
	}
	for name, count := range counts {
		machine.SetCount(name, count, v1alpha1.SourceInfrastructure)
	}
}
