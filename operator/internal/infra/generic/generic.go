// Package generic serves the pools of every provider whose cloud the operator does not call. It reads what Cluster
// API's contract has providers publish, and lets an infra.MachineDescriber fill the gaps.
package generic

import (
	"context"
	"fmt"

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

// Provider implements infra.Provider. With only Objects set, it is the fallback for kinds that have no other.
type Provider struct {
	Objects *contract.Objects

	kinds        []infra.Kind
	newDescriber func() infra.MachineDescriber
}

// For returns the Provider of the kind that T describes. P is inferred.
func For[T any, P interface {
	*T
	infra.MachineDescriber
}](objects *contract.Objects) Provider {
	newDescriber := func() infra.MachineDescriber { return P(new(T)) }
	kind := infra.Kind{GroupKind: newDescriber().Kind(), ClusterAPI: true}
	return Provider{Objects: objects, kinds: []infra.Kind{kind}, newDescriber: newDescriber}
}

// Kinds implements infra.Provider.
func (p Provider) Kinds() []infra.Kind { return p.kinds }

// Locate implements infra.Provider.
func (p Provider) Locate(ctx context.Context, _ *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	namespace, ref := target.GetNamespace(), target.Template.Spec.InfrastructureRef
	var object infraObject
	if err := p.Objects.Get(ctx, namespace, ref, &object); err != nil {
		return nil, err
	}
	var machine capacity.Machine
	if p.newDescriber != nil {
		describer := p.newDescriber()
		if err := p.Objects.Get(ctx, namespace, ref, describer, "spec", "template", "spec"); err != nil {
			return nil, err
		}
		machine = describer.DescribeMachine()
	}
	// A template never changes, so its name stands for all that it boots.
	machine.Image = ref.Name
	name := ref.Kind + " " + ref.Name
	object.describe(&machine, name)
	unsafe := withoutMachines(ref, object.Status.InfrastructureMachineKind)
	return &infra.Group{
		Object:      name,
		HasMachines: object.Status.InfrastructureMachineKind != "" && unsafe == nil,
		Unsafe:      unsafe,
		Ownership:   infra.Ownership{Pool: object.Metadata.Pool()},
		Machine:     func(context.Context, *infra.State) (capacity.Machine, error) { return machine, nil },
	}, nil
}

// withoutMachines reports a pool that gives its own kind as that of its machines, as GKE's do. Cluster API makes no
// Machines for it, and the scaler removes no node that has none.
func withoutMachines(ref clusterv1.ContractVersionedObjectReference, machineKind string) *problem.Problem {
	switch {
	case machineKind != "" && machineKind != ref.Kind:
	case ref.GroupKind() == infra.InfrastructureKind("GCPManagedMachinePool"):
		return problem.New(v1alpha1.ReasonUnsupportedPool,
			"%s %s has no Machines, so the scaler could never shrink it, and it ignores spec.replicas while GKE autoscales "+
				"it; delete the binding, and give GKE's own autoscaler the bounds in that object's spec.scaling",
			ref.Kind, ref.Name)
	case machineKind == ref.Kind:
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

// describe lets the status win over a describer, since the provider knows its machines better than we do.
func (o *infraObject) describe(machine *capacity.Machine, name string) {
	for resource, amount := range o.Status.Capacity {
		machine.SetResource(resource, amount, v1alpha1.SourceInfrastructure)
	}
	o.Status.NodeInfo.Describe(machine)
	switch {
	case !machine.Resources.Cpu().IsZero() && !machine.Resources.Memory().IsZero():
		machine.Unknown = ""
	case machine.Unknown != "":
		machine.Unknown = fmt.Sprintf("in %s, %s", name, machine.Unknown)
	default:
		machine.Unknown = fmt.Sprintf("%s has no cpu and memory in status.capacity", name)
	}
}
