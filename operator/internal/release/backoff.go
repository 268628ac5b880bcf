package release

import (
	"time"

	"github.com/scalerbinding/scalerbinding/internal/problem"
)

const (
	longestRetry = 5 * time.Minute
	// lastingFor is how long a difference that a repair could not change is put up with.
	lastingFor = time.Hour
)

// backoff doubles a wait. The queue's rate limiter would not do, because watch events bypass it.
type backoff struct {
	last  time.Time
	delay time.Duration
}

func (b *backoff) next(now time.Time) {
	b.last, b.delay = now, min(max(2*b.delay, time.Second), longestRetry)
}

func (b *backoff) left(now time.Time) time.Duration { return b.last.Add(b.delay).Sub(now) }

// retries paces a revision that fails.
type retries struct {
	backoff
	digest  string
	problem *problem.Problem
}

// repairs paces the repair of drift, since each is a revision and something may be undoing them.
type repairs struct {
	backoff
	// lasting is what the last repair left exactly as it was, as happens with an admission webhook's change.
	lasting Drift
}

func (r *repairs) due(drift Drift, now time.Time) bool {
	switch drift {
	case Drift{}:
		return false
	case r.lasting:
		return now.Sub(r.last) >= lastingFor
	}
	return r.left(now) <= 0
}

func (r *repairs) made(before, after Drift, now time.Time) {
	if now.Sub(r.last) > 2*longestRetry {
		r.delay = 0
	}
	r.next(now)
	if r.lasting = (Drift{}); after == before && !after.Missing {
		r.lasting = after
	}
}
