package binding

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	// A writer competes once it has put the same value back this often. The provider's own write-back can be late, but
	// does not keep coming back to one value.
	revertsToCompete = 3
	// It is believed to have stopped after this many sync periods, or twice its own pace if that is slower.
	quietPeriods = 10
	// Reverts count for this many times as long, so that a slow writer is noticed too.
	revertLifetime = 12
	maxWrites      = 64

	argoCDManager   = "argocd-controller"
	replicasPointer = "/spec/replicas"
)

// writerConflicts tracks others' writes to the fields that a binding keeps.
type writerConflicts struct {
	// suspects are writes of spec.replicas that no read of the group has judged yet.
	suspects []ForeignWrite
	reverts  []ForeignWrite
	// inherited is the verdict that status held when the operator started.
	inherited *problem.Problem
	// kept has our annotations as they were when we last saw to them.
	kept     map[string]string
	repaired time.Time
}

// ForeignWrite is someone else's write to a field that the binding keeps.
type ForeignWrite struct {
	field, value, manager string
	// pointer is the field's JSON pointer, if it is one of the pool's.
	pointer string
	at      time.Time
}

// ReplicasWrite returns the write in an update of a pool, if someone else changed the replicas of one that is marked
// and claimed. It needs every update, since the provider often undoes such a write before a reconcile could see it.
func ReplicasWrite(before, after *pool.Pool, now time.Time) (ForeignWrite, bool) {
	if before.Replicas() == after.Replicas() || !before.Marked() || before.Claim() == nil {
		return ForeignWrite{}, false
	}
	write := ForeignWrite{
		field: "spec.replicas", pointer: replicasPointer, value: strconv.Itoa(int(after.Replicas())),
		manager: after.ReplicasWriter(), at: now,
	}
	return write, write.manager != pool.FieldManager
}

// AppendWrites adds to a list of writes, and keeps only the latest.
func AppendWrites(writes []ForeignWrite, more ...ForeignWrite) []ForeignWrite {
	writes = append(writes, more...)
	return writes[max(0, len(writes)-maxWrites):]
}

// Suspect takes writes from ReplicasWrite, to be judged by the next read of the group.
func (t *Timers) Suspect(writes ...ForeignWrite) {
	t.conflicts.suspects = AppendWrites(t.conflicts.suspects, writes...)
}

func (c *writerConflicts) addRevert(revert ForeignWrite) { c.reverts = AppendWrites(c.reverts, revert) }

// checkReplicas judges the suspects by a reading, and reports whether any needs a newer one.
func (c *writerConflicts) checkReplicas(size int32, read time.Time, maxAge time.Duration) (undecided bool) {
	c.suspects = slices.DeleteFunc(c.suspects, func(suspect ForeignWrite) bool {
		// An old write may have been right in its day.
		if suspect.value == strconv.Itoa(int(size)) || read.Sub(suspect.at) > maxAge {
			return true
		}
		if read.After(suspect.at) {
			c.addRevert(suspect)
			return true
		}
		return false
	})
	return len(c.suspects) > 0
}

func (c *writerConflicts) checkAnnotations(target *pool.Pool, now time.Time) {
	for key, kept := range c.kept {
		if value, present := target.GetAnnotations()[key]; !present || value != kept {
			c.addRevert(ForeignWrite{
				field: "the annotation " + key, pointer: "/metadata/annotations/" + strings.ReplaceAll(key, "/", "~1"),
				value: value, manager: target.AnnotationWriter(key), at: now,
			})
			delete(c.kept, key)
		}
	}
}

func (c *writerConflicts) keep(target *pool.Pool, keys ...string) {
	if c.kept == nil {
		c.kept = map[string]string{}
	}
	for _, key := range keys {
		if value, present := target.GetAnnotations()[key]; present {
			c.kept[key] = value
		} else {
			delete(c.kept, key)
		}
	}
}

// keepPublished keeps the annotations that the claim lists, in place of those that it listed before.
func (c *writerConflicts) keepPublished(target *pool.Pool) {
	maps.DeleteFunc(c.kept, func(key, _ string) bool { return !pool.ProtectsNodes(key) })
	for key := range ptr.Deref(target.Claim(), pool.Claim{}).Previous {
		c.keep(target, key)
	}
}

// lastRevert returns when someone last put a wrong value in.
func (c *writerConflicts) lastRevert() (at time.Time) {
	for _, revert := range c.reverts {
		if revert.at.After(at) {
			at = revert.at
		}
	}
	return at
}

// competitor returns the latest of a write that keeps coming back.
func (c *writerConflicts) competitor(now time.Time, quiet time.Duration) *ForeignWrite {
	c.reverts = slices.DeleteFunc(c.reverts, func(revert ForeignWrite) bool {
		return now.Sub(revert.at) > revertLifetime*quiet
	})
	for i, latest := range slices.Backward(c.reverts) {
		same := slices.DeleteFunc(slices.Clone(c.reverts[:i+1]), func(other ForeignWrite) bool {
			return other.field != latest.field || other.value != latest.value
		})
		if len(same) >= revertsToCompete && now.Sub(latest.at) <= max(quiet, 2*latest.at.Sub(same[len(same)-2].at)) {
			return &latest
		}
	}
	return nil
}

// writerConflict says who else is deciding the pool's replicas or annotations.
func writerConflict(f *Facts, d *Decision) *problem.Problem {
	return cmp.Or(f.Pool.TopologyConflict(f.Cluster), competingWriter(f, d))
}

func competingWriter(f *Facts, d *Decision) *problem.Problem {
	conflicts, quiet := &d.Timers.conflicts, quietPeriods*f.SyncPeriod
	write := conflicts.competitor(f.Now, quiet)
	if write == nil {
		// A restart is no proof that the writer has stopped.
		if f.Now.Sub(d.Timers.since) > quiet && f.Now.Sub(conflicts.lastRevert()) > quiet {
			conflicts.inherited = nil
		}
		return conflicts.inherited
	}
	return problem.New(v1alpha1.ReasonCompetingWriter,
		"field manager %q keeps reverting %s of %s; %s", write.manager, write.field, f.Pool, remedy(f, write))
}

// remedy says how to stop a competing writer. That for Argo CD cannot be left to its health check, which Argo CD does
// not run for a binding that is being deleted.
func remedy(f *Facts, write *ForeignWrite) string {
	const remove = "take that field out of the pool's manifest in Git"
	switch group := f.group.Spec; {
	case write.manager != argoCDManager:
		return "take that field out of its manifest, or have it ignore the field"
	case write.pointer == replicasPointer && !f.BuiltIn && (group == nil || group.Scaled.Cloud != scalers.AWS):
		// Argo CD sends an ignored field with the value that it last saw, which other providers can pass on to the cloud.
		return remove
	}
	return remove + ", or in the Argo CD Application add " + write.pointer + " to the pool's jsonPointers in " +
		"spec.ignoreDifferences, and RespectIgnoreDifferences=true to spec.syncPolicy.syncOptions"
}

// backingOff limits repairs to one reconcile in each sync period while someone competes. The mark alone is always put
// back.
func backingOff(f *Facts, d *Decision) bool {
	left := d.Timers.conflicts.repaired.Add(f.SyncPeriod).Sub(f.Now)
	if left <= 0 || f.repaired || competingWriter(f, d) == nil {
		return false
	}
	d.requeue(left)
	return true
}
