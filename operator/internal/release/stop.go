package release

import (
	"context"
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
func (p *pass) enforceStop(ctx context.Context) error {
	if len(p.state.found.sites) > 0 && (p.state.holders.unsettled() || p.state.record.narrowedBy(p.pools)) {
		if err := p.refreshHolders(ctx); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(p.state.holders.pods, func(pod scalerPod) bool { return !pod.terminating && pod.overreaches(p.pools) }) {
		p.state.stopAsked = time.Time{}
		return nil
	}
	if p.state.stopAsked.IsZero() {
		p.state.stopAsked = time.Now()
	}
	if ran := p.settingsThatRan(); ran != nil {
		// As in any fallback, the record decides neither which Secret is copied nor which is mounted.
		kubeconfig, kubeconfigDigest := p.setup.Kubeconfig, p.setup.KubeconfigDigest
		p.setup = setup{settings: *ran, site: p.setup.site}
		p.setup.Kubeconfig, p.setup.KubeconfigDigest = kubeconfig, kubeconfigDigest
	}
	wait := time.Until(p.state.stopAsked.Add(stopAfter))
	if p.stopOldPods = wait <= 0; !p.stopOldPods {
		p.requeue(wait)
	}
	p.pollAgain()
	return nil
}

// settingsThatRan returns the last with which a pod worked, as far as is known, or nil if those are the setup's.
func (p *pass) settingsThatRan() *settings {
	deployed := p.state.record
	if deployed == nil || p.state.recordSite != p.setup.site {
		return nil
	}
	ran := &deployed.settings
	if deployed.Ran != nil && (p.state.found.digest == "" || !p.state.holders.rolledOut) {
		ran = deployed.Ran
	}
	if digest.Of(ran) == digest.Of(p.setup.settings) {
		return nil
	}
	return ran
}

// narrowedBy reports whether going to these pools takes something away from the scaler.
func (r *record) narrowedBy(pools []scalers.Pool) bool {
	return r != nil && slices.ContainsFunc(r.Pools, func(old scalers.Pool) bool {
		return !slices.ContainsFunc(pools, func(pool scalers.Pool) bool {
			return pool.Name == old.Name && pool.Group.Name == old.Group.Name && pool.Max >= old.Max
		})
	})
}

// stillExceeded names a pod that could take a pool past its maximum.
func (p *pass) stillExceeded(pool *scalers.Pool) *problem.Problem {
	pod := p.state.holders.serving(pool)
	if pod == nil || !pod.started || !pod.exceeds(pool) {
		return nil
	}
	p.pollAgain()
	return problem.New(v1alpha1.ReasonScalerStopping,
		"%s can still grow the pool to %d, past its maximum of %d, until it has stopped; if this lasts, look at that pod and its node",
		pod.name, pod.bounds[pool.Group.Name].Max, pool.Max)
}
