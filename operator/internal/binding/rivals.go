package binding

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

const (
	// A writer competes once it has put the same value back this often. The provider's own write-back can be late, but
	// does not keep coming back to one value.
	revertsToCompete = 3
	// It is believed to have stopped after this many sync periods.
	quietPeriods = 10
	maxWrites    = 64
)

// rivals tracks others' writes to the fields that a binding keeps.
type rivals struct {
	// mu guards suspects, which the pool's watch adds to. The provider often undoes such a write before a pass sees it.
	mu       sync.Mutex
	suspects []write

	reverts []write
	// kept has our annotations as they were when we last saw to them.
	kept     map[string]string
	repaired time.Time
}

type write struct {
	field, value, manager string
	at                    time.Time
}

func (r *rivals) suspect(p *pool.Pool) {
	if manager := p.ReplicasWriter(); manager != pool.FieldManager {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.suspects = appendWrite(r.suspects, write{"spec.replicas", strconv.Itoa(int(p.Replicas())), manager, time.Now()})
	}
}

// checkReplicas judges the suspects by a reading, and reports whether any needs a newer one.
func (r *rivals) checkReplicas(size int32, read time.Time) (undecided bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.suspects = slices.DeleteFunc(r.suspects, func(suspect write) bool {
		if suspect.value == strconv.Itoa(int(size)) {
			return true
		}
		if read.After(suspect.at) {
			r.reverts = appendWrite(r.reverts, suspect)
			return true
		}
		return false
	})
	return len(r.suspects) > 0
}

func (r *rivals) checkAnnotations(p *pool.Pool) {
	for key, kept := range r.kept {
		if value, present := p.GetAnnotations()[key]; !present || value != kept {
			r.reverts = appendWrite(r.reverts, write{"the annotation " + key, value, p.AnnotationWriter(key), time.Now()})
			delete(r.kept, key)
		}
	}
}

func (r *rivals) keep(p *pool.Pool, keys ...string) {
	if r.kept == nil {
		r.kept = map[string]string{}
	}
	for _, key := range keys {
		if value, present := p.GetAnnotations()[key]; present {
			r.kept[key] = value
		} else {
			delete(r.kept, key)
		}
	}
}

// lastRevert returns when someone last put a wrong value in.
func (r *rivals) lastRevert() (at time.Time) {
	for _, revert := range r.reverts {
		if revert.at.After(at) {
			at = revert.at
		}
	}
	return at
}

// competitor returns a write that keeps coming back. Reverts are forgotten together, once all has been quiet.
func (r *rivals) competitor(quiet time.Duration) *write {
	if time.Since(r.lastRevert()) > quiet {
		r.reverts = nil
	}
	type change struct{ field, value string }
	counts := map[change]int{}
	for i, revert := range r.reverts {
		if counts[change{revert.field, revert.value}]++; counts[change{revert.field, revert.value}] == revertsToCompete {
			return &r.reverts[i]
		}
	}
	return nil
}

func appendWrite(writes []write, next write) []write {
	return append(writes[max(0, len(writes)-maxWrites):], next)
}

func (p *pass) competingWriter() *problem.Problem {
	rival := p.memory.rivals.competitor(quietPeriods * p.SyncPeriod)
	if rival == nil {
		return nil
	}
	return problem.New(v1alpha1.ReasonCompetingWriter,
		"field manager %q keeps reverting %s of %s; take that field out of its manifest, or have it ignore the field",
		rival.manager, rival.field, p.pool)
}

// backingOff limits repairs to one for each sync period while someone competes. The mark alone is always put back.
func (p *pass) backingOff() bool {
	wait := time.Until(p.memory.rivals.repaired.Add(p.SyncPeriod))
	if wait <= 0 || p.repairing || p.competingWriter() == nil {
		return false
	}
	p.requeue(wait)
	return true
}

func (p *pass) repair(ctx context.Context, draft *pool.Draft) error {
	version := p.pool.GetResourceVersion()
	err := p.save(ctx, draft)
	// A patch that lost a race counts too, or a fast rival would draw a stream of retries.
	if err != nil || p.pool.GetResourceVersion() != version {
		p.memory.rivals.repaired, p.repairing = time.Now(), true
	}
	return err
}
