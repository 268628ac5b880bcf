package release

import (
	"slices"

	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// checkCluster ends the reconcile of a release that there is nothing to do for.
func checkCluster(f *Facts, d *Decision) Action {
	switch {
	case !f.Served:
		return forget(f, d)
	case pool.Gone(f.Cluster):
		return cleanUpDeletedCluster(f, d)
	case idle(f):
		return forget(f, d)
	case pool.Paused(f.Cluster):
		d.RequeueAfter = 0
		return end
	}
	return nil
}

// idle reports whether nobody wants anything of the release. One that is found in that state is left running.
func idle(f *Facts) bool {
	for _, submission := range f.Requests.Submissions {
		if !is[membership.Detach](submission.Request) {
			return false
		}
	}
	return len(f.Orphans) == 0
}

// cleanUpDeletedCluster uninstalls what a Cluster that is gone has left in the management cluster. After a move, that
// pod would keep the Lease from its successor.
func cleanUpDeletedCluster(f *Facts, d *Decision) Action {
	if !f.observed && len(f.uninstalled) == 0 {
		return observeAction(f, d)
	}
	for _, at := range d.found.Locations {
		if !slices.Contains(f.uninstalled, at) {
			return uninstall(f, d, at, "its Cluster is gone")
		}
	}
	return forget(f, d)
}

func forget(f *Facts, d *Decision) Action {
	d.Forget, d.Unreserve, d.RequeueAfter = true, true, 0
	for _, submission := range f.Requests.Submissions {
		d.Discard = append(d.Discard, submission.Revision)
	}
	return end
}

func connect(f *Facts, d *Decision) Action {
	switch {
	case !f.connected:
		return Connect{First: d.found == nil && !f.leaving()}
	case f.queued:
		return end
	}
	return nil
}
