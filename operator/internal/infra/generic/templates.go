package generic

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// machineSpec is a struct with the fields that we read of a machine template's spec.template.spec.
type machineSpec interface {
	// describe sets what the fields say for certain.
	describe(m *machine)
}

// templates has the kinds whose spec is read. Any other is known by its status alone.
var templates = map[schema.GroupKind]func() machineSpec{
	infra.InfrastructureKind("CloudStackMachineTemplate"): func() machineSpec { return &cloudStack{} },
	infra.InfrastructureKind("GCPMachineTemplate"):        func() machineSpec { return &gcp{} },
	infra.InfrastructureKind("HarvesterMachineTemplate"):  func() machineSpec { return &harvester{} },
	infra.InfrastructureKind("HCloudMachineTemplate"):     func() machineSpec { return &hetzner{} },
	infra.InfrastructureKind("IonosCloudMachineTemplate"): func() machineSpec { return &ionos{} },
	infra.InfrastructureKind("KubevirtMachineTemplate"):   func() machineSpec { return &kubeVirt{} },
	infra.InfrastructureKind("LinodeMachineTemplate"):     func() machineSpec { return &linode{} },
	infra.InfrastructureKind("NutanixMachineTemplate"):    func() machineSpec { return &nutanix{} },
	infra.InfrastructureKind("OCIMachineTemplate"):        func() machineSpec { return &oci{} },
	infra.InfrastructureKind("ProxmoxMachineTemplate"):    func() machineSpec { return &proxmox{} },

	vSphereKind:    func() machineSpec { return &vSphere{} },
	supervisorKind: func() machineSpec { return &vSphereSupervisor{} },
}

// readSpec describes the machine from the JSON of its template's spec.template.spec.
func (m *machine) readSpec(kind schema.GroupKind, text json.RawMessage) {
	spec := templates[kind]()
	if mistyped, found := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text, spec)); found {
		// The field would look unset, and might get a default that the machine does not have.
		cause := fmt.Sprintf("%s cannot be a JSON %.40s", cmp.Or(mistyped.Field, "spec.template.spec"), mistyped.Value)
		m.unknown(cause, cpu, memory, disk)
	} else {
		spec.describe(m)
	}
	// Pools on vSphere have been identified by their spec from the start, and those on any other by their status.
	if kind != vSphereKind {
		m.Identifying = &capacity.Shape{}
		m.Settings = digest.Of(m.Resources, m.Labels[corev1.LabelArchStable], m.pinned)
	}
}
