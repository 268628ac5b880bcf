// Package generic serves the pools of every provider whose cloud the operator does not call. It reads what Cluster
// API's contract has providers publish, and fills the gaps from the spec of the machine templates that it knows.
package generic

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Any provider's kinds may be read, and a scaler in the management cluster is given the same right to those it needs.
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=*,verbs=get;list;watch

// Provider implements infra.Provider, as the fallback for kinds that have no other.
type Provider struct {
	Objects *contract.Objects
}

// Kinds implements infra.Provider.
func (Provider) Kinds() []infra.Kind { return nil }

// Locate implements infra.Provider.
func (p Provider) Locate(ctx context.Context, cluster *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	namespace, ref := target.GetNamespace(), target.Template.Spec.InfrastructureRef
	var object infraObject
	if err := p.Objects.Get(ctx, namespace, ref, &object); err != nil {
		return nil, err
	}
	name := ref.Kind + " " + ref.Name
	// A new image takes a new template, so its name stands for all that it boots.
	m := machine{Machine: capacity.Machine{Image: ref.Name}, object: name, pinned: target.Zones()}
	if templates[ref.GroupKind()] != nil {
		var template struct {
			Spec json.RawMessage `json:"spec"`
		}
		if err := p.Objects.Get(ctx, namespace, ref, &template, "spec", "template"); err != nil {
			return nil, err
		}
		m.domains = cluster.Status.FailureDomains
		m.readSpec(ref.GroupKind(), template.Spec)
	}
	object.describe(&m.Machine)
	m.explain()
	unsafe := withoutMachines(ref, object.Status.InfrastructureMachineKind)
	return &infra.Group{
		Object:      name,
		HasMachines: object.Status.InfrastructureMachineKind != "" && unsafe == nil,
		Unsafe:      unsafe,
		Ownership:   infra.Ownership{Pool: object.Metadata.Pool()},
		Machine:     func(context.Context, *infra.State) (capacity.Machine, error) { return m.Machine, nil },
	}, nil
}

// withoutMachines reports a pool that gives its own kind as that of its machines. Cluster API makes no Machines for it,
// and the scaler removes no node that has none.
func withoutMachines(ref clusterv1.ContractVersionedObjectReference, machineKind string) *problem.Problem {
	if machineKind == ref.Kind {
		return problem.New(v1alpha1.ReasonUnsupportedPool,
			"%s %s gives its own kind in status.infrastructureMachineKind, so it has no Machines and could grow but never "+
				"shrink; use a MachineDeployment", ref.Kind, ref.Name)
	}
	return nil
}

// infraObject holds the fields of Cluster API's contract.
type infraObject struct {
	Metadata infra.OwnerMeta `json:"metadata"`
	Status   struct {
		Capacity                  corev1.ResourceList `json:"capacity"`
		NodeInfo                  infra.NodeInfo      `json:"nodeInfo"`
		InfrastructureMachineKind string              `json:"infrastructureMachineKind"`
	} `json:"status"`
}

// describe lets the status win over the spec, since the provider knows its machines better than we do.
func (o *infraObject) describe(machine *capacity.Machine) {
	var reported capacity.Machine
	for resource, amount := range o.Status.Capacity {
		reported.SetResource(resource, amount, v1alpha1.SourceInfrastructure)
	}
	o.Status.NodeInfo.Describe(&reported)
	machine.Overlay(&reported.Shape)
	if machine.Identifying != nil {
		machine.Identifying.Overlay(&reported.Shape)
	}
}
