package azure

import (
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("A machine's provisioning error", func(expected string, codes ...string) {
	statuses := []*armcompute.InstanceViewStatus{nil}
	for _, code := range codes {
		statuses = append(statuses, &armcompute.InstanceViewStatus{Code: &code, Message: new("no capacity")})
	}
	Expect(provisioningError(statuses)).To(Equal(expected))
},
	Entry("has Azure's code and message", "AllocationFailed: no capacity", "ProvisioningState/failed/AllocationFailed"),
	Entry("is none while it is being created", "", "ProvisioningState/creating"),
	Entry("is none once it runs", "", "ProvisioningState/failed/InternalOperationError", "PowerState/running"),
)
