package azure

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = It("A size's FPGAs are not published as GPUs", func() {
	machine := suite.Must(usualAccount().describe(ctx, "westeurope", &MachineSpec{VMSize: "standard_np20s"}, nil))
	Expect(machine.Resources).To(And(HaveLen(2), HaveKey(BeEquivalentTo("cpu")), HaveKey(BeEquivalentTo("memory"))))
	Expect(machine.Notes).To(ConsistOf(ContainSubstring("FPGAs")))
})

var _ = It("No machine size is taken from a location that lists none", func() {
	Expect(usualAccount().sizesIn(ctx, "nowhere")).Error().To(MatchError(ContainSubstring("none in nowhere")))
})

var _ = It("A scale set says which of its machines are being deleted, on any page", func() {
	azure.With("RG", "Web", func(set *azureserver.ScaleSet) { set.Capacity, set.Deleting = 2, []int{2} })
	Expect(suite.Must(usualAccount().deleting(ctx, "rg", "web")).UnsortedList()).
		To(ConsistOf(HaveSuffix("/rg/providers/microsoft.compute/virtualmachinescalesets/web/virtualmachines/2")))
	Expect(usualAccount().deleting(ctx, "rg", "absent")).Error().To(MatchError(ContainSubstring("HTTP 404")))
})

var _ = DescribeTable("No machine and no size is taken from", Label("faults"), func(item string) {
	answerWith(`{"value": [` + item + `]}`)
	Expect(usualAccount().deleting(ctx, "rg", "web")).Error().To(MatchError(ContainSubstring("incomplete")))
	Expect(usualAccount().sizesIn(ctx, "westeurope")).Error().To(MatchError(ContainSubstring("incomplete")))
},
	Entry("an item with nothing in it", "{}"),
	Entry("an item with only its name and id", `{"id": "a", "name": "a"}`),
)
