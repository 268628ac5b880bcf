package binding

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// parts are the conditions that Ready sums up, in the order in which they explain it.
var parts = []string{v1alpha1.ConditionBound, v1alpha1.ConditionScalerReady, v1alpha1.ConditionReplicasSynced, v1alpha1.ConditionCapacityPublished}

var (
	// stalling reasons last until someone acts.
	stalling = []string{
		v1alpha1.ReasonPoolAlreadyBound, v1alpha1.ReasonUnsupportedPool, v1alpha1.ReasonForeignManager, v1alpha1.ReasonForeignScaler,
		v1alpha1.ReasonScalerConflict, v1alpha1.ReasonProfileConflict, v1alpha1.ReasonInvalidCredentials, v1alpha1.ReasonTopologySetsReplicas,
		v1alpha1.ReasonBoundsRequired, v1alpha1.ReasonBoundsOutOfRange, v1alpha1.ReasonCompetingWriter, v1alpha1.ReasonIdentityNotAllowed,
		v1alpha1.ReasonUnsafeKubeconfig, v1alpha1.ReasonUnsupportedVersion, v1alpha1.ReasonUnknownMachineType,
		v1alpha1.ReasonTagLimitExceeded, v1alpha1.ReasonTagsRequired, v1alpha1.ReasonUncountedPods, v1alpha1.ReasonNodeLabelRequired,
		v1alpha1.ReasonOceanClusterNotFound, v1alpha1.ReasonVirtualNodeGroupNotFound, v1alpha1.ReasonInvalidSchedule, v1alpha1.ReasonForeignGroup,
	}
	// resting reasons were asked for, so the binding is neither working nor stuck.
	resting = []string{v1alpha1.ReasonSuspended, v1alpha1.ReasonFrozen, v1alpha1.ReasonPaused}
	// routine reasons are steps of every bind and unbind.
	routine = []string{v1alpha1.ReasonWaitingForProvider, v1alpha1.ReasonScalerStarting, v1alpha1.ReasonScalerStopping, v1alpha1.ReasonHandingOver}
	// notices are the reasons of true conditions that Ready passes on.
	notices = []string{
		v1alpha1.ReasonBackingOff, v1alpha1.ReasonAboveMaximum, v1alpha1.ReasonBelowMinimum, v1alpha1.ReasonUncountedPods,
		v1alpha1.ReasonVersionSkew, v1alpha1.ReasonUnsupportedVersion,
	}
)

// outcome is what a step found. A condition with none is not known yet.
type outcome struct {
	ok              bool
	reason, message string
}

func (p *pass) succeed(condition, reason, format string, args ...any) {
	p.outcomes[condition] = outcome{ok: true, reason: reason, message: fmt.Sprintf(format, args...)}
}

func (p *pass) notice(condition string, what *problem.Problem) {
	p.outcomes[condition] = outcome{ok: true, reason: what.Reason, message: what.Message}
}

// fail does nothing when given no problem, which leaves the condition unknown.
func (p *pass) fail(condition string, why *problem.Problem) {
	if why != nil {
		p.outcomes[condition] = outcome{reason: why.Reason, message: why.Message}
	}
}

// silentPeriods is how many sync periods a new binding goes without a status that would only say that it is pending.
// Its observedGeneration says as much, and in a backlog those writes would double the wait.
const silentPeriods = 4

func (p *pass) writeStatus(ctx context.Context) error {
	applyOutcomes(p.status, p.outcomes, p.binding.Generation)
	ready := meta.FindStatusCondition(p.status.Conditions, v1alpha1.ConditionReady)
	if wait := time.Until(p.memory.since.Add(silentPeriods * p.SyncPeriod)); wait > 0 && len(p.binding.Status.Conditions) == 0 && ready.Reason == v1alpha1.ReasonPending {
		p.requeue(wait)
		return nil
	}
	if equal(p.status, &p.binding.Status) {
		return nil
	}
	updated := p.binding.DeepCopy()
	updated.Status = *p.status
	if err := p.Client.Status().Patch(ctx, updated, client.MergeFromWithOptions(p.binding, client.MergeFromWithOptimisticLock{})); err != nil {
		return client.IgnoreNotFound(fmt.Errorf("writing status: %w", err))
	}

	before := meta.FindStatusCondition(p.binding.Status.Conditions, v1alpha1.ConditionReady)
	// The event for the claim has just said that the scaler is on its way.
	expected := before == nil && ready.Reason == v1alpha1.ReasonScalerStarting
	if ready.Reason != v1alpha1.ReasonPending && !expected && (before == nil || before.Reason != ready.Reason) {
		kind := corev1.EventTypeWarning
		if ready.Reason == v1alpha1.ReasonReady || slices.Contains(resting, ready.Reason) || slices.Contains(routine, ready.Reason) {
			kind = corev1.EventTypeNormal
		}
		p.event(kind, ready.Reason, "%s", ready.Message)
	}
	return nil
}

// applyOutcomes sets the conditions. One with no outcome stays as it is, so that a restart changes nothing, unless it
// was judged for an older spec or the pool is not bound.
func applyOutcomes(status *v1alpha1.ScalerBindingStatus, outcomes map[string]outcome, generation int64) {
	set := func(kind string, state metav1.ConditionStatus, reason, message string) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: kind, Status: state, Reason: reason, Message: fmt.Sprintf("%.8000s", message), ObservedGeneration: generation,
		})
	}
	bound, judged := outcomes[v1alpha1.ConditionBound]
	for _, part := range parts {
		old := meta.FindStatusCondition(status.Conditions, part)
		switch found, known := outcomes[part]; {
		case known && found.ok:
			set(part, metav1.ConditionTrue, found.reason, found.message)
		case known:
			set(part, metav1.ConditionFalse, found.reason, found.message)
		case judged && !bound.ok:
			set(part, metav1.ConditionUnknown, v1alpha1.ReasonPending, "see the Bound condition")
		case old == nil || old.ObservedGeneration != generation || old.Reason == v1alpha1.ReasonPending:
			set(part, metav1.ConditionUnknown, v1alpha1.ReasonPending, "the operator is working on it")
		}
	}

	ready := summarize(status.Conditions)
	set(v1alpha1.ConditionReady, ready.Status, ready.Reason, ready.Message)
	stalled := ready.Status != metav1.ConditionTrue && slices.Contains(stalling, ready.Reason)
	reconciling := ready.Status != metav1.ConditionTrue && !stalled && !slices.Contains(resting, ready.Reason)
	for kind, present := range map[string]bool{v1alpha1.ConditionStalled: stalled, v1alpha1.ConditionReconciling: reconciling} {
		if present {
			set(kind, metav1.ConditionTrue, ready.Reason, ready.Message)
		} else {
			meta.RemoveStatusCondition(&status.Conditions, kind)
		}
	}
	status.ObservedGeneration = generation
}

// summarize picks the first failure with a cause, then the first that is pending, then the first notice.
func summarize(conditions []metav1.Condition) metav1.Condition {
	for _, matches := range []func(*metav1.Condition) bool{
		func(c *metav1.Condition) bool {
			return c.Status != metav1.ConditionTrue && c.Reason != v1alpha1.ReasonPending
		},
		func(c *metav1.Condition) bool { return c.Status != metav1.ConditionTrue },
		func(c *metav1.Condition) bool { return slices.Contains(notices, c.Reason) },
	} {
		for _, part := range parts {
			if found := *meta.FindStatusCondition(conditions, part); matches(&found) {
				if found.Status == metav1.ConditionUnknown {
					found.Status = metav1.ConditionFalse
				}
				return found
			}
		}
	}
	return metav1.Condition{Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonReady, Message: "the scaler is in charge of the pool"}
}

// event records something that happened. The API allows a note of 1,024 bytes.
func (p *pass) event(kind, reason, format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	p.Recorder.Eventf(p.binding, nil, kind, reason, reason, "%s", strings.ToValidUTF8(note[:min(len(note), 1024)], ""))
}

func equal[T any](a, b T) bool { return equality.Semantic.DeepEqual(a, b) }
