package generic

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

type linode struct {
	Type   string `json:"type"`
	Region string `json:"region"`
	OSDisk struct {
		Size capacity.Amount `json:"size"`
	} `json:"osDisk"`
}

func (s *linode) describe(m *machine) {
	m.unknown(fmt.Sprintf("type %.60q names a size that only Linode knows", s.Type), cpu, memory)
	m.setQuantity(disk, "osDisk.size", s.OSDisk.Size)
	m.label(corev1.LabelInstanceTypeStable, s.Type)
	m.label(corev1.LabelTopologyRegion, s.Region)
}
