package generic

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// hetzner only names a server type, whose cpus and memory the provider puts in the status.
type hetzner struct {
	Type string `json:"type"`
}

func (s *hetzner) describe(m *machine) {
	m.unknown("type decides the size of the disk", disk)
	m.label(corev1.LabelInstanceTypeStable, s.Type)
	if strings.HasPrefix(s.Type, "cax") {
		m.label(corev1.LabelArchStable, "arm64")
	}
	// A failure domain is a location such as fsn1. Nodes have that as their region, and a data center as their zone.
	location := m.location(byName)
	m.label(corev1.LabelTopologyRegion, location)
	m.label("csi.hetzner.cloud/location", location)
}
