package binding

import (
	"cmp"
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
	"github.com/scalerbinding/scalerbinding/operator/internal/schedule"
)

// scheduled is the last state that was worked out, for one generation of the spec.
type scheduled struct {
	schedule.State
	generation int64
}

// followSchedules puts the bounds of the window that is open in the pass's spec.
func (p *pass) followSchedules() {
	if p.spec = &p.binding.Spec; p.spec.Suspend {
		return // Nothing is written, so status still has the window that is in force.
	}
	// A pool is handed back with its plain bounds.
	if p.status.Schedule = nil; len(p.spec.Schedules) == 0 || p.deleting() {
		return
	}
	now, state := time.Now(), &p.memory.scheduled
	if state.generation != p.binding.Generation || !state.Holds(now) {
		state.generation = p.binding.Generation
		if state.State, p.invalidSchedule = schedule.At(p.spec.Schedules, now); p.invalidSchedule != nil {
			return
		}
	}
	p.requeue(state.Until.Sub(now))

	p.status.Schedule = &v1alpha1.ScheduleStatus{}
	if state.Changes {
		p.status.Schedule.NextChange = new(metav1.NewTime(state.Until).Rfc3339Copy())
		p.status.Schedule.Next = ptr.Deref(state.Next, v1alpha1.Schedule{}).Name
	}
	if window := state.Active; window != nil {
		p.status.Schedule.Active, p.spec = window.Name, new(p.binding.Spec)
		p.spec.MinReplicas, p.spec.MaxReplicas = cmp.Or(window.MinReplicas, p.spec.MinReplicas), cmp.Or(window.MaxReplicas, p.spec.MaxReplicas)
	}
}

// unschedule gives a scaler's own group its plain bounds back, since it keeps whatever it has when the pool leaves. It
// reports whether that is done with.
func (p *pass) unschedule(ctx context.Context) bool {
	if p.traits.OwnNodes == "" || len(p.spec.Schedules) == 0 || p.memory.unscheduled {
		return true
	}
	standing, placed := p.Board.Standing(p.releaseKey()), p.place(ctx)
	request := release.Request{Intent: release.Keep, Pool: p.identity()}
	if standing != nil && standing.Pool(p.name.Name) != nil && placed.known {
		request = release.Request{Intent: release.Join, Pool: placed.Pool}
	}
	answer := p.post(request)
	switch {
	case answer == nil || request.Intent == release.Keep && answer.Scaler != nil && !placed.blocked():
	case answer.Problem != nil && slices.Contains([]string{v1alpha1.ReasonCloudUnavailable, v1alpha1.ReasonClusterUnreachable}, answer.Problem.Reason):
		p.holdMark(answer.Problem)
	default:
		p.memory.unscheduled = true
	}
	return p.memory.unscheduled
}
