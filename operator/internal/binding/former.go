package binding

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// A former group is one that the pool was scaled in before it was pointed at another infrastructure object.

// failedCleanup is the last failure to clean one up.
type failedCleanup struct {
	at  time.Time
	err error
}

func recordCleanup(f *Facts, err error) {
	f.formerErr, f.Timers.former = err, failedCleanup{at: f.Now, err: err}
}

func scaledObjects(f *Facts) []clusterv1.ContractVersionedObjectReference {
	return ptr.Deref(f.Pool.Claim(), pool.Claim{}).Infrastructure
}

// tryFormerGroups lets no failure hold the pool up. They are tried again, and an unbind waits for them.
func tryFormerGroups(f *Facts, d *Decision) Action {
	if !d.scalerUpdated || f.group.Spec == nil {
		return nil
	}
	next, _ := cleanUpFormerGroups(f, d)
	return next
}

func awaitFormerGroups(f *Facts, d *Decision) Action {
	next, err := cleanUpFormerGroups(f, d)
	if err != nil {
		return holdClaim(f, d, problem.From(err, v1alpha1.ReasonCloudUnavailable))
	}
	return next
}

// cleanUpFormerGroups uncordons their nodes, takes our tags off them, and only then takes them out of the claim. After
// a failure it waits for a period.
func cleanUpFormerGroups(f *Facts, d *Decision) (Action, error) {
	current := cmp.Or(f.group.Ref, f.Pool.Template.Spec.InfrastructureRef)
	former := slices.DeleteFunc(scaledObjects(f), func(ref clusterv1.ContractVersionedObjectReference) bool {
		return ref == current
	})
	switch last := d.Timers.former; {
	case len(former) == 0 || f.formerErr != nil:
		return nil, f.formerErr
	case last.err != nil && f.Now.Sub(last.at) < f.SyncPeriod:
		return nil, last.err
	}
	patch := f.Pool.Patch()
	for _, ref := range former {
		g := f.formerGroups[ref]
		if g == nil {
			return ReadFormerGroup{Ref: ref}, nil
		}
		if g.Reading.State != nil && !g.sameAs(&f.group) && otherOwner(f, g) == nil {
			if g.Unreachable != nil && !f.External {
				d.Timers.former = failedCleanup{at: f.Now, err: g.Unreachable}
				return nil, g.Unreachable
			}
			if next := cleanUpFormerGroup(f, g); next != nil {
				return next, nil
			}
		}
		patch.DropInfrastructure(ref)
	}
	write := PatchPool{purpose: toDropFormerGroups, Why: "Took a group that the pool has left out of the claim"}
	return patchPool(f, patch, write), nil
}

// sameAs is needed because the pool's new object may name the same group.
func (g *Group) sameAs(other *Group) bool { return other.Spec != nil && other.Spec.ID == g.Spec.ID }

func cleanUpFormerGroup(f *Facts, g *Group) Action {
	if next := uncordon(f, g); next != nil {
		return next
	}
	if next := restoreNodes(g); next != nil {
		return next
	}
	if plan := g.Spec.Tags.Plan(g.Reading.State.Tags, nil); !plan.Empty() && !g.tagged {
		return WriteTags{Group: g, Plan: plan, Why: "Removed the capacity tags from a group that the pool has left"}
	}
	return nil
}
