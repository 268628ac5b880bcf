// Package generic serves the pools of every provider that has no package of its own, from what Cluster API's contract
// has providers publish.
package generic

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Any provider's kinds may be read, and a scaler in the management cluster is given the same right to those it needs.
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=*,verbs=get;list;watch

// Provider implements infra.Provider.
type Provider struct {
	Objects *contract.Objects
}

// Kinds implements infra.Provider. It names none, since it is the fallback.
func (Provider) Kinds() []infra.Kind { return nil }

// Locate implements infra.Provider.
func (p Provider) Locate(ctx context.Context, _ *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	ref := target.Template.Spec.InfrastructureRef
	var infraObject struct {
		Metadata infra.OwnerMeta `json:"metadata"`
		Status   struct {
			Capacity                  corev1.ResourceList `json:"capacity"`
			NodeInfo                  infra.NodeInfo      `json:"nodeInfo"`
			InfrastructureMachineKind string              `json:"infrastructureMachineKind"`
		} `json:"status"`
	}
	if err := p.Objects.Get(ctx, target.GetNamespace(), ref, &infraObject); err != nil {
		return nil, err
	}
	group := &infra.Group{Object: ref.Kind + " " + ref.Name, HasMachines: infraObject.Status.InfrastructureMachineKind != ""}
	group.Ownership.Pool = infraObject.Metadata.Pool()
	// A template never changes, so its name stands for all that it boots.
	machine := capacity.Machine{Image: ref.Name}
	for name, amount := range infraObject.Status.Capacity {
		machine.SetResource(name, amount, v1alpha1.SourceInfrastructure)
	}
	infraObject.Status.NodeInfo.Describe(&machine)
	if machine.Resources.Cpu().IsZero() || machine.Resources.Memory().IsZero() {
		machine.Unknown = fmt.Sprintf("%s has no cpu and memory in status.capacity", group.Object)
	}
	group.Machine = func(context.Context, *infra.State) (capacity.Machine, error) { return machine, nil }
	return group, nil
}
