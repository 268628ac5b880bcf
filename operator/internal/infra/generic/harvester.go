package generic

import (
	"fmt"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

type harvester struct {
	CPU     int64           `json:"cpu"`
	Memory  capacity.Amount `json:"memory"`
	Volumes []struct {
		BootOrder  int64           `json:"bootOrder"`
		VolumeSize capacity.Amount `json:"volumeSize"`
	} `json:"volumes"`
}

func (s *harvester) describe(m *machine) {
	m.setCPUs(factor{"cpu", s.CPU})
	m.setQuantity(memory, "memory", s.Memory)
	if len(s.Volumes) == 0 {
		m.unknown("volumes is empty", disk)
		return
	}
	// Harvester runs its machines on KubeVirt.
	boot := 0
	for i, volume := range s.Volumes {
		if bootsBefore(volume.BootOrder, s.Volumes[boot].BootOrder) {
			boot = i
		}
	}
	m.setQuantity(disk, fmt.Sprintf("volumes[%d].volumeSize", boot), s.Volumes[boot].VolumeSize)
}
