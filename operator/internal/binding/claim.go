package binding

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// checkClaim finds out who holds the pool, and refuses one that another binding holds.
func checkClaim(f *Facts, d *Decision) Action {
	holder, next := findHolder(f)
	if d.held = holder == f.Binding.Name; next != nil || d.held || holder == "" {
		return next
	}
	d.status.Pool.UID = ""
	if other := predecessor(f); other != nil {
		return checkSuccession(f, d, other)
	}
	return refuse(f, d, problem.New(v1alpha1.ReasonPoolAlreadyBound,
		"%s is bound by ScalerBinding %s; delete one of the two", f.Pool, holder))
}

// findHolder names the binding that the pool's claim names, if that still exists and wants it. A pool that was
// stripped of its claim still belongs to the binding whose status says so.
func findHolder(f *Facts) (string, Action) {
	claim := f.Pool.Claim()
	if f.patched&toClaim != 0 || claim != nil && claim.Binding == f.Binding.Name {
		return f.Binding.Name, nil
	}
	for i := range f.Contenders {
		other := &f.Contenders[i]
		if claim != nil && other.Name == claim.Binding || claim == nil && heldInStatus(other, f.Pool) {
			return other.Name, nil
		}
	}
	switch {
	case claim == nil && f.wasHeld():
		return f.Binding.Name, nil
	case claim == nil:
		return "", nil
	case f.claimantGone == nil:
		// Before a claim is taken over, make sure that its binding is not just missing from the cache.
		return "", ReadClaimant{Name: claim.Binding}
	case *f.claimantGone:
		return "", nil
	}
	return claim.Binding, nil
}

func ifHeld(s step) step {
	return func(f *Facts, d *Decision) Action {
		if !d.held {
			return nil
		}
		return s(f, d)
	}
}

func unlessHeld(steps ...step) step {
	return func(f *Facts, d *Decision) Action {
		if d.held {
			return nil
		}
		return run(f, d, steps...)
	}
}

// claimPatch starts the patch that claims the pool.
func claimPatch(f *Facts, d *Decision) *pool.Patch {
	if f.patched == 0 {
		d.Timers.conflicts.checkAnnotations(f.Pool, f.Now)
	}
	patch := f.Pool.Patch()
	patch.SetClaim(f.Binding.Name)
	patch.SetFrom(replaces(f))
	patch.SetMode(f.Mode)
	patch.SetExternal(f.External)
	// The capacity comes along, which saves a patch.
	if f.entry != nil && f.entry.Known && f.Traits.PlansWithResources && !f.Pool.HeldBy(f.Binding.Name) {
		annotate(f, patch)
	}
	return patch
}

// claim adds the finalizer, so that the binding cannot go while the pool is claimed, and only then sends the patch.
func claim(f *Facts, d *Decision, patch *pool.Patch, write PatchPool) Action {
	if next := admitSuccessor(f, d, &write); next != nil {
		return next
	}
	if next := addFinalizer(f); next != nil {
		return next
	}
	write.purpose = toClaim
	if next := patchPool(f, patch, write); next != nil {
		return next
	}
	d.status.Pool.UID, d.Timers.heldPool = f.Pool.GetUID(), f.Pool.GetUID()
	return nil
}

func claimedEvent(f *Facts) Event {
	return newEvent(corev1.EventTypeNormal, "Claimed", "%s is claimed", f.Pool)
}

func reportClaimed(f *Facts, d *Decision) Action {
	d.succeed(v1alpha1.ConditionBound, v1alpha1.ReasonBound, "%s is claimed", f.Pool)
	return nil
}

func addFinalizer(f *Facts) Action {
	if f.deleting() || f.bindingPatched {
		return nil
	}
	before := &f.Binding.ObjectMeta
	after := metav1.ObjectMeta{Annotations: maps.Clone(before.Annotations), Labels: maps.Clone(before.Labels)}
	if !f.hasFinalizer() || !heldInStatus(f.Binding, f.Pool) {
		metav1.SetMetaDataAnnotation(&after, v1alpha1.PoolUIDAnnotation, string(f.Pool.GetUID()))
	}
	// A binding that is only planned has no UID.
	if before.UID != "" {
		metav1.SetMetaDataAnnotation(&after, v1alpha1.BindingUIDAnnotation, string(before.UID))
	}
	if delete(after.Annotations, v1alpha1.ExternalAnnotation); f.External {
		metav1.SetMetaDataAnnotation(&after, v1alpha1.ExternalAnnotation, "true")
	}
	// This finds the release when the pool and the status are both gone.
	metav1.SetMetaDataLabel(&after, clusterv1.ClusterNameLabel, f.clusterName)
	if f.hasFinalizer() && maps.Equal(after.Annotations, before.Annotations) && maps.Equal(after.Labels, before.Labels) {
		return nil
	}
	patched := f.Binding.DeepCopy()
	patched.Annotations, patched.Labels = after.Annotations, after.Labels
	why := "Recorded on the binding which pool and Cluster it has"
	if !f.hasFinalizer() {
		why = "Added the finalizer, so that the pool is handed back before the binding goes"
		patched.Finalizers = append(patched.Finalizers, v1alpha1.Finalizer)
	}
	return PatchBinding{After: patched, Why: why}
}

func dropFinalizer(f *Facts, d *Decision, why string, events ...Event) Action {
	d.silent = d.silent || f.deleting()
	if !f.hasFinalizer() || f.bindingPatched {
		return wait
	}
	patched := f.Binding.DeepCopy()
	patched.Finalizers = slices.DeleteFunc(patched.Finalizers, func(name string) bool {
		return name == v1alpha1.Finalizer
	})
	return PatchBinding{After: patched, Why: "Removed the finalizer, since " + why, Events: events}
}

// confirmClaim makes sure, before a scaler first learns of the pool, that the claim in the cache is not one that an
// earlier binding of the same name has since given up. If it is, the cache's next event wakes the binding.
func confirmClaim(f *Facts, d *Decision) Action {
	switch {
	case d.Timers.claimCurrent || f.deployed():
		return nil
	case f.claimRead:
		return wait
	}
	return ConfirmClaim{}
}
