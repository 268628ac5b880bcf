package binding

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// A scaler with scalers.LinkedGroups starts nodes outside the pool's group. The binding's bounds are then for those
// nodes, and have nothing to do with the group's limits.

// machineTemplate returns what the pool's Machine template gives the nodes that the scaler starts.
func machineTemplate(f *Facts, hasMachines bool) (template capacity.Shape) {
	if f.LinkedService == "" {
		return capacity.FromTemplate(f.Pool.Template, f.Pool.String(), hasMachines)
	}
	if lost := capacity.FromTemplate(f.Pool.Template, f.Pool.String(), true); len(lost.Labels)+len(lost.Taints) > 0 {
		template.Note("the Machine template's labels and taints are skipped: %s's nodes have no Machines", f.LinkedService)
	}
	return template
}

// restoreLinkedBounds gives a linked group its plain bounds back, since it keeps whatever a schedule last set when
// the pool leaves.
func restoreLinkedBounds(f *Facts, d *Decision) Action {
	if f.LinkedService == "" || len(f.spec.Schedules) == 0 || d.Timers.boundsRestored {
		return nil
	}
	entry, next := buildEntry(f, d)
	if next != nil {
		return next
	}
	var request membership.Request = membership.Keep{Pool: identity(f), Profile: profile(f)}
	joins := f.deployed() && entry.Known
	if joins {
		request = membership.Join{Pool: entry.Pool, Profile: profile(f)}
	}
	result, next := submit(f, d, request)
	passing := []string{v1alpha1.ReasonCloudUnavailable, v1alpha1.ReasonClusterUnreachable}
	switch {
	case next != nil:
		return next
	case !joins && result.Scaler != nil && !entry.blocked():
		return wait
	case result.Problem != nil && slices.Contains(passing, result.Problem.Reason):
		return holdClaim(f, d, result.Problem)
	}
	d.Timers.boundsRestored = true
	return nil
}

// warnNodesRemain tells of the nodes that the scaler started outside the pool, which unbinding leaves as they are.
func warnNodesRemain(f *Facts) []Event {
	linked := f.Binding.Status.LinkedGroup
	if f.LinkedService == "" || linked == nil {
		return nil
	}
	agent := ""
	if deployed := f.Release.Deployed; deployed != nil && len(deployed.Pools) == 0 {
		agent = ", and its agent has been removed from the cluster"
	}
	return []Event{newEvent(corev1.EventTypeWarning, "NodesRemain",
		"%s still holds the nodes of its group %s%s; remove them there if they are not wanted",
		f.LinkedService, linked.ID, agent)}
}

// followLinkedGroup reports the pool's linked group, and notes on the pool what finds that again.
func followLinkedGroup(f *Facts, d *Decision, health *scalers.PoolHealth) Action {
	if health.Linked != nil {
		d.status.LinkedGroup, d.status.MinReplicas, d.status.MaxReplicas = health.Linked, health.Min, health.Max
	}
	if health.Link == "" {
		return nil
	}
	patch := f.Pool.Patch()
	patch.Annotations[v1alpha1.LinkAnnotation] = health.Link
	return patchPool(f, patch, PatchPool{purpose: toLink, Why: "Noted the pool's group in " + f.LinkedService})
}
