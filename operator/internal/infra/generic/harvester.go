package generic

import (
	"fmt"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

type harvester struct {
	CPU     int64           `json:"cpu"`
	Memory  capacity.Amount `json:"memory"`
	Volumes []struct {
		VolumeType string          `json:"volumeType"`
		BootOrder  int64           `json:"bootOrder"`
		VolumeSize capacity.Amount `json:"volumeSize"`
	} `json:"volumes"`
}

func (s *harvester) describe(m *machine) {
	m.setCPUs(factor{"cpu", s.CPU})
	m.setQuantity(memory, "memory", s.Memory)
	// Harvester runs its machines on KubeVirt. A volume of a storage class is blank, so no machine boots from it.
	boot := -1
	for i, volume := range s.Volumes {
		if volume.VolumeType != "storageClass" && (boot < 0 || bootsBefore(volume.BootOrder, s.Volumes[boot].BootOrder)) {
			boot = i
		}
	}
	if boot < 0 {
		m.unknown("volumes has no image", disk)
		return
	}
	m.setQuantity(disk, fmt.Sprintf("volumes[%d].volumeSize", boot), s.Volumes[boot].VolumeSize)
}
