package binding

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// standing reports whether this binding holds the pool, or else whether another does.
func (p *pass) standing(ctx context.Context) (held bool, taken *problem.Problem, err error) {
	holder, err := p.holder(ctx)
	if err != nil || holder == "" || holder == p.name.Name {
		return holder == p.name.Name, nil, err
	}
	p.status.Pool.UID = ""
	return false, problem.New(v1alpha1.ReasonPoolAlreadyBound,
		"%s is bound by ScalerBinding %s; delete one of the two", p.pool, holder), nil
}

// holder names the binding that the pool's claim names, if that still exists and wants it. A pool that was stripped of
// its claim still belongs to the binding whose status says so.
func (p *pass) holder(ctx context.Context) (string, error) {
	claim := p.pool.Claim()
	if claim != nil && claim.Binding == p.name.Name {
		return claim.Binding, nil
	}
	others, err := p.bindingsOf(ctx, p.pool)
	if err != nil {
		return "", err
	}
	for i := range others {
		if claim != nil && others[i].Name == claim.Binding || claim == nil && heldInStatus(&others[i], p.pool) {
			return others[i].Name, nil
		}
	}
	if claim == nil {
		if p.wasHeld() {
			return p.name.Name, nil
		}
		return "", nil
	}
	// Before a claim is taken over, make sure that its binding is not just missing from the cache.
	var claimant v1alpha1.ScalerBinding
	err = p.Live.Get(ctx, client.ObjectKey{Namespace: p.name.Namespace, Name: claim.Binding}, &claimant)
	if apierrors.IsNotFound(err) || err == nil && !slices.Contains(p.pool.References(), claimant.Spec.PoolRef) {
		return "", nil
	}
	return claim.Binding, err
}

// claim adds the finalizer, and then claims and marks the pool in one patch.
func (p *pass) claim(ctx context.Context) error {
	if !p.deleting() {
		err := p.patchBinding(ctx, func(binding *v1alpha1.ScalerBinding) {
			if controllerutil.AddFinalizer(binding, v1alpha1.Finalizer) || !heldInStatus(binding, p.pool) {
				metav1.SetMetaDataAnnotation(&binding.ObjectMeta, v1alpha1.PoolUIDAnnotation, string(p.pool.GetUID()))
			}
			// A binding that is only planned has no UID.
			if binding.UID != "" {
				metav1.SetMetaDataAnnotation(&binding.ObjectMeta, v1alpha1.BindingUIDAnnotation, string(binding.UID))
			}
			// This finds the release when the pool and the status are both gone.
			metav1.SetMetaDataLabel(&binding.ObjectMeta, clusterv1.ClusterNameLabel, p.clusterName)
		})
		if err != nil {
			return err
		}
	}
	p.memory.rivals.checkAnnotations(p.pool)
	claimed, marked := p.pool.HeldBy(p.name.Name), p.pool.Marked()
	patch := p.pool.Patch()
	patch.SetClaim(p.name.Name)
	patch.SetMode(p.mode)
	if p.marks() {
		patch.Mark(p.binding.Spec.Scaler)
	} else if !p.builtIn() {
		patch.Label()
	}
	if !claimed {
		// These come along, which saves a patch.
		p.setBounds(patch)
		p.noteGroup(patch)
		if p.admitted != nil && p.admitted.known && p.traits.PlansWithResources {
			p.admitted.annotate(patch)
		}
	}
	if err := p.save(ctx, patch); err != nil {
		return err
	}
	if p.marks() {
		p.memory.rivals.keep(p.pool, pool.MarkAnnotation)
	}
	switch {
	case !p.marks() && !claimed:
		p.event(corev1.EventTypeNormal, "Claimed", "%s is claimed", p.pool)
	case !p.marks():
	case !marked && (claimed || p.wasHeld()):
		p.event(corev1.EventTypeWarning, "MarkRestored", "Something removed %s from %s, and it was put back", pool.MarkAnnotation, p.pool)
	case !claimed:
		p.event(corev1.EventTypeNormal, "Marked", "%s is claimed and marked as externally managed", p.pool)
	}
	p.status.Pool.UID, p.memory.held = p.pool.GetUID(), p.pool.GetUID()
	return nil
}

func (p *pass) save(ctx context.Context, patch *pool.Patch) error {
	version := p.pool.GetResourceVersion()
	err := patch.Save(ctx, p.Client)
	if p.pool.GetResourceVersion() != version {
		p.memory.patched, p.memory.claimCurrent = append(p.memory.patched, version), true
	}
	return err
}

// claimIsCurrent makes sure, before a scaler first learns of the pool, that the claim in the cache is not one that an
// earlier binding of the same name has since given up. If it is, the cache's next event wakes the binding.
func (p *pass) claimIsCurrent(ctx context.Context) (bool, error) {
	if p.memory.claimCurrent || p.deployed() {
		return true, nil
	}
	live, err := pool.Get(ctx, p.Live, p.name.Namespace, p.binding.Spec.PoolRef)
	p.memory.claimCurrent = err == nil && live.GetResourceVersion() == p.pool.GetResourceVersion()
	return p.memory.claimCurrent, err
}

// deployed reports whether the release is known to have an entry under the binding's name.
func (p *pass) deployed() bool {
	standing := p.Board.Standing(p.releaseKey())
	return standing != nil && standing.Pool(p.name.Name) != nil
}

func (p *pass) hasFinalizer() bool {
	return controllerutil.ContainsFinalizer(p.binding, v1alpha1.Finalizer)
}

func (p *pass) dropFinalizer(ctx context.Context) error {
	p.silent = p.silent || p.deleting()
	return client.IgnoreNotFound(p.patchBinding(ctx, func(binding *v1alpha1.ScalerBinding) {
		controllerutil.RemoveFinalizer(binding, v1alpha1.Finalizer)
	}))
}

func (p *pass) patchBinding(ctx context.Context, change func(*v1alpha1.ScalerBinding)) error {
	changed := p.binding.DeepCopy()
	change(changed)
	if equal(changed.ObjectMeta, p.binding.ObjectMeta) {
		return nil
	}
	if err := p.Client.Patch(ctx, changed, client.MergeFromWithOptions(p.binding, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("patching the binding: %w", err)
	}
	p.binding = changed
	return nil
}
