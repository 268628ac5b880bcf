package binding

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// These steps keep spec.replicas right under a cloud's own autoscaler whose provider does not.

// mirrors reports whether it falls to us to copy the provider's count, which is so only while the provider ignores
// spec.replicas.
func (builtIn) mirrors(f *Facts) bool {
	autoscaler := f.group.Spec.BuiltIn
	return autoscaler.Marking == infra.OperatorMarks && autoscaler.Bounds != nil && autoscaler.Ready
}

func (s builtIn) mirror(f *Facts, d *Decision) Action {
	if !s.mirrors(f) {
		return nil
	}
	size := f.group.Spec.BuiltIn.Size
	next := s.setReplicas(f, d, size, "Copied the provider's count to spec.replicas")
	if next != nil && size < f.Pool.Replicas() {
		// If autoscaling has since been turned off, the provider would remove nodes to meet this.
		if unconfirmed := s.confirmSetting(f, d); unconfirmed != nil {
			return unconfirmed
		}
	}
	return next
}

// setReplicas also judges what others have written there.
func (builtIn) setReplicas(f *Facts, d *Decision, replicas int32, why string) Action {
	d.Timers.conflicts.checkReplicas(replicas, f.Now, 2*f.SyncPeriod+time.Second)
	if replicas == f.Pool.Replicas() {
		return nil
	}
	patch := f.Pool.Patch()
	patch.Replicas = replicas
	setBounds(f, patch)
	return syncPool(f, d, patch, PatchPool{Why: why, Events: []Event{
		newEvent(corev1.EventTypeNormal, "Mirrored", "spec.replicas of %s went from %d to %d, to hold the nodes of %s",
			f.Pool, f.Pool.Replicas(), replicas, f.group.Spec.Description),
	}})
}

// roundUp gives spec.replicas the value at which no zone loses a node, before autoscaling is turned off.
func (s builtIn) roundUp(f *Facts, d *Decision) Action {
	switch {
	case f.group.Spec.BuiltIn.Zones == nil || f.Pool.TopologyConflict(f.Cluster) != nil:
		return nil
	case f.nodeCount == nil:
		return countNodes(f)
	case f.nodeCount.problem != nil:
		return nil
	}
	return s.setReplicas(f, d, spreadOf(f).replicas(),
		"Rounded spec.replicas up, since the provider gives every zone the same number of nodes")
}

// keepUp raises spec.replicas for the nodes that the autoscaler adds until the cloud learns that it is off.
func (s builtIn) keepUp(f *Facts, d *Decision) Action {
	if f.group.Spec.BuiltIn.Zones == nil || f.nodeCount.problem != nil || !spreadOf(f).outgrows(f.Pool.Replicas()) {
		return nil
	}
	if next := s.roundUp(f, d); next != nil {
		return next
	}
	return holdClaim(f, d, writerConflict(f, d))
}

// spread is how a pool's machines lie in its zones.
type spread struct {
	// fullest is the most that any zone has.
	fullest int32
	// The pool has at least fewestZones, and is taken to have zones.
	fewestZones, zones int32
}

// spreadOf goes by both the Nodes and the provider's list. One misses machines that have yet to join, and the other
// can be old.
func spreadOf(f *Facts) spread {
	autoscaler := f.group.Spec.BuiltIn
	var found spread
	for _, counts := range []map[string]int32{f.nodeCount.byZone, autoscaler.Zones.Instances} {
		var seen int32
		for _, count := range counts {
			found.fullest, seen = max(found.fullest, count), seen+1
		}
		found.fewestZones = max(found.fewestZones, seen)
	}
	if !autoscaler.Zones.Assumed {
		found.fewestZones = autoscaler.Zones.Count
	}
	found.zones = max(found.fewestZones, autoscaler.Zones.Count)
	total := max(f.nodeCount.nodes, autoscaler.Size)
	found.fullest = max(found.fullest, (total+found.zones-1)/found.zones)
	return found
}

func (s spread) replicas() int32 { return s.fullest * s.zones }

// outgrows reports a zone with more than the provider could have given it. A pool with fewer zones than assumed would
// otherwise be raised without end.
func (s spread) outgrows(replicas int32) bool { return s.fullest*s.fewestZones > replicas }

// spreadBehind says that roundUp has yet to take effect.
func spreadBehind(f *Facts) *problem.Problem {
	if f.group.Spec.BuiltIn.Zones == nil {
		return nil
	}
	if needed := spreadOf(f).replicas(); needed != f.Pool.Replicas() {
		return problem.New(v1alpha1.ReasonHandingOver,
			"%s needs %d replicas, so that no zone loses a node; let nothing else write spec.replicas", f.Pool, needed)
	}
	return nil
}
