package aws

import (
	"context"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const templateKind = "AWSMachineTemplate"

// locateTemplate serves a MachineDeployment, which has instances but no group.
func (p *Provider) locateTemplate(
	ctx context.Context, namespace string, ref clusterv1.ContractVersionedObjectReference, account *account,
	cluster *clusterSpec,
) (*infra.Group, error) {
	// The fields that we read have the same names here as in a pool's launch template.
	var template infra.MachineTemplate[launchTemplate]
	if err := p.objects.Get(ctx, namespace, ref, &template); err != nil {
		return nil, err
	}
	spec := template.Spec.Template.Spec
	describe := func(ctx context.Context, state *infra.State) (capacity.Machine, error) {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		machine, err := account.describe(ctx, machineSpec{
			types: []string{spec.InstanceType}, imageID: spec.AMI.ID, rootGiB: spec.RootVolume.Size, zones: state.Zones,
			template: spec,
		})
		if err != nil {
			return capacity.Machine{}, err
		}
		if spec.AMI.ID == "" {
			// CAPA publishes what its own lookup finds.
			machine.Image = ref.Name
			template.Status.NodeInfo.Describe(&machine.Machine)
		}
		machine.describeEKS(cluster)
		return machine.Machine, nil
	}
	scaled := scalers.Group{Cloud: scalers.AWS, Region: account.region}
	return &infra.Group{Object: ref.Kind + " " + ref.Name, Scaled: scaled, Role: account.role, Machine: describe}, nil
}
