package release

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

const (
	// mostRelapses lets a soak begin again after a drained node, and not for ever after a scaler that keeps crashing.
	mostRelapses = 2
	// longestExit is how long an old pod that is terminating is taken to be running. Its node may be gone.
	longestExit = time.Minute
)

// hopeless are the obstacles that a pod seldom gets past by itself.
var hopeless = []string{
	"ImagePullBackOff", "ErrImage", "InvalidImageName", "CreateContainer", "RunContainerError", "CrashLoopBackOff",
}

// watch is what has been seen of the scaler's health.
type watch struct {
	// serving are the bindings that it served when it was last seen. If there are none, idleSince is set.
	serving   []string
	idleSince time.Time
	// The rest is for a trial. It is troubled until it has shown that it works.
	troubledSince, hopelessSince, healthySince time.Time
	// beat is the heartbeat as the old pods left it.
	beat string
}

// settled reports whether it is known what a change could break. A scaler that has only just stopped may be restarting.
func (w *watch) settled(f *Facts, d *Decision) bool {
	return len(w.serving) > 0 || w.idleFor(f, patience(f, d))
}

func (w *watch) idleFor(f *Facts, period time.Duration) bool {
	return !w.idleSince.IsZero() && f.Now.Sub(w.idleSince) >= period
}

// followRollout judges a change that has gone out, and tells the bindings where the scaler is in the rollout.
func followRollout(f *Facts, d *Decision) Action {
	p, before := &d.pacing, d.staging
	p.waits = p.waits || d.upgrade.waits() && !d.onTrial()
	switch {
	case f.DryRun:
		return nil
	case len(d.pools) == 0 || d.record == nil || f.workload == nil || !p.governed() && !p.waits && before == Staging{}:
		d.watch = watch{}
		return tell(f, d, d.unknownState())
	case !d.converged && d.blocked == nil:
		return nil // A Helm action is about to run.
	}
	watchHealth(f, d)
	if d.staging.Trial != nil {
		if next := judgeTrial(f, d); next != nil {
			return next
		}
	}
	if s := &d.staging; len(d.watch.serving) > 0 {
		if s.Untried = false; s.Failed != nil && s.Failed.Excused {
			s.Failed = nil
		}
	}
	if s := &d.staging; s.Trial == nil && before.Trial == nil && s.Failed == nil && !p.waits && d.converged {
		s.Good = nil
	}
	if d.staging != before {
		d.requeue(0)
	}
	// What is not stored yet would be taken back after a crash.
	if d.blocked == nil && !same(new(d.staging.stored()), &d.record.Staging) {
		return nil
	}
	return tell(f, d, stateOf(f, d))
}

func watchHealth(f *Facts, d *Decision) {
	w, wasSettled := &d.watch, d.watch.settled(f, d)
	w.serving = nil
	// A cluster whose nodes are unhealthy is no fault of its scaler's.
	if trouble := d.health.Problem; d.converged && (trouble == nil || trouble.Reason == v1alpha1.ReasonClusterUnhealthy) {
		for _, pool := range d.pools {
			health, seen := d.health.Pools[pool.Binding]
			if seen && (health.Problem == nil || health.Problem.Reason != v1alpha1.ReasonScalerStarting) {
				w.serving = append(w.serving, pool.Binding)
			}
		}
	}
	if len(w.serving) > 0 {
		if w.idleSince = (time.Time{}); !wasSettled && d.pacing.waits {
			d.requeue(0)
		}
	} else if w.idleSince = cmp.Or(w.idleSince, f.Now); !w.settled(f, d) {
		d.requeue(w.idleSince.Add(patience(f, d)).Sub(f.Now))
	}
}

// troubleOnTrial says why the scaler does less than it did before. It has broken if it is not just being restarted.
func troubleOnTrial(f *Facts, d *Decision) (trouble *problem.Problem, broken bool) {
	switch {
	case d.blocked != nil:
		return d.blocked, false
	case !d.stopAsked.IsZero():
		return problem.New(v1alpha1.ReasonScalerStopping, "an old pod has yet to stop"), false
	case !same(d.record.Admin, d.pacing.admin):
		return cmp.Or(refusalOf(d), problem.New(v1alpha1.ReasonPending, "the change was not deployed")), false
	case d.health.Problem != nil && d.health.Problem.Reason != v1alpha1.ReasonClusterUnhealthy:
		return d.health.Problem, d.health.Problem.Reason != v1alpha1.ReasonScalerStarting
	}
	for _, pool := range d.pools {
		expected := len(d.watch.serving) == 0 || slices.Contains(d.staging.Trial.Serving, pool.Binding)
		if !expected || slices.Contains(d.watch.serving, pool.Binding) {
			continue
		}
		if health, seen := d.health.Pools[pool.Binding]; seen {
			return health.Problem, false
		}
		return problem.New(v1alpha1.ReasonPoolNotSeen, "%s does not list %s; check that its credentials can see that group",
			f.Key.Scaler, pool.Group.Name), true
	}
	return nil, false
}

func refusalOf(d *Decision) *problem.Problem {
	for _, binding := range d.requests.oldestFirst() {
		if why := d.refused[binding]; why != nil {
			return why
		}
	}
	return nil
}

func judgeTrial(f *Facts, d *Decision) Action {
	trial, w, p := *d.staging.Trial, &d.watch, &d.pacing
	trouble, broken := troubleOnTrial(f, d)
	if trouble != nil {
		w.healthySince, w.beat = time.Time{}, ""
	} else if trial.WorksSince == nil && !trial.brief {
		if next := readPods(f, d); next != nil {
			return next
		}
		trouble = awaitNewHeartbeat(f, d)
	}
	if trouble == nil {
		w.troubledSince, w.hopelessSince = time.Time{}, time.Time{}
		if trial.WorksSince == nil {
			trial.WorksSince = new(metav1.NewTime(f.Now))
			d.staging.Trial = &trial
		}
		if left := trial.WorksSince.Add(p.Soak).Sub(f.Now); left > 0 {
			d.requeue(left)
		} else {
			d.staging = Staging{}
		}
		return nil
	}

	if broken && trial.WorksSince != nil {
		trial.WorksSince, trial.Relapses = nil, trial.Relapses+1
		d.staging.Trial = &trial
	}
	w.troubledSince = cmp.Or(w.troubledSince, f.Now)
	end := w.troubledSince.Add(p.Deadline)
	if !isHopeless(d, trouble) {
		w.hopelessSince = time.Time{}
	} else if w.hopelessSince = cmp.Or(w.hopelessSince, f.Now); w.hopelessSince.Add(patience(f, d)).Before(end) {
		end = w.hopelessSince.Add(patience(f, d))
	}
	if left := end.Sub(f.Now); left > 0 && trial.Relapses <= mostRelapses {
		d.requeue(min(left, usualStart))
		return nil
	}
	excused, blamed := len(trial.Serving) == 0, d.onTrial()
	if d.staging.Trial = nil; blamed && (!excused || d.staging.Good != nil) {
		d.staging.Failed = &Failure{
			Attempt: p.attempt, Reason: trouble.Reason, Message: fmt.Sprintf("%.800s", trouble.Message), Excused: excused,
			Chart: trial.Chart,
		}
	}
	return nil
}

// awaitNewHeartbeat does not take the old pod's word for the new one's, since a heartbeat stays fresh for minutes.
func awaitNewHeartbeat(f *Facts, d *Decision) *problem.Problem {
	w := &d.watch
	w.healthySince = cmp.Or(w.healthySince, f.Now)
	if f.Now.Sub(w.healthySince) < min(longestExit, d.pacing.Deadline/2) &&
		slices.ContainsFunc(d.pods.pods, func(pod scalerPod) bool { return pod.terminating }) {
		d.requeue(time.Second)
		return problem.New(v1alpha1.ReasonScalerStopping, "an old pod has yet to stop")
	}
	if f.heartbeat == nil {
		return nil
	}
	if beat := digest.Of(*f.heartbeat); w.beat == "" || w.beat == beat {
		w.beat = beat
		return problem.New(v1alpha1.ReasonScalerStale,
			"the new pod of Deployment %s runs, but has not been seen to loop; read its log", d.setup.at)
	}
	return nil
}

func isHopeless(d *Decision, trouble *problem.Problem) bool {
	return trouble == refusalOf(d) && trouble.Reason != v1alpha1.ReasonReleaseFailed ||
		trouble == d.health.Problem && slices.ContainsFunc(d.pods.pods, func(pod scalerPod) bool {
			return !pod.terminating &&
				slices.ContainsFunc(hopeless, func(cause string) bool { return strings.HasPrefix(pod.obstacle, cause) })
		})
}

// unknownState has no State, which leaves a binding with the one that it has for the same layers.
func (d *Decision) unknownState() *v1alpha1.BindingRollout {
	if p := &d.pacing; p.governed() {
		return &v1alpha1.BindingRollout{Profile: p.Profile, Stage: p.Stage, RolloutRevision: p.Revision}
	}
	return nil
}

// stateOf returns nil where no rollout governs and there is nothing to tell.
func stateOf(f *Facts, d *Decision) *v1alpha1.BindingRollout {
	p, s := &d.pacing, &d.staging
	is := func(state v1alpha1.RolloutState, reason, message string) *v1alpha1.BindingRollout {
		return &v1alpha1.BindingRollout{
			State: state, Profile: p.Profile, Stage: p.Stage, RolloutRevision: p.Revision,
			Upgrade: state == v1alpha1.RolloutWaiting && d.upgrade.waits(),
			Reason:  fmt.Sprintf("%.128s", reason), Message: fmt.Sprintf("%.1024s", message),
		}
	}
	switch {
	case s.Failed != nil && s.Failed.Excused:
		return is(v1alpha1.RolloutPassedOver, s.Failed.Reason,
			"the scaler works neither with the change nor without: "+s.Failed.Message)
	case s.Failed != nil && (s.Failed.Chart || s.Good == nil):
		return is(v1alpha1.RolloutFailed, s.Failed.Reason, "the scaler did not work after the operator's upgrade; it has "+
			"its last good image and settings, but keeps the new chart and arguments, so if it does not recover, "+
			"downgrade the operator: "+s.Failed.Message)
	case s.Failed != nil:
		return is(v1alpha1.RolloutFailed, s.Failed.Reason,
			"the scaler is back on its last good settings, since the new ones did not work: "+s.Failed.Message)
	case p.unusable != nil:
		return is(v1alpha1.RolloutPassedOver, p.unusable.Reason, p.unusable.Message)
	case d.onTrial() && s.Trial.brief:
		return nil
	case d.onTrial() && s.Trial.WorksSince != nil:
		return is(v1alpha1.RolloutSoaking, "", "the scaler works on the new settings, and must go on doing so for the soak")
	case d.onTrial():
		return is(v1alpha1.RolloutUpdating, "", "the scaler has yet to show that it works on the new settings")
	case !p.governed() && (!p.waits || f.upgradeTurn == nil):
		return nil
	case !p.governed():
		return is(v1alpha1.RolloutWaiting, "", "the operator's upgrade waits for other clusters, by --upgrade-concurrency")
	case p.waits:
		return is(v1alpha1.RolloutWaiting, "", "a change waits for this cluster's turn")
	case !same(d.record.Admin, p.admin) && refusalOf(d) != nil:
		return is(v1alpha1.RolloutPassedOver, refusalOf(d).Reason, refusalOf(d).Message)
	case len(d.watch.serving) > 0:
		return is(v1alpha1.RolloutUpdated, "", "")
	case d.watch.settled(f, d):
		why := cmp.Or(d.blocked, d.health.Problem, &problem.Problem{Reason: v1alpha1.ReasonPoolNotSeen})
		return is(v1alpha1.RolloutPassedOver, why.Reason, "the scaler has the current settings, but does not work")
	}
	return d.unknownState()
}

func tell(f *Facts, d *Decision, state *v1alpha1.BindingRollout) Action {
	if !reflect.DeepEqual(state, d.said) {
		d.said = state
		return publishDeployed(f, d)
	}
	return nil
}

// lastSaid is what the bindings are told until followRollout knows better.
func (d *Decision) lastSaid() *v1alpha1.BindingRollout { return cmp.Or(d.said, d.unknownState()) }
