package generic

import "github.com/scalerbinding/scalerbinding/operator/internal/capacity"

type nutanix struct {
	VCPUSockets    int64           `json:"vcpuSockets"`
	VCPUsPerSocket int64           `json:"vcpusPerSocket"`
	MemorySize     capacity.Amount `json:"memorySize"`
	SystemDiskSize capacity.Amount `json:"systemDiskSize"`
	GPUs           []struct{}      `json:"gpus"`
}

func (s *nutanix) describe(m *machine) {
	m.setCPUs(factor{"vcpuSockets", s.VCPUSockets}, factor{"vcpusPerSocket", s.VCPUsPerSocket})
	m.setQuantity(memory, "memorySize", s.MemorySize)
	m.setQuantity(disk, "systemDiskSize", s.SystemDiskSize)
	// From v1.10 the provider's status counts them in the same way.
	if len(s.GPUs) > 0 {
		m.addGPUs(capacity.NvidiaGPU, int64(len(s.GPUs)))
	}
}
