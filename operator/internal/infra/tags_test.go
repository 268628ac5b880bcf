package infra

import (
	"maps"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// carryOut makes a plan's first writes, as a crash would leave them.
func carryOut(tags map[string]string, plan TagPlan, writes int) {
	for _, key := range plan.Remove[:min(writes, len(plan.Remove))] {
		delete(tags, key)
	}
	for _, tag := range plan.Set[:min(max(writes-len(plan.Remove), 0), len(plan.Set))] {
		tags[tag.Key] = tag.Value
	}
}

var _ = Describe("A group's tags", func() {
	rules := TagRules{MaxCount: 12, MaxKeyLength: 2, MaxValueLength: 256, Ledger: "ledger"}

	It("stay within the limits, account for every wanted one, and end as they began, through any crashes", func() {
		keys, values := rapid.StringMatching(`[a-d]{1,3}`), rapid.StringMatching(`[xy]`)
		suite.ForAll(func(t *rapid.T, g Gomega) {
			theirs := rapid.MapOfN(keys, values, 0, rules.MaxCount).Draw(t, "theirs")
			tags := maps.Clone(theirs)
			for range rapid.IntRange(1, 5).Draw(t, "rounds") {
				var wanted []scalers.Tag
				for _, key := range rapid.SliceOfDistinct(keys, rapid.ID).Draw(t, "wanted") {
					wanted = append(wanted, scalers.Tag{Key: key, Value: values.Draw(t, "value")})
				}
				plan := rules.Plan(tags, wanted)
				if rapid.Bool().Draw(t, "crash") {
					carryOut(tags, plan, rapid.IntRange(0, 12).Draw(t, "writes"))
					continue
				}
				carryOut(tags, plan, 100)
				g.Expect(len(tags)).To(BeNumerically("<=", rules.MaxCount))
				for _, tag := range wanted {
					published, named := tags[tag.Key] == tag.Value, slices.Contains(slices.Concat(plan.Unfit, plan.Foreign), tag)
					g.Expect(published).NotTo(Equal(named), "%v", tag)
				}
				again := rules.Plan(tags, wanted)
				g.Expect(again.Empty()).To(BeTrue())
			}
			carryOut(tags, rules.Plan(tags, nil), 100)
			g.Expect(tags).To(Equal(theirs))
		})
	})

	It("become the user's once the provider's object declares them", func() {
		tags := map[string]string{}
		carryOut(tags, rules.Plan(tags, []scalers.Tag{{Key: "a", Value: "1"}, {Key: "b", Value: "2"}}), 100)
		declaring := rules
		declaring.Declared = sets.New("a")
		carryOut(tags, declaring.Plan(tags, nil), 100)
		Expect(tags).To(Equal(map[string]string{"a": "1"}))
	})

	It("read a ledger in its stored form", func() {
		Expect(rules.Plan(map[string]string{"ledger": "ypeBE", "a": "1", "b": "2"}, nil).Remove).
			To(Equal([]string{"a", "ledger"}))
	})
})
