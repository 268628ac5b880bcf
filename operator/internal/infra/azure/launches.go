package azure

import (
	"cmp"
	"context"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"k8s.io/utils/ptr"
)

// launchFailure returns the error of a scale set's machine that Azure could not provision, if it has one.
func (a *account) launchFailure(ctx context.Context, resourceGroup, scaleSet string) (said string, _ error) {
	options := &armcompute.VirtualMachineScaleSetVMsClientListOptions{Expand: new("instanceView")}
	err := eachItem(ctx, a.machines.NewListPager(resourceGroup, scaleSet, options),
		func(page armcompute.VirtualMachineScaleSetVMsClientListResponse) []*armcompute.VirtualMachineScaleSetVM {
			return page.Value
		},
		func(machine *armcompute.VirtualMachineScaleSetVM) error {
			if machine.Properties != nil && machine.Properties.InstanceView != nil {
				said = cmp.Or(said, provisioningError(machine.Properties.InstanceView.Statuses))
			}
			return nil
		})
	if err != nil {
		return "", unavailable("list the machines of "+scaleSet, err)
	}
	return said, nil
}

// provisioningError passes over a machine that runs, whose error is that of a later update.
func provisioningError(statuses []*armcompute.InstanceViewStatus) (said string) {
	for _, entry := range statuses {
		status := ptr.Deref(entry, armcompute.InstanceViewStatus{})
		code := ptr.Deref(status.Code, "")
		if code == "PowerState/running" {
			return ""
		}
		if cause, failed := strings.CutPrefix(code, "ProvisioningState/failed/"); failed {
			said = cause + ": " + ptr.Deref(status.Message, "")
		}
	}
	return said
}
