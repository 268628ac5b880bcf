package release

import (
	"time"

	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
)

// lastingFor is how long a difference that a repair could not change is put up with.
const lastingFor = time.Hour

// repairs paces the repair of drift, since each is a revision and something may be undoing them.
type repairs struct {
	last  time.Time
	delay time.Duration
	// lasting is what the last repair left exactly as it was, as happens with an admission webhook's change.
	lasting helm.Drift
}

func (r *repairs) due(drift helm.Drift) bool {
	wait := r.delay
	if drift == r.lasting {
		wait = lastingFor
	}
	return drift != helm.Drift{} && time.Since(r.last) >= wait
}

func (r *repairs) made(before, after helm.Drift) {
	if time.Since(r.last) > 2*longestRetry {
		r.delay = 0
	}
	r.last, r.delay, r.lasting = time.Now(), min(max(2*r.delay, time.Second), longestRetry), helm.Drift{}
	if after == before && !after.Missing {
		r.lasting = after
	}
}
