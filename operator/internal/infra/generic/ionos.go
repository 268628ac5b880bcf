package generic

// ionos needs no defaults, since its CRD fills them in.
type ionos struct {
	Type     string `json:"type"`
	NumCores int64  `json:"numCores"`
	MemoryMB int64  `json:"memoryMB"`
	Disk     struct {
		SizeGB int64 `json:"sizeGB"`
	} `json:"disk"`
}

func (s *ionos) describe(m *machine) {
	m.setCPUs(factor{"numCores", s.NumCores})
	m.setUnits(memory, "memoryMB", s.MemoryMB, mib)
	m.setUnits(disk, "disk.sizeGB", s.Disk.SizeGB, gib)
	if s.Type == "ENTERPRISE" {
		m.doubt(cpu, "numCores counts whole cores; if a node has two cpus for each, set cpu in spec.capacity.resources")
	}
}
