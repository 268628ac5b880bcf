package binding

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/schedule"
)

// scheduled is the last state that was worked out, for one generation of the spec.
type scheduled struct {
	schedule.State
	generation int64
}

// followsSchedules is false for a binding that is being deleted, since a pool is handed back with its plain bounds.
func followsSchedules(f *Facts) bool {
	return len(f.Binding.Spec.Schedules) > 0 && !f.Binding.Spec.Suspend && !f.deleting()
}

// applySchedules puts the bounds of the window that is open in the Facts' spec.
func applySchedules(f *Facts) {
	if f.spec = &f.Binding.Spec; !followsSchedules(f) {
		return
	}
	state := &f.Timers.scheduled
	if state.generation != f.Binding.Generation || !state.Holds(f.Now) {
		state.generation = f.Binding.Generation
		if state.State, f.invalidSchedule = schedule.At(f.spec.Schedules, f.Now); f.invalidSchedule != nil {
			return
		}
	}
	if window := state.Active; window != nil {
		f.spec = new(f.Binding.Spec)
		f.spec.MinReplicas = cmp.Or(window.MinReplicas, f.spec.MinReplicas)
		f.spec.MaxReplicas = cmp.Or(window.MaxReplicas, f.spec.MaxReplicas)
		f.spec.Headroom = cmp.Or(window.Headroom, f.spec.Headroom)
	}
}

func reportSchedule(f *Facts, d *Decision) {
	if f.Binding.Spec.Suspend {
		return // Nothing is written, so status still has the window that is in force.
	}
	if d.status.Schedule = nil; !followsSchedules(f) || f.invalidSchedule != nil {
		return
	}
	state := &f.Timers.scheduled
	d.requeue(state.Until.Sub(f.Now))
	d.status.Schedule = &v1alpha1.ScheduleStatus{Active: ptr.Deref(state.Active, v1alpha1.Schedule{}).Name}
	if state.Changes {
		d.status.Schedule.NextChange = new(metav1.NewTime(state.Until).Rfc3339Copy())
		d.status.Schedule.Next = ptr.Deref(state.Next, v1alpha1.Schedule{}).Name
	}
}
