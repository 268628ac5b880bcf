package release

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
	"github.com/scalerbinding/scalerbinding/scalers/escalator"
)

// FuzzRecord checks that no record in a workload cluster moves the scaler, changes a pool's cloud, or crashes a rendering.
func FuzzRecord(f *testing.F) {
	entry := func(name, cloud string) string {
		return `{"binding":"` + name + `","name":"` + name + `","max":3,"group":{"cloud":"` + cloud + `","name":"g"}}`
	}
	for _, pools := range []string{entry("known", "aws"), entry("known", "azure"), entry("silent", "clusterapi"), entry("silent", "aws") + ",null"} {
		f.Add([]byte(`{"record":{"minor":34,"profile":{"clusterAutoscaler":{"image":"i:1"}},"pools":[` + pools + `]}}`))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var stored helm.Values
		_ = json.Unmarshal(text, &stored)
		for _, scaler := range []scalers.Scaler{clusterautoscaler.Scaler{}, escalator.Scaler{}} {
			g, p := NewWithT(t), &pass{state: &state{record: recordIn(stored, v1alpha1.PlacementWorkload)}, requests: requests{
				"known":  {Intent: Keep, Pool: scalers.Pool{Name: "known", Group: scalers.Group{Cloud: scalers.AWS}}},
				"silent": {Intent: Keep, Pool: scalers.Pool{Name: "silent"}, Passive: true},
			}}
			at := siteFor(Key{}, scaler.Traits(), &v1alpha1.ScalerProfileSpec{}, p.leader(p.requests.oldestFirst()).Group.Cloud)
			g.Expect(at.placement).To(Equal(v1alpha1.PlacementWorkload))

			p.pools = members(p.requests, p.state.record, map[string]*problem.Problem{}, scaler.Conflict)
			g.Expect(p.pools).NotTo(ContainElement(And(HaveField("Binding", "known"), HaveField("Group.Cloud", Not(Equal(scalers.AWS))))))
			if len(p.pools) > 0 {
				p.Controller, p.scaler, p.setup = &Controller{}, scaler, setup{settings: p.state.record.settings, site: at}
				g.Expect(func() { _, _ = scaler.Render(p.release(p.pools)) }).NotTo(Panic())
			}
		}
	})
}
