package binding

import (
	"cmp"
	"time"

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

// followSchedules puts the bounds of the window that is open in the pass's spec.
func (p *pass) followSchedules() {
	p.spec, p.status.Schedule = &p.binding.Spec, nil
	if len(p.spec.Schedules) == 0 {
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
