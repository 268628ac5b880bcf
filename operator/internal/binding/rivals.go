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
	// It is believed to have stopped after this many sync periods, or twice its own pace if that is slower.
	quietPeriods = 10
	// Reverts count for this many of those quiet spells, so that a slow writer is noticed too.
	rememberedSpells = 12
	maxWrites        = 64
)

// rivals tracks others' writes to the fields that a binding keeps.
type rivals struct {
	// mu guards suspects, which the pool's watch adds to. The provider often undoes such a write before a pass sees it.
	mu       sync.Mutex
	suspects []write

	reverts []write
	// inherited is the verdict that status held when the operator started, and since when that was.
	inherited *problem.Problem
	since     time.Time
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
func (r *rivals) checkReplicas(size int32, read time.Time, maxAge time.Duration) (undecided bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.suspects = slices.DeleteFunc(r.suspects, func(suspect write) bool {
		// An old write may have been right in its day.
		if suspect.value == strconv.Itoa(int(size)) || read.Sub(suspect.at) > maxAge {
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

// competitor returns the latest of a write that keeps coming back.
func (r *rivals) competitor(quiet time.Duration) *write {
	r.reverts = slices.DeleteFunc(r.reverts, func(revert write) bool { return time.Since(revert.at) > rememberedSpells*quiet })
	for i, latest := range slices.Backward(r.reverts) {
		same := slices.DeleteFunc(slices.Clone(r.reverts[:i+1]), func(other write) bool { return other.field != latest.field || other.value != latest.value })
		if len(same) >= revertsToCompete && time.Since(latest.at) <= max(quiet, 2*latest.at.Sub(same[len(same)-2].at)) {
			return &latest
		}
	}
	return nil
}

func appendWrite(writes []write, next write) []write {
	return append(writes[max(0, len(writes)-maxWrites):], next)
}

func (p *pass) competingWriter() *problem.Problem {
	r, quiet := &p.memory.rivals, quietPeriods*p.SyncPeriod
	rival := r.competitor(quiet)
	if rival == nil {
		// A restart is no proof that the writer has stopped.
		if time.Since(r.since) > quiet && time.Since(r.lastRevert()) > quiet {
			r.inherited = nil
		}
		return r.inherited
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

func (p *pass) repair(ctx context.Context, patch *pool.Patch) error {
	version := p.pool.GetResourceVersion()
	err := p.save(ctx, patch)
	// A patch that lost a race counts too, or a fast rival would draw a stream of retries.
	if err != nil || p.pool.GetResourceVersion() != version {
		p.memory.rivals.repaired, p.repairing = time.Now(), true
	}
	return err
}
