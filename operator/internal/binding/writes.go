package binding

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Event is one to emit on the binding once a write has been made.
type Event struct{ Type, Reason, Note string }

// The API allows a note of 1,024 bytes.
func newEvent(kind, reason, format string, args ...any) Event {
	note := fmt.Sprintf(format, args...)
	return Event{Type: kind, Reason: reason, Note: strings.ToValidUTF8(note[:min(len(note), 1024)], "")}
}

// PatchBinding changes the binding's metadata, unless the binding has changed since it was read.
type PatchBinding struct {
	action
	After  *v1alpha1.ScalerBinding
	Why    string
	Events []Event
}

// Record takes the outcome. After must be as the API server returned it.
func (a PatchBinding) Record(f *Facts, err error) {
	if apierrors.IsNotFound(err) && !slices.Contains(a.After.Finalizers, v1alpha1.Finalizer) {
		err = nil // A binding that is gone has no finalizer to remove.
	}
	if f.Failure = err; err == nil {
		f.Binding, f.bindingPatched = a.After, true
	}
}

// purpose is what a patch of the pool is for. A reconcile makes at most one of each, so that it ends even if an
// admission webhook undoes them.
type purpose uint

const (
	toClaim purpose = 1 << iota
	toSync
	toPublish
	toLink
	toRememberAutoscaler
	toDropFormerGroups
	toTakeOver
	toOrphan
	toRemoveClaim
)

// PatchPool changes the pool, unless it has changed since it was read.
type PatchPool struct {
	action
	// Update is nil if only the events are left.
	Update *pool.Update
	Why    string
	Events []Event
	// ResizedAt, for a patch that mirrors a new size, is when the first sign of that came.
	ResizedAt time.Time
	purpose   purpose
}

// patchPool returns nil if there is nothing to change.
func patchPool(f *Facts, patch *pool.Patch, write PatchPool) Action {
	if f.patched&write.purpose != 0 {
		return nil
	}
	if write.Update = patch.Update(); write.Update == nil && write.purpose&(toOrphan|toRemoveClaim) == 0 {
		return nil
	}
	return write
}

// Record takes the outcome. Update.After must be as the API server returned it.
func (a PatchPool) Record(f *Facts, err error) {
	// A patch that lost a race counts too, or a fast writer would draw a stream of retries.
	if a.purpose&(toSync|toPublish) != 0 {
		f.Timers.conflicts.repaired, f.repaired = f.Now, true
	}
	if err != nil && a.purpose == toDropFormerGroups {
		f.formerErr = err
		return
	}
	if f.Failure = err; err != nil {
		return
	}
	f.patched |= a.purpose
	f.Timers.handedBack = f.Timers.handedBack || a.purpose == toRemoveClaim
	if a.Update == nil {
		return
	}
	if version := f.Pool.GetResourceVersion(); a.Update.After.GetResourceVersion() != version {
		f.Timers.replacedVersions, f.Timers.claimCurrent = append(f.Timers.replacedVersions, version), true
	}
	f.Pool = a.Update.After
}

// WriteTags changes a cloud group's tags.
type WriteTags struct {
	action
	Group  *Group
	Plan   infra.TagPlan
	Why    string
	wanted string
}

// Record takes the outcome. A failure is tried again after the next read of the group.
func (a WriteTags) Record(f *Facts, err error) {
	if a.Group.tagged = true; a.Group.former {
		recordCleanup(f, err)
	} else {
		f.Timers.tags = tagWrite{wanted: a.wanted, at: f.Now, err: err}
	}
}

// SetAutoscaler sets a cloud's own autoscaler, through the provider's object.
type SetAutoscaler struct {
	action
	Patch  contract.Patch
	Why    string
	Events []Event
	bounds *infra.Limits
}

// Record takes the outcome.
func (a SetAutoscaler) Record(f *Facts, err error) {
	if f.Failure = err; err == nil {
		f.autoscalerSet, f.Timers.autoscaler, f.Timers.conflicts.repaired = true, a.bounds, f.Now
	}
}

// UncordonNodes patches nodes, each unless it has changed since it was read.
type UncordonNodes struct {
	action
	Nodes []NodeUpdate
	Why   string
	group *Group
}

// NodeUpdate is a node as it was read and as it is to be.
type NodeUpdate struct{ Before, After *corev1.Node }

// Record takes the outcome.
func (a UncordonNodes) Record(f *Facts, err error) {
	a.group.uncordoned = err == nil
	a.group.recordFailure(f, err)
}

// Submit gives the binding's release a request.
type Submit struct {
	action
	Request membership.Request
}

// Withdraw takes back the binding's request, so that its pool leaves the release with nobody waiting.
type Withdraw struct{ action }

// Detach takes back the binding's request, and leaves its entry in the release.
type Detach struct{ action }

// Record notes that it is done.
func (Detach) Record(f *Facts) { f.detached = true }
