package infra

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// MachineDescriber is all that a provider needs whose machine template says what a new machine offers. It is a struct
// with the fields that we read of the template's spec.template.spec, and generic.For makes a Provider of it. A provider
// that must ask its cloud implements Provider itself.
type MachineDescriber interface {
	// Kind returns the template's. It is called on the zero value.
	Kind() schema.GroupKind
	// DescribeMachine sets what the fields say, with a note for each one that it cannot use.
	DescribeMachine() capacity.Machine
}

// MachineTemplate is the outline that Cluster API's contract gives every machine template.
type MachineTemplate[Spec any] struct {
	Spec struct {
		Template struct {
			Spec Spec `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
	Status struct {
		NodeInfo NodeInfo `json:"nodeInfo"`
	} `json:"status"`
}
