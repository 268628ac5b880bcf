package binding

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// A binding that is changed from external to a scaler of ours goes on as external, since the old scaler may still run.
// Once the release would let the pool in, which it does only with no other scaler in sight, one patch of the pool ends
// that. No scaler of ours learns of the pool before then.

// isExternal reports whether a scaler that someone else runs may be scaling the pool. The claim says so, and for a pool
// that was stripped of it the binding's annotation does.
func isExternal(f *Facts) bool {
	annotations := f.Binding.Annotations
	switch {
	case f.Binding.Spec.Scaler == v1alpha1.ScalerExternal:
		return true
	case f.Pool != nil && f.Pool.HeldBy(f.Binding.Name), predecessor(f) != nil:
		return f.Pool.External()
	}
	return annotations[v1alpha1.ExternalAnnotation] != "" &&
		annotations[v1alpha1.BindingUIDAnnotation] == string(f.Binding.UID)
}

// applyExternal sets aside what is known of the scaler that has yet to take over, but for why it may refuse the pool.
func applyExternal(f *Facts) {
	if f.External = isExternal(f); !f.External {
		return
	}
	if f.LinkedService != "" {
		// These are for the linked group.
		f.spec = new(*f.spec)
		f.spec.MinReplicas, f.spec.MaxReplicas = nil, nil
	}
	f.successorService, f.LinkedService = f.LinkedService, ""
	f.Traits = scalers.Traits{
		PlansWithResources: true, Annotate: f.AnnotateExternal, CopiesBootstrap: f.Traits.CopiesBootstrap,
	}
}

// Scaler is the one that the pool is kept for just now.
func (f *Facts) Scaler() v1alpha1.Scaler {
	if f.External {
		return v1alpha1.ScalerExternal
	}
	return f.Binding.Spec.Scaler
}

func (f *Facts) migrating() bool { return f.Scaler() != f.Binding.Spec.Scaler }

// takeOver gives the pool to the scaler that the binding now names, once nothing stands in the way.
func takeOver(f *Facts, d *Decision) Action {
	if !f.migrating() {
		return nil
	}
	scaler := f.Binding.Spec.Scaler
	cannotJoin, _, next := checkJoinToken(f, d)
	if next != nil {
		return next
	}
	obstacle := cmp.Or(successorUnsupported(f), cannotJoin, validatePool(f),
		missingBounds(f.Pool, &f.Binding.Spec, unlimited(f)))
	if obstacle == nil {
		result, next := submit(f, d, membership.Check{Pool: identity(f), Profile: profile(f), Marked: f.Pool.Marked()})
		if next != nil {
			return next
		}
		obstacle = result.Problem
	}
	if obstacle != nil {
		return d.waitFor(v1alpha1.ConditionScalerReady, problem.New(obstacle.Reason,
			"%s stays with its external scaler until %s can take over: %s", f.Pool, scaler, obstacle.Message))
	}
	if _, judged := d.outcomes[v1alpha1.ConditionCapacityPublished]; !judged {
		return wait // A first read is under way, without which the new scaler could not be given the pool.
	}
	patch := f.Pool.Patch()
	patch.TakeOver(scaler)
	return patchPool(f, patch, PatchPool{
		purpose: toTakeOver, Why: "Took the pool over from its external scaler, since no other scaler is found",
		Events: []Event{newEvent(corev1.EventTypeNormal, "TakenOver",
			"%s takes %s over from its external scaler", scaler, f.Pool)},
	})
}

func successorUnsupported(f *Facts) *problem.Problem {
	if _, found := Pick(f.Pairings, f.Binding.Spec.Scaler, f.Mode); found {
		return nil
	}
	return problem.New(v1alpha1.ReasonUnsupportedPool,
		"that scaler cannot serve kind %s in mode %s; delete this binding, which leaves the pool as it is, "+
			"and create it again with another scaler", f.Pool.Template.Spec.InfrastructureRef.Kind, f.Mode)
}

// endIfTakenOver leaves the rest to the next reconcile, whose Facts are those of the new scaler.
func endIfTakenOver(f *Facts, d *Decision) Action {
	if f.patched&toTakeOver == 0 {
		return nil
	}
	reportClaimed(f, d)
	d.requeue(0)
	return d.waitFor(v1alpha1.ConditionScalerReady, problem.New(v1alpha1.ReasonScalerStarting,
		"%s is about to be given the pool", f.Binding.Spec.Scaler))
}

// abandonTakeOver leaves the old scaler all that it had. Deletion is the only way back to external, so a new binding
// must find the mark, the tags and the capacity in place.
func abandonTakeOver(f *Facts) Action {
	patch := f.Pool.Patch()
	patch.SetClaim(f.Binding.Name)
	external{}.orphan(f, patch, true)
	patch.Orphan()
	return patchPool(f, patch, PatchPool{
		purpose: toRemoveClaim, Why: "Dropped the claim and left the rest, since the external scaler may still run",
		Events: []Event{newEvent(corev1.EventTypeNormal, "Orphaned",
			"%s is left as it is for its external scaler, with any mark that it has", f.Pool)},
	})
}
