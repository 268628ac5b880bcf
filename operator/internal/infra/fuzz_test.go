package infra

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/scalers"
)

// FuzzLedger checks that whatever the ledger holds, one round of writes settles the tags and spares the declared ones.
func FuzzLedger(f *testing.F) {
	for _, seed := range []string{"", ledgerOf(sets.New("ours", "old")), ledgerOf(sets.New("declared")) + "ü", "x"} {
		f.Add(seed)
	}
	rules := TagRules{
		MaxCount: 50, MaxKeyLength: 128, MaxValueLength: 256, Ledger: "ledger", Declared: sets.New("declared"),
	}
	wanted := []scalers.Tag{{Key: "ours", Value: "2"}, {Key: "new", Value: "2"}}
	f.Fuzz(func(t *testing.T, ledger string) {
		g, have := NewWithT(t), map[string]string{"ledger": ledger, "ours": "1", "old": "1", "declared": "1"}
		plan := rules.Plan(have, wanted)
		for _, key := range plan.Remove {
			delete(have, key)
		}
		for _, tag := range plan.Set {
			have[tag.Key] = tag.Value
		}
		g.Expect(have).To(And(HaveKeyWithValue("declared", "1"), HaveKeyWithValue("new", "2")))
		g.Expect(new(rules.Plan(have, wanted)).Empty()).To(BeTrue())
	})
}
