package generic

import "github.com/scalerbinding/scalerbinding/operator/internal/capacity"

// cloudStack has a size only for a custom offering, which takes it from the details. Its diskOffering is a data disk.
type cloudStack struct {
	Details struct {
		CPUNumber   capacity.Amount `json:"cpuNumber"`
		MemoryMiB   capacity.Amount `json:"memory"`
		RootDiskGiB capacity.Amount `json:"rootdisksize"`
	} `json:"details"`
}

func (s *cloudStack) describe(m *machine) {
	details := &s.Details
	if details.CPUNumber == "" && details.MemoryMiB == "" {
		m.unknown("offering names a size that only CloudStack knows", cpu, memory)
	} else {
		m.setDecimal(cpu, "details.cpuNumber", details.CPUNumber, 1)
		m.setDecimal(memory, "details.memory", details.MemoryMiB, mib)
	}
	m.setDecimal(disk, "details.rootdisksize", details.RootDiskGiB, gib)
}
