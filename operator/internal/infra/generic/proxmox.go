package generic

import (
	"cmp"
	"strings"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// proxmox serves two providers, whose kinds have the same name and group.
type proxmox struct {
	// These are of IONOS's provider, which leaves the VM template's value for each one that is unset.
	NumSockets int64 `json:"numSockets"`
	NumCores   int64 `json:"numCores"`
	MemoryMiB  int64 `json:"memoryMiB"`
	Disks      struct {
		BootVolume struct {
			SizeGB int64 `json:"sizeGb"`
		} `json:"bootVolume"`
	} `json:"disks"`

	// Hardware is of k8s-proxmox's provider, which makes each VM anew.
	Hardware *struct {
		Sockets   int64           `json:"sockets"`
		Cores     int64           `json:"cpu"`
		MemoryMiB int64           `json:"memory"`
		Disk      capacity.Amount `json:"disk"`
	} `json:"hardware"`
	Options struct {
		// VCPUs is how many of the hardware's cpus are plugged in at the start.
		VCPUs int64 `json:"vcpus"`
	} `json:"options"`
}

// To Proxmox, a disk's G is a GiB.
func (s *proxmox) describe(m *machine) {
	hardware := s.Hardware
	if hardware == nil {
		m.setCPUs(factor{"numSockets", s.NumSockets}, factor{"numCores", s.NumCores})
		m.setUnits(memory, "memoryMiB", s.MemoryMiB, mib)
		m.setUnits(disk, "disks.bootVolume.sizeGb", s.Disks.BootVolume.SizeGB, gib)
		return
	}
	if s.Options.VCPUs != 0 {
		m.setCPUs(factor{"options.vcpus", s.Options.VCPUs})
	} else {
		m.setCPUs(factor{"hardware.sockets", cmp.Or(hardware.Sockets, 1)}, factor{"hardware.cpu", hardware.Cores})
	}
	m.setUnits(memory, "hardware.memory", hardware.MemoryMiB, mib)
	switch size := string(hardware.Disk); {
	case strings.HasPrefix(size, "+"):
		m.unknown("hardware.disk adds to the size of the image", disk)
	case strings.TrimRight(size, "KMGT") != size:
		m.setQuantity(disk, "hardware.disk", hardware.Disk+"i")
	default:
		m.setQuantity(disk, "hardware.disk", hardware.Disk)
	}
}
