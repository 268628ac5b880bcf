package azure

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("A scale set's tags", func() {
	var group *infra.Group
	BeforeEach(func() {
		usualAccount()
		group = suite.Must(locateAs("subscriptionID: sub", scaleSetKind, scaleSetOf("Standard_D2s_v3")))
		azure.With("rg", group.ID.Name, func(set *azureserver.ScaleSet) { set.Tags["Owner"] = "capz" })
	})
	// settle writes once, after which there must be nothing more to write.
	settle := func(wanted ...scalers.Tag) (map[string]string, infra.TagPlan) {
		GinkgoHelper()
		read := func() *infra.State { return group.Account.Read(ctx, []infra.ID{group.ID})[group.ID].State }
		plan := group.Tags.Plan(read().Tags, wanted)
		Expect(group.WriteTags(ctx, read(), plan.Remove, plan.Set)).To(Succeed())
		plan = group.Tags.Plan(read().Tags, wanted)
		Expect(plan).To(And(HaveField("Set", BeEmpty()), HaveField("Remove", BeEmpty())))
		return read().Tags, plan
	}

	It("stay within Azure's limit", func() {
		var wanted []scalers.Tag
		for i := range 60 {
			wanted = append(wanted, scalers.Tag{Key: fmt.Sprint("key", i), Value: "v"})
		}
		tags, plan := settle(wanted...)
		Expect(tags).To(HaveLen(50))
		Expect(plan.Unfit).To(HaveLen(12))
	})

	It("leave alone someone else's whose name differs only in case", func() {
		tags, plan := settle(scalers.Tag{Key: "owner", Value: "us"})
		Expect(tags).To(Equal(map[string]string{"Owner": "capz"}))
		Expect(plan.Clashing).To(HaveLen(1))
	})

	It("have only the first of two such names, and follow a change of case", func() {
		upper, lower := scalers.Tag{Key: "Team", Value: "a"}, scalers.Tag{Key: "team", Value: "b"}
		tags, plan := settle(upper, lower)
		Expect(tags).To(HaveKeyWithValue("Team", "a"))
		Expect(plan.Clashing).To(ConsistOf(lower))
		tags, _ = settle(lower)
		Expect(tags).To(And(HaveKeyWithValue("team", "b"), Not(HaveKey("Team"))))
	})
})
