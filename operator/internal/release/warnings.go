package release

import (
	"maps"

	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// addWarnings tells each pool that the scaler serves what is amiss with the release as a whole.
func addWarnings(_ *Facts, d *Decision) Action {
	warning := problem.Join(d.privileged, missingServiceMonitor(d), d.noStandby)
	if warning == nil {
		return nil
	}
	// The health of linked groups is remembered.
	d.health.Pools = maps.Clone(d.health.Pools)
	for binding, health := range d.health.Pools {
		health.Notice = problem.Join(health.Notice, warning)
		d.health.Pools[binding] = health
	}
	return nil
}
