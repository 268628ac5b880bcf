package azureserver

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	azfake "github.com/Azure/azure-sdk-for-go/sdk/azcore/fake"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
)

func (s *Server) listScaleSets(
	group string, _ *armcompute.VirtualMachineScaleSetsClientListOptions,
) (pages azfake.PagerResponder[armcompute.VirtualMachineScaleSetsClientListResponse]) {
	if !slices.ContainsFunc(s.scaleSets, func(set *ScaleSet) bool { return strings.EqualFold(set.ResourceGroup, group) }) {
		pages.AddResponseError(http.StatusNotFound, "ResourceGroupNotFound")
		return pages
	}
	var page armcompute.VirtualMachineScaleSetsClientListResponse
	// The SDK would leave a nil list out, which Azure never does.
	page.Value = []*armcompute.VirtualMachineScaleSet{}
	pages.AddPage(http.StatusOK, page, nil)
	for _, set := range s.scaleSets {
		if !strings.EqualFold(set.ResourceGroup, group) {
			continue
		}
		item := &armcompute.VirtualMachineScaleSet{
			ID: new(set.ID()), Name: new(set.Name), SKU: &armcompute.SKU{Capacity: new(set.Capacity)},
		}
		if len(set.Tags) > 0 {
			item.Tags = map[string]*string{}
		}
		for key, value := range set.Tags {
			item.Tags[key] = &value
		}
		for _, zone := range set.Zones {
			item.Zones = append(item.Zones, &zone)
		}
		page.Value = []*armcompute.VirtualMachineScaleSet{item}
		pages.AddPage(http.StatusOK, page, nil)
	}
	return pages
}

func (s *Server) listMachines(
	group, name string, _ *armcompute.VirtualMachineScaleSetVMsClientListOptions,
) (pages azfake.PagerResponder[armcompute.VirtualMachineScaleSetVMsClientListResponse]) {
	set := s.find((&ScaleSet{ResourceGroup: group, Name: name}).ID())
	if set == nil {
		pages.AddResponseError(http.StatusNotFound, "ParentResourceNotFound")
		return pages
	}
	var page armcompute.VirtualMachineScaleSetVMsClientListResponse
	page.Value = []*armcompute.VirtualMachineScaleSetVM{}
	pages.AddPage(http.StatusOK, page, nil)
	for number := range int(set.Capacity) + len(set.Deleting) {
		state := "Succeeded"
		if slices.Contains(set.Deleting, number) {
			state = "Deleting"
		}
		page.Value = []*armcompute.VirtualMachineScaleSetVM{{
			ID:         new(fmt.Sprint(set.ID(), "/virtualMachines/", number)),
			Properties: &armcompute.VirtualMachineScaleSetVMProperties{ProvisioningState: &state},
		}}
		pages.AddPage(http.StatusOK, page, nil)
	}
	return pages
}

// find ignores case, as Azure does in ids.
func (s *Server) find(id string) *ScaleSet {
	for _, set := range s.scaleSets {
		if strings.EqualFold(set.ID(), id) {
			return set
		}
	}
	return nil
}

// listSKUs has SKUs only in westeurope.
func listSKUs(
	options *armcompute.ResourceSKUsClientListOptions,
) (pages azfake.PagerResponder[armcompute.ResourceSKUsClientListResponse]) {
	var page armcompute.ResourceSKUsClientListResponse
	page.Value = []*armcompute.ResourceSKU{}
	if options != nil && options.Filter != nil && !strings.EqualFold(*options.Filter, "location eq 'westeurope'") {
		pages.AddPage(http.StatusOK, page, nil)
		return pages
	}
	page.Value = []*armcompute.ResourceSKU{{Name: new("Premium_LRS"), ResourceType: new("disks")}}
	pages.AddPage(http.StatusOK, page, nil)
	for name, capabilities := range map[string]string{
		"Standard_D2s_v3":    "vCPUs=2 MemoryGB=8 CpuArchitectureType=x64",
		"Standard_DS1_v2":    "vCPUs=1 MemoryGB=3.5 CpuArchitectureType=x64",
		"Standard_D4ps_v5":   "vCPUs=4 MemoryGB=16 CpuArchitectureType=Arm64",
		"Standard_NC12s_v3":  "vCPUs=12 MemoryGB=224 GPUs=2 CpuArchitectureType=x64",
		"Standard_NV32as_v4": "vCPUs=32 MemoryGB=112 GPUs=1 CpuArchitectureType=x64",
		"Standard_NP20s":     "vCPUs=20 MemoryGB=336 GPUs=2 CpuArchitectureType=x64",
		"Standard_E8-2s_v5":  "vCPUs=8 vCPUsAvailable=2 MemoryGB=64 CpuArchitectureType=x64",
	} {
		sku := &armcompute.ResourceSKU{Name: &name, ResourceType: new("virtualMachines")}
		for capability := range strings.FieldsSeq(capabilities) {
			key, value, _ := strings.Cut(capability, "=")
			sku.Capabilities = append(sku.Capabilities, &armcompute.ResourceSKUCapabilities{Name: &key, Value: &value})
		}
		page.Value = []*armcompute.ResourceSKU{sku}
		pages.AddPage(http.StatusOK, page, nil)
	}
	return pages
}
