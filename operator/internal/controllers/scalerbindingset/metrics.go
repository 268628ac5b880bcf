package scalerbindingset

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
)

var (
	poolsGauge = prometheus.NewDesc("scalerbinding_set_pools",
		"The number of a set's pools in each state, of those that this manager serves.", []string{"set", "state"}, nil)

	stateNames = map[bindingset.State]string{
		bindingset.Ready: "ready", bindingset.Progressing: "progressing", bindingset.Stalled: "stalled",
		bindingset.Suspended: "suspended", bindingset.Kept: "kept", bindingset.Deleting: "deleting",
	}
)

// collector reads the tallies at each scrape, so that no series outlives its set. A standby replica has none.
type collector struct{ *tallies }

func (collector) Describe(to chan<- *prometheus.Desc) { to <- poolsGauge }

func (c collector) Collect(to chan<- prometheus.Metric) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for set, known := range c.byName {
		for state, name := range stateNames {
			to <- prometheus.MustNewConstMetric(poolsGauge, prometheus.GaugeValue, float64(known.Count(state)), set, name)
		}
	}
}
