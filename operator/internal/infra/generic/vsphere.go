package generic

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

//+kubebuilder:rbac:groups=vmware.infrastructure.cluster.x-k8s.io,resources=vspheremachinetemplates,verbs=get;list;watch

// The vSphere provider (CAPV) has a kind of the same name for supervisor mode.
var (
	vSphereKind    = infra.InfrastructureKind("VSphereMachineTemplate")
	supervisorKind = schema.GroupKind{Group: "vmware." + vSphereKind.Group, Kind: vSphereKind.Kind}
)

// CAPV's API says that an unset size is the VM template's, but its code applies these.
const (
	vSphereMinCPUs   = 2
	vSphereMemoryMiB = 2048
)

// The PCI vendor ids of the makers of GPUs.
const (
	nvidiaVendor = 0x10de
	amdVendor    = 0x1002
)

type vSphere struct {
	// NumCPUs is the total, whatever numCoresPerSocket is.
	NumCPUs   int64  `json:"numCPUs"`
	MemoryMiB int64  `json:"memoryMiB"`
	DiskGiB   int64  `json:"diskGiB"`
	CloneMode string `json:"cloneMode"`
	OS        string `json:"os"`
	// PCIDevices are each a whole device or a share of a GPU.
	PCIDevices []struct {
		VendorID    int64  `json:"vendorId"`
		DeviceID    int64  `json:"deviceId"`
		VGPUProfile string `json:"vGPUProfile"`
	} `json:"pciDevices"`
}

func (s *vSphere) describe(m *machine) {
	s.describeSize(m)
	m.setUnits(disk, "diskGiB", s.DiskGiB, gib)
	// CAPV makes a linked clone whenever it may and the VM template has a snapshot, which only vCenter knows.
	if s.DiskGiB > 0 && (s.CloneMode == "" || s.CloneMode == "linkedClone") {
		m.doubt(disk, "a linked clone keeps its VM template's disk, whatever diskGiB says; if the two differ, "+
			"use cloneMode fullClone or set ephemeral-storage in spec.capacity.resources")
	}
	for _, device := range s.PCIDevices {
		switch {
		case device.VGPUProfile != "" || device.VendorID == nvidiaVendor:
			m.addGPUs(capacity.NvidiaGPU, 1)
		case device.VendorID == amdVendor:
			m.addGPUs(capacity.AMDGPU, 1)
		default:
			m.note("the PCI device with vendorId %d and deviceId %d is not taken for a GPU; "+
				"if pods ask for it, set it in spec.capacity.resources", device.VendorID, device.DeviceID)
		}
	}
	switch system := strings.ToLower(s.OS); system {
	case "", "linux", "windows":
		m.label(corev1.LabelOSStable, system)
	default:
		m.note("os %.40q is skipped: it is not Linux or Windows", s.OS)
	}
}

func (s *vSphere) describeSize(m *machine) {
	if s.MemoryMiB != 0 {
		m.setUnits(memory, "memoryMiB", s.MemoryMiB, mib)
	} else {
		m.SetBytes(memory, vSphereMemoryMiB*mib, v1alpha1.SourceDefault)
		m.note("memoryMiB is not set, so CAPV gives each machine %d MiB, whatever its VM template has", vSphereMemoryMiB)
	}
	if s.NumCPUs >= vSphereMinCPUs {
		m.setCPUs(factor{"numCPUs", s.NumCPUs})
	} else {
		m.SetCount(cpu, vSphereMinCPUs, v1alpha1.SourceDefault)
		m.note("numCPUs is not set to %d or more, so CAPV gives each machine %[1]d cpus, whatever its VM template has",
			vSphereMinCPUs)
	}
}

// vSphereSupervisor only names a VM class, whose size CAPV puts in the status.
type vSphereSupervisor struct{}

func (*vSphereSupervisor) describe(m *machine) {
	m.unknown("imageName decides the size of the disk", disk)
	m.label(corev1.LabelTopologyZone, m.location(byName))
}
