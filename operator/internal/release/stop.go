package release

import (
	"cmp"
	"slices"
	"time"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// stopAfter is how long a pod that has to stop is left to scale the other pools while its successor starts.
const stopAfter = 20 * time.Second

// enforceStop sees to it that a pool which has left, or whose maximum has fallen, does not wait on a pod that cannot
// start. Until the old pods are stopping, the pools go out on the last settings that ran. If that takes too long as
// well, the old pod is ended with no successor.
func enforceStop(f *Facts, d *Decision) Action {
	if d.rollout.setup = d.setup; f.DryRun {
		return nil
	}
	if d.installed() && (d.pods.unsettled() || d.record.narrowedBy(d.pools)) {
		if next := readPods(f, d); next != nil {
			return next
		}
	}
	if !slices.ContainsFunc(d.pods.pods, func(pod scalerPod) bool {
		return !pod.terminating && pod.overreaches(d.pools)
	}) {
		d.stopAsked = time.Time{}
		return nil
	}
	d.stopAsked = cmp.Or(d.stopAsked, f.Now)
	if ran := settingsThatRan(d, &d.setup); ran != nil {
		// As in any fallback, the record decides neither which Secret is copied nor which is mounted.
		fallback := setup{Settings: *ran, at: d.setup.at}
		fallback.Kubeconfig, fallback.KubeconfigDigest = d.setup.Kubeconfig, d.setup.KubeconfigDigest
		d.rollout.setup = fallback
	}
	wait := d.stopAsked.Add(stopAfter).Sub(f.Now)
	if d.rollout.stopOldPods = wait <= 0; wait > 0 {
		d.requeue(wait)
	}
	pollAgain(f, d)
	return nil
}

// settingsThatRan returns the last with which a pod worked, as far as is known, or nil if those are the setup's.
func settingsThatRan(d *Decision, s *setup) *Settings {
	if d.record == nil || d.recordAt != s.at {
		return nil
	}
	ran := &d.record.Settings
	if d.record.Ran != nil && (d.found.Digest == "" || !d.pods.rolledOut) {
		ran = d.record.Ran
	}
	// Under a rollout, other layers are those that were just given up on, unless a change is being tried.
	if digest.Of(ran) == digest.Of(s.Settings) || d.pacing.governed() && !d.onTrial() && !same(ran.Admin, s.Admin) {
		return nil
	}
	return ran
}

// narrowedBy reports whether going to these pools takes something away from the scaler.
func (r *Record) narrowedBy(pools []scalers.Pool) bool {
	return r != nil && slices.ContainsFunc(r.Pools, func(old scalers.Pool) bool {
		return !slices.ContainsFunc(pools, func(pool scalers.Pool) bool {
			return pool.Name == old.Name && pool.Group.Name == old.Group.Name && pool.Max >= old.Max
		})
	})
}

// stillExceeded names a pod that could take a pool past its maximum.
func stillExceeded(f *Facts, d *Decision, pool *scalers.Pool) *problem.Problem {
	pod := d.pods.serving(pool)
	if pod == nil || !pod.started || !pod.exceeds(pool) {
		return nil
	}
	pollAgain(f, d)
	return problem.New(v1alpha1.ReasonScalerStopping,
		"%s can still grow the pool to %d, past its maximum of %d, until it has stopped; if this lasts, "+
			"look at that pod and its node",
		pod.name, pod.bounds[pool.Group.Name].Max, pool.Max)
}
