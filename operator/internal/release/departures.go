package release

import (
	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// finishDepartures forgets the bindings that are gone, once no scaler knows a pool that is not in the release.
func finishDepartures(f *Facts, d *Decision) Action {
	var departed []membership.Revision
	for _, submission := range f.Requests.Submissions {
		if submission.Final && is[membership.Leave](submission.Request) {
			departed = append(departed, submission.Revision)
		}
	}
	if len(departed)+len(f.Orphans) == 0 || !d.converged || f.workload == nil || f.DryRun {
		return nil
	}
	if next := readPods(f, d); next != nil {
		return next
	}
	pollAgain(f, d)
	for known := range d.pods.own {
		if !d.record.has(known) {
			return nil
		}
	}
	for _, orphan := range f.Orphans[d.orphansDone:] {
		// A binding that is still going has its pool in the release, and will be back here when it has gone.
		if d.orphansDone++; d.record.has(orphan.ID()) {
			continue
		}
		if sibling, knows := d.pods.siblingKnowing(orphan.ID()); knows {
			// The annotation names only the scaler, and so wakes only the first autoscaler.
			if _, awake := f.Siblings[sibling]; f.Key.Second == "" && !awake {
				d.Wake = &sibling
			}
			continue
		}
		patch := orphan.Patch()
		delete(patch.Annotations, v1alpha1.OrphanedAnnotation)
		if update := patch.Update(); update != nil {
			return PatchOrphan{
				Update: update, Why: "Removed the annotation from an orphaned pool, since no scaler knows it any more",
			}
		}
	}
	d.Discard, d.Unreserve = departed, d.Unreserve || !d.installed() && len(d.requests.oldestFirst()) == 0
	return nil
}
