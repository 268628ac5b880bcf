package binding

import (
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// A paused pool or infrastructure object, unlike a paused Cluster, does not stop the operator. The scaler still runs,
// so a freeze, a lower maximum and the mark matter as much as ever.

// reportPausedObject takes the place of a verdict that all is well, and of those that a pause explains.
func reportPausedObject(f *Facts, d *Decision) {
	var object string
	switch {
	case f.Pool == nil || f.deleting():
		return
	case pool.HasPaused(f.Pool):
		object = f.Pool.String()
	case objectPaused(f):
		object = f.group.Ref.Kind + " " + f.group.Ref.Name
	default:
		return
	}
	for condition, found := range d.outcomes {
		if found.reason == v1alpha1.ReasonWaitingForProvider {
			d.fail(condition, problem.New(v1alpha1.ReasonPaused, "%s is paused; remove its annotation %s, since %s",
				object, clusterv1.PausedAnnotation, found.message))
		}
	}
	scaler, said := d.outcomes[v1alpha1.ConditionScalerReady], d.notices[v1alpha1.ConditionScalerReady]
	switch {
	// An alert goes by this reason of ScalerReady, and none goes by Paused.
	case scaler.ok && said != nil && said.Reason == v1alpha1.ReasonBackingOff:
		if d.outcomes[v1alpha1.ConditionReplicasSynced].ok {
			d.fail(v1alpha1.ConditionReplicasSynced, scalesWhilePaused(f, object))
		}
	// Only a scaler that reads the pool itself can lose sight of it by a pause.
	case scaler.ok, scaler.reason == v1alpha1.ReasonPoolNotSeen && f.Mode == v1alpha1.ModeClusterAPI:
		d.fail(v1alpha1.ConditionScalerReady, scalesWhilePaused(f, object))
	}
}

func scalesWhilePaused(f *Facts, object string) *problem.Problem {
	if f.External {
		return problem.New(v1alpha1.ReasonPaused,
			"%s is paused, so nodes that its external scaler adds or removes may never finish joining or leaving; "+
				"remove its annotation %s", object, clusterv1.PausedAnnotation)
	}
	// These cannot be frozen, and their nodes come and go without Cluster API.
	if f.BuiltIn || f.LinkedService != "" {
		return problem.New(v1alpha1.ReasonPaused,
			"%s is paused, so Cluster API does not follow the pool while %s goes on scaling; remove its annotation %s",
			object, f.Binding.Spec.Scaler, clusterv1.PausedAnnotation)
	}
	return problem.New(v1alpha1.ReasonPaused,
		"%s is paused, so nodes that the scaler adds or removes may never finish joining or leaving; "+
			"remove its annotation %s, or freeze the pool until then", object, clusterv1.PausedAnnotation)
}

// providerPaused keeps a cloud's own autoscaler as it is. The cloud would learn of a change only after the pause, when
// the pool may have outgrown the count that the change went by.
func providerPaused(f *Facts) *problem.Problem {
	if !objectPaused(f) {
		return nil
	}
	return problem.New(v1alpha1.ReasonPaused,
		"%s %s is paused, so the cloud goes on scaling as it was last told; to unpause it, remove its annotation %s",
		f.group.Ref.Kind, f.group.Ref.Name, clusterv1.PausedAnnotation)
}

func objectPaused(f *Facts) bool { return f.group.Spec != nil && f.group.Spec.Paused }
