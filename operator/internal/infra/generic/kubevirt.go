package generic

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// kubeVirt follows KubeVirt's own rules for a VirtualMachine.
type kubeVirt struct {
	VirtualMachineTemplate struct {
		Spec virtualMachine `json:"spec"`
	} `json:"virtualMachineTemplate"`
}

type virtualMachine struct {
	Instancetype        *struct{} `json:"instancetype"`
	DataVolumeTemplates []struct {
		Metadata named `json:"metadata"`
		Spec     struct {
			Storage withResources `json:"storage"`
			PVC     withResources `json:"pvc"`
		} `json:"spec"`
	} `json:"dataVolumeTemplates"`
	Template struct {
		Spec struct {
			Architecture string   `json:"architecture"`
			Domain       vmDomain `json:"domain"`
			Volumes      []struct {
				Name       string `json:"name"`
				DataVolume named  `json:"dataVolume"`
			} `json:"volumes"`
		} `json:"spec"`
	} `json:"template"`
}

type vmDomain struct {
	Resources vmResources `json:"resources"`
	CPU       struct {
		Sockets int64 `json:"sockets"`
		Cores   int64 `json:"cores"`
		Threads int64 `json:"threads"`
	} `json:"cpu"`
	Memory struct {
		Guest capacity.Amount `json:"guest"`
	} `json:"memory"`
	Devices struct {
		Disks       []vmDisk     `json:"disks"`
		GPUs        []hostDevice `json:"gpus"`
		HostDevices []hostDevice `json:"hostDevices"`
	} `json:"devices"`
}

type (
	named struct {
		Name string `json:"name"`
	}
	withResources struct {
		Resources vmResources `json:"resources"`
	}
	vmResources struct {
		Requests map[string]capacity.Amount `json:"requests"`
		Limits   map[string]capacity.Amount `json:"limits"`
	}
	vmDisk struct {
		Name      string    `json:"name"`
		BootOrder int64     `json:"bootOrder"`
		CDROM     *struct{} `json:"cdrom"`
	}
	// hostDevice has the resource's name on the host, whose domain says who made the device.
	hostDevice struct {
		Name       string `json:"name"`
		DeviceName string `json:"deviceName"`
	}
)

// notAGPU matches the other PCI functions that makers of GPUs have.
var notAGPU = regexp.MustCompile(`(?i)audio|switch|usb|connectx|bluefield|mlx`)

func (s *kubeVirt) describe(m *machine) {
	vm := &s.VirtualMachineTemplate.Spec
	domain := &vm.Template.Spec.Domain
	if vm.Instancetype != nil {
		m.unknown("instancetype names a size that only the hosting cluster knows", cpu, memory)
	} else {
		domain.describeCPUs(m)
		domain.describeMemory(m)
	}
	vm.describeDisk(m)
	m.label(corev1.LabelArchStable, vm.Template.Spec.Architecture)
	for _, device := range slices.Concat(domain.Devices.GPUs, domain.Devices.HostDevices) {
		gpu := corev1.ResourceName(strings.Split(device.DeviceName, "/")[0] + "/gpu")
		if (gpu == capacity.NvidiaGPU || gpu == capacity.AMDGPU) && !notAGPU.MatchString(device.DeviceName) {
			m.addGPUs(gpu, 1)
		} else {
			m.note("the device %.60q is not taken for a GPU of NVIDIA's or AMD's; if pods ask for it, set it in "+
				"spec.capacity.resources", cmp.Or(device.DeviceName, device.Name))
		}
	}
}

func (d *vmDomain) describeCPUs(m *machine) {
	field, given := "domain.resources.limits.cpu", d.Resources.Limits["cpu"]
	if given == "" {
		field, given = "domain.resources.requests.cpu", d.Resources.Requests["cpu"]
	}
	switch amount, valid := given.Quantity(); {
	case cmp.Or(d.CPU.Sockets, d.CPU.Cores, d.CPU.Threads) != 0:
		m.setCPUs(factor{"domain.cpu.sockets", cmp.Or(d.CPU.Sockets, 1)}, factor{"domain.cpu.cores", cmp.Or(d.CPU.Cores, 1)},
			factor{"domain.cpu.threads", cmp.Or(d.CPU.Threads, 1)})
	case given == "":
		// The hosting cluster may have a default of its own.
		m.unknown("domain.cpu.cores is not set", cpu)
	case valid && amount.CmpInt64(largest) <= 0:
		// A guest gets whole cpus, so Value rounds up as KubeVirt does.
		m.setCPUs(factor{field, amount.Value()})
	default:
		m.unknown(fmt.Sprintf("%s is %.40q, which is not a number of cpus", field, given), cpu)
	}
}

func (d *vmDomain) describeMemory(m *machine) {
	switch request, limit := d.Resources.Requests["memory"], d.Resources.Limits["memory"]; {
	case d.Memory.Guest == "" && request != "":
		m.setQuantity(memory, "domain.resources.requests.memory", request)
	case d.Memory.Guest == "" && limit != "":
		m.setQuantity(memory, "domain.resources.limits.memory", limit)
	default:
		m.setQuantity(memory, "domain.memory.guest", d.Memory.Guest)
	}
}

func (vm *virtualMachine) describeDisk(m *machine) {
	spec := &vm.Template.Spec
	var boot vmDisk
	for _, candidate := range spec.Domain.Devices.Disks {
		if candidate.CDROM == nil && (boot.Name == "" || bootsBefore(candidate.BootOrder, boot.BootOrder)) {
			boot = candidate
		}
	}
	for _, volume := range spec.Volumes {
		// KubeVirt gives a disk to each volume that has none, after those that are listed.
		if boot.Name = cmp.Or(boot.Name, volume.Name); volume.Name != boot.Name {
			continue
		}
		for i, template := range vm.DataVolumeTemplates {
			if name := template.Metadata.Name; name != "" && name == volume.DataVolume.Name {
				m.setQuantity(disk, fmt.Sprintf("the storage request of dataVolumeTemplates[%d]", i), cmp.Or(
					template.Spec.Storage.Resources.Requests["storage"], template.Spec.PVC.Resources.Requests["storage"]))
				return
			}
		}
	}
	m.unknown("the boot volume is not one of dataVolumeTemplates", disk)
}

// bootsBefore compares the boot orders of two disks. One that has none comes last.
func bootsBefore(order, other int64) bool { return order > 0 && (other <= 0 || order < other) }
