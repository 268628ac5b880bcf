package release

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
	"github.com/scalerbinding/scalerbinding/scalers/escalator"
)

// FuzzRecord checks that no record in a workload cluster moves the scaler, changes a pool's cloud, or crashes a
// rendering.
func FuzzRecord(f *testing.F) {
	stored := func(name, cloud string) string {
		return `{"binding":"` + name + `","name":"` + name + `","max":3,"group":{"cloud":"` + cloud + `","name":"g"}}`
	}
	for _, pools := range []string{
		stored("known", "aws"), stored("known", "azure"), stored("silent", "clusterapi"), stored("silent", "aws") + ",null",
	} {
		f.Add([]byte(`{"record":{"minor":34,"profile":{"clusterAutoscaler":{"image":"i:1"}},"pools":[` + pools + `]}}`))
	}
	all := requests{
		"known":  membership.Keep{Pool: scalers.Pool{Name: "known", Group: scalers.Group{Cloud: scalers.AWS}}},
		"silent": membership.Keep{Pool: scalers.Pool{Name: "silent"}, Passive: true},
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var values Values
		if json.Unmarshal(text, &values) != nil {
			return
		}
		var memory Memory
		memory.remember(Installed{Locations: []Location{inWorkload}, Record: values.Record})
		for _, scaler := range []scalers.Scaler{clusterautoscaler.Scaler{}, escalator.Scaler{}} {
			g, facts := NewWithT(t), &Facts{scaler: scaler}
			cloud := firstPool(all, memory.record, nil).Group.Cloud
			at := locationFor(facts.Key, scaler.Traits().Release, &v1alpha1.ScalerProfileSpec{}, cloud)
			g.Expect(at.Placement).To(Equal(v1alpha1.PlacementWorkload))

			pools := members(all, memory.record, map[string]*problem.Problem{}, scaler)
			g.Expect(pools).NotTo(ContainElement(
				And(HaveField("Binding", "known"), HaveField("Group.Cloud", Not(Equal(scalers.AWS))))))
			if len(pools) > 0 {
				chosen := &setup{Settings: memory.record.Settings, at: at}
				g.Expect(func() { _, _ = scaler.Render(describe(facts, chosen, pools...)) }).NotTo(Panic())
			}
		}
	})
}
