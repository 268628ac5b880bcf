package binding

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// noticedWithin is ample for a scaler to learn of a new node.
const noticedWithin = 3 * time.Minute

// followScaler records what the scaler says of the pool, and reads the group at once when it has set a new target.
func followScaler(f *Facts, d *Decision, result *membership.Result) {
	if result.Scaler != nil || result.Problem == nil || result.Problem.Reason == v1alpha1.ReasonPending {
		d.status.Scaler = result.Scaler
	}
	d.reportBounds((*infra.Limits)(result.Bounds))
	target, state := result.Health.Target, f.group.Reading.State
	if target != nil && !ptr.Equal(target, d.Timers.target) && state != nil && *target != state.Size {
		d.Timers.targetChanged, d.RefreshGroup = f.Now, true
	}
	d.Timers.target = target
}

func reportScaler(f *Facts, d *Decision, result *membership.Result, notice *problem.Problem) {
	if f.External {
		reportNoScaler(f, d)
		return
	}
	switch said := result.Health.Notice; {
	case said == nil || result.Problem != nil:
	// An alert goes by this reason, so a lasting notice must not take its place.
	case said.Reason == v1alpha1.ReasonBackingOff:
		notice = problem.Join(said, notice)
	default:
		notice = problem.Join(notice, said)
	}
	d.notice(v1alpha1.ConditionScalerReady, notice)
	trouble := cmp.Or(result.Problem, unknownNodes(f, &result.Health), f.invalidSchedule, outOfRange(f))
	if trouble != nil {
		d.fail(v1alpha1.ConditionScalerReady, trouble)
	} else {
		d.succeed(v1alpha1.ConditionScalerReady, v1alpha1.ReasonRunning,
			"%s is looping and has found the pool", f.Binding.Spec.Scaler)
	}
}

// unknownNodes reports a scaler that lists the pool but none of its nodes, and so could never shrink it.
func unknownNodes(f *Facts, health *scalers.PoolHealth) *problem.Problem {
	if state := f.group.Reading.State; !health.NoNodes || state == nil || state.Size == 0 {
		return nil
	}
	for _, node := range f.group.Nodes {
		if f.Now.Sub(node.CreationTimestamp.Time) > noticedWithin {
			return problem.New(v1alpha1.ReasonPoolNotSeen,
				"%s lists %s but none of its nodes, such as %s, so it cannot shrink it; read its log",
				f.Binding.Spec.Scaler, f.Pool, node.Name)
		}
	}
	return nil
}
