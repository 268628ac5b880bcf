package azure

import (
	"context"
	"errors"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var errIncomplete = errors.New("its answer is empty or incomplete")

// eachItem fails as a whole, since what is missing from part of an answer is not known to be missing.
func eachItem[Page, Item any](
	ctx context.Context, pager *runtime.Pager[Page], itemsOf func(Page) []*Item, use func(*Item) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for count := 0; pager.More(); count++ {
		if count == maxPages {
			return errors.New("its pages do not end")
		}
		page, err := pager.NextPage(ctx)
		if err != nil {
			return err
		}
		// The SDK takes an empty body for a success. A list with no items in it is not nil.
		items := itemsOf(page)
		if items == nil || slices.Contains(items, nil) {
			return errIncomplete
		}
		for _, item := range items {
			if err := use(item); err != nil {
				return err
			}
		}
	}
	return nil
}

// Batches implements infra.Account, with one for each resource group.
func (*account) Batches(ids []infra.ID) (batches [][]infra.ID) {
	byResourceGroup := map[string][]infra.ID{}
	for _, id := range ids {
		byResourceGroup[strings.ToLower(id.Parent)] = append(byResourceGroup[strings.ToLower(id.Parent)], id)
	}
	for _, name := range slices.Sorted(maps.Keys(byResourceGroup)) {
		batches = append(batches, byResourceGroup[name])
	}
	return batches
}

// Read implements infra.Account, with one list for each resource group.
func (a *account) Read(ctx context.Context, ids []infra.ID) map[infra.ID]infra.Result {
	results := map[infra.ID]infra.Result{}
	for _, ids := range a.Batches(ids) {
		byName := map[string]*armcompute.VirtualMachineScaleSet{}
		err := eachItem(ctx, a.scaleSets.NewListPager(ids[0].Parent, nil),
			func(page armcompute.VirtualMachineScaleSetsClientListResponse) []*armcompute.VirtualMachineScaleSet {
				return page.Value
			},
			func(scaleSet *armcompute.VirtualMachineScaleSet) error {
				if ptr.Deref(scaleSet.Name, "") == "" {
					return errIncomplete
				}
				byName[strings.ToLower(*scaleSet.Name)] = scaleSet
				return nil
			})
		if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok && refusal.StatusCode == http.StatusNotFound &&
			refusal.ErrorCode == "ResourceGroupNotFound" {
			continue
		}
		for _, id := range ids {
			if err != nil {
				results[id] = infra.Result{Err: unavailable("list the scale sets in "+id.Parent, err)}
			} else if scaleSet := byName[strings.ToLower(id.Name)]; scaleSet != nil {
				results[id] = stateOf(scaleSet)
			}
		}
	}
	return results
}

func stateOf(scaleSet *armcompute.VirtualMachineScaleSet) infra.Result {
	if scaleSet.SKU == nil || scaleSet.SKU.Capacity == nil || scaleSet.ID == nil {
		return infra.Result{Err: unavailable("list the scale sets", errors.New("its answer lacks the capacity"))}
	}
	state := &infra.State{
		// The autoscaler looks a scale set up by exactly Azure's spelling.
		//nolint:gosec // It is bounded here.
		CloudID: *scaleSet.ID, Name: *scaleSet.Name, Size: int32(min(*scaleSet.SKU.Capacity, math.MaxInt32)),
		Limits: infra.NoLimits, InstancePrefix: "azure://" + *scaleSet.ID + "/", Tags: map[string]string{},
	}
	for _, zone := range scaleSet.Zones {
		state.Zones = append(state.Zones, ptr.Deref(zone, ""))
	}
	for key, value := range scaleSet.Tags {
		state.Tags[key] = ptr.Deref(value, "")
	}
	return infra.Result{State: state}
}

// deleting returns the provider ids, in lower case, of a scale set's machines that are on their way out.
func (a *account) deleting(ctx context.Context, resourceGroup, scaleSet string) (sets.Set[string], error) {
	ids := sets.New[string]()
	err := eachItem(ctx, a.machines.NewListPager(resourceGroup, scaleSet, nil),
		func(page armcompute.VirtualMachineScaleSetVMsClientListResponse) []*armcompute.VirtualMachineScaleSetVM {
			return page.Value
		},
		func(machine *armcompute.VirtualMachineScaleSetVM) error {
			if machine.ID == nil || machine.Properties == nil {
				return errIncomplete
			}
			if ptr.Deref(machine.Properties.ProvisioningState, "") == "Deleting" {
				ids.Insert(strings.ToLower("azure://" + *machine.ID))
			}
			return nil
		})
	if err != nil {
		return nil, unavailable("list the machines of "+scaleSet, err)
	}
	return ids, nil
}

// writeTags goes through the tags API, which merges, and cannot touch the scale set's model or capacity.
func (a *account) writeTags(ctx context.Context, state *infra.State, remove []string, set []scalers.Tag) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	patch := func(operation armresources.TagsPatchOperation, tags map[string]*string) error {
		if len(tags) == 0 {
			return nil
		}
		poller, err := a.tags.BeginUpdateAtScope(ctx, strings.TrimPrefix(state.CloudID, "/"),
			armresources.TagsPatchResource{Operation: &operation, Properties: &armresources.Tags{Tags: tags}}, nil)
		if err == nil {
			_, err = poller.PollUntilDone(ctx, &runtime.PollUntilDoneOptions{Frequency: time.Second})
		}
		if err != nil {
			return unavailable("write the tags of "+state.Name, err)
		}
		return nil
	}
	removed, merged := map[string]*string{}, map[string]*string{}
	for _, key := range remove {
		removed[key] = new(state.Tags[key])
	}
	for _, tag := range set {
		merged[tag.Key] = &tag.Value
	}
	if err := patch(armresources.TagsPatchOperationDelete, removed); err != nil {
		return err
	}
	return patch(armresources.TagsPatchOperationMerge, merged)
}
