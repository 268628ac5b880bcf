package release

import (
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// Every binding submits to the first autoscaler, which transfers those that belong in the second. Nothing is stored
// to say which is which: the second's labels and its Lease's namespace have its mode.

// ReadSecondLease looks for the Lease of a second autoscaler.
type ReadSecondLease struct {
	action
	Lease client.ObjectKey
	mode  v1alpha1.Mode
}

// Record takes whether it exists.
func (a ReadSecondLease) Record(f *Facts, exists bool, err error) {
	if f.secondLeases == nil {
		f.secondLeases = map[v1alpha1.Mode]bool{}
	}
	f.secondLeases[a.mode], f.failure = exists, err
}

// transferRequests ends the reconcile once it has passed some on, since that wakes both releases. It returns the
// bindings that must first be out of this one.
func transferRequests(f *Facts, d *Decision) (leaving map[string]*problem.Problem, _ Action) {
	if f.Key.Scaler != v1alpha1.ScalerClusterAutoscaler {
		return nil, nil
	}
	if next := readSecondLeases(f, d); next != nil {
		return nil, next
	}
	elsewhere := misplaced(f, d)
	switch {
	case len(elsewhere) == 0:
	case len(d.found.Siblings) > 0 && len(f.Siblings) == 0 && !f.observed:
		return nil, observeAction(f, d) // Its Secrets may have gone since they were seen.
	case !f.podsRead:
		return nil, readPods(f, d)
	}
	leaving = map[string]*problem.Problem{}
	for _, binding := range slices.Sorted(maps.Keys(elsewhere)) {
		_, recorded := d.record.pool(binding)
		if recorded || d.pods.own[poolOf(d.requests[binding]).Name] != "" && !f.DryRun {
			pollAgain(f, d)
			leaving[binding] = problem.New(v1alpha1.ReasonScalerStopping,
				"waiting for the autoscaler in the other mode to forget the pool; if this lasts, look at its pods")
			continue
		}
		d.Transfers = append(d.Transfers, membership.Transfer{
			Binding: binding, Revision: f.Requests.Submissions[binding].Revision, To: elsewhere[binding],
		})
	}
	if len(d.Transfers) > 0 {
		return nil, end
	}
	return leaving, nil
}

// readSecondLeases is for when the Lease may be all that is left of a second autoscaler. After a move, its successor
// must wait for that same Lease. After a crash in its uninstall, the Lease has yet to be deleted.
func readSecondLeases(f *Facts, d *Decision) Action {
	if f.Key.Second != "" || f.workload == nil {
		return nil
	}
	var modes []v1alpha1.Mode
	stray := !d.soughtLeftovers && d.requests.contains(func(request membership.Request) bool {
		return strayLeave(f, d, request)
	})
	if stray {
		modes = []v1alpha1.Mode{v1alpha1.ModeCloud, v1alpha1.ModeClusterAPI}
	}
	vanished, own := !d.installed() && !d.hadUnmarkedPool, modeOf(firstPool(d.requests, d.record, nil))
	for _, binding := range d.requests.oldestFirst() {
		if request := d.requests[binding]; vanished || wantsIn(request) && modeOf(poolOf(request)) != own {
			modes = append(modes, modeOf(poolOf(request)))
		}
	}
	for _, mode := range modes {
		if _, read := f.secondLeases[mode]; mode != "" && !read {
			lease := client.ObjectKey{Namespace: secondNamespace(f.Key.SecondIn(mode)), Name: f.traits.Lease}
			return ReadSecondLease{Lease: lease, mode: mode}
		}
	}
	d.soughtLeftovers = d.soughtLeftovers || stray
	return nil
}

// strayLeave reports a Leave that gives this release nothing to do, not even to finish an uninstall.
func strayLeave(f *Facts, d *Decision, request membership.Request) bool {
	name := poolOf(request).Name
	if !is[membership.Leave](request) || name == "" || d.record.has(name) || d.pods.own[name] != "" {
		return false
	}
	return d.installed() && d.record != nil || !d.installed() && d.stopping == "" && f.workload != nil
}

// misplaced returns the release that each binding belongs in, where that is not this one.
func misplaced(f *Facts, d *Decision) map[string]membership.Key {
	elsewhere, rest := map[string]membership.Key{}, requests{}
	for binding, request := range d.requests {
		submission, submitted := f.Requests.Submissions[binding]
		deployed, recorded := d.record.pool(binding)
		if !submitted || submission.Final || recorded && keeps(request, deployed) {
			rest[binding] = request
		} else if to := existingRelease(f, d, binding, request); to != f.Key {
			elsewhere[binding] = to
		} else {
			rest[binding] = request
		}
	}
	own := modeOf(firstPool(rest, d.record, nil))
	if f.Key.Second != "" || f.unreachable != nil || own == "" {
		return elsewhere
	}
	for binding, request := range rest {
		if mode := modeOf(poolOf(request)); mode != "" && mode != own && layersAllowSecond(f, d, profileOf(request).Name) {
			elsewhere[binding] = f.Key.SecondIn(mode)
		}
	}
	return elsewhere
}

// existingRelease returns which of the autoscalers that the cluster has already is a request's.
func existingRelease(f *Facts, d *Decision, binding string, request membership.Request) membership.Key {
	asked := poolOf(request)
	mode := modeOf(asked)
	if f.Key.Second != "" {
		if mode != "" && mode != f.Key.Second {
			return f.Key.First() // The binding has been created again, in the other mode.
		}
		return f.Key
	}
	// Whatever it asks for now, a pool that the second has is that one's to let go of.
	if second, knows := d.pods.siblingKnowing(asked.Name); knows {
		return second
	}
	for second, sibling := range f.Siblings {
		if sibling.Deployed.Entry(binding) != nil {
			return second
		}
	}
	for _, second := range f.Key.OfScaler()[1:] {
		_, wanted := f.Siblings[second]
		runs := wanted || d.pods.siblings[second] != nil
		remains := f.secondLeases[second.Second] || slices.Contains(d.found.Siblings, second)
		// A Leave has no mode, and only a request makes a release clean up.
		if mode == second.Second && (runs || remains) || !runs && remains && strayLeave(f, d, request) {
			return second
		}
	}
	return f.Key
}

// served returns the bindings that a first autoscaler has kept, if there is a second.
func served(f *Facts, d *Decision) []string {
	if f.Key.Second != "" || len(f.Siblings)+len(d.pods.siblings) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(d.requests))
}
