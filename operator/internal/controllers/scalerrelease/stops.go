package scalerrelease

import (
	"sync/atomic"
	"time"
)

// stopsFirst is how long after a stop the next one of the same freeze is expected.
const stopsFirst = time.Second

// stops lets a freeze reach every scaler of a fleet before their uninstalls take up the workers.
type stops struct {
	last atomic.Pointer[time.Time]
}

func (s *stops) made(kept *state, now time.Time) {
	kept.stopped = now
	s.last.Store(&now)
}

// wait is how long a release that has stopped its scaler is to make way for those that stop theirs after it.
func (s *stops) wait(kept *state, now time.Time) time.Duration {
	if kept.stopped.IsZero() {
		return 0
	}
	if last := *s.last.Load(); last.After(kept.stopped) && now.Sub(last) < stopsFirst {
		return stopsFirst
	}
	kept.stopped = time.Time{}
	return 0
}
