package binding

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

// standDown stops all work for the binding, and leaves its scaler as it is.
func (p *pass) standDown() {
	p.Board.Abandon(p.name)
	p.Poller.Forget(p.name)
}

// abandon is standDown for a binding that is about to vanish, and so must say that its pool stays even if it has said nothing yet.
func (p *pass) abandon() {
	if p.clusterName != "" {
		p.post(release.Request{Intent: release.Keep, Passive: true})
	}
	p.standDown()
}

// outliveCluster serves a binding whose Cluster is gone, going, or now in another management cluster.
func (p *pass) outliveCluster(ctx context.Context) error {
	p.standDown()
	p.status.Scaler = nil
	p.fail(v1alpha1.ConditionBound, cmp.Or(p.poolGone, problem.New(v1alpha1.ReasonClusterNotFound,
		"Cluster %s does not exist or is being deleted; create it, or delete this binding", p.clusterName)))
	return p.dropFinalizer(ctx)
}

// pause leaves a paused cluster alone. Only a binding that would otherwise seem stuck is told why.
func (p *pass) pause(ctx context.Context) error {
	if p.deleting() {
		// A finalizer that waited here would hold up the removal of the CRD for good.
		if uninstalling, err := p.uninstalling(ctx); err != nil {
			return err
		} else if uninstalling {
			p.abandon()
			return p.dropFinalizer(ctx)
		}
	}
	p.Poller.Forget(p.name)
	p.silent = len(p.binding.Status.Conditions) > 0 && !p.deleting()
	p.fail(v1alpha1.ConditionBound, problem.New(v1alpha1.ReasonPaused, "Cluster %s is paused, so nothing is changed; unpause it to go on", p.clusterName))
	return nil
}

func (p *pass) losePool() {
	p.refuse(p.poolGone)
	p.status.Replicas, p.status.MinReplicas, p.status.MaxReplicas, p.status.Group, p.status.Capacity = nil, nil, nil, "", nil
}

func (p *pass) suspend() {
	p.Poller.Forget(p.name)
	suspended := problem.New(v1alpha1.ReasonSuspended, "spec.suspend is set, so the operator writes nothing for this pool; unset it to go on")
	if !p.pool.HeldBy(p.name.Name) && !p.wasHeld() {
		p.refuse(suspended)
		return
	}
	if p.deleting() || p.marks() && !p.pool.Marked() {
		p.fail(v1alpha1.ConditionBound, suspended)
	} else {
		p.succeed(v1alpha1.ConditionBound, v1alpha1.ReasonBound, "%s is claimed", p.pool)
	}
	p.fail(v1alpha1.ConditionReplicasSynced, suspended)
	p.fail(v1alpha1.ConditionCapacityPublished, suspended)
	// It is passive, so that an edit of profileRef does not move the scaler either.
	if answer := p.post(release.Request{Intent: release.Keep, Pool: p.identity(), Passive: true}); answer != nil {
		p.reportScaler(answer, nil)
	}
}

// uninstalling reports whether our CRD is being deleted, which deletes every binding whether its owner meant that or not.
func (p *pass) uninstalling(ctx context.Context) (bool, error) {
	crd := contract.CRD()
	if err := p.Live.Get(ctx, client.ObjectKey{Name: "scalerbindings." + v1alpha1.GroupVersion.Group}, crd); err != nil {
		return false, fmt.Errorf("reading the ScalerBinding CRD: %w", err)
	}
	return !crd.DeletionTimestamp.IsZero(), nil
}

// orphan drops the claim and the finalizer at once, and leaves the pool marked.
func (p *pass) orphan(ctx context.Context, leaveRunning bool) error {
	if err := p.orphanPool(ctx, leaveRunning); err != nil {
		return err
	}
	if leaveRunning {
		p.abandon()
	} else if p.clusterName != "" {
		p.leave()
	}
	return p.dropFinalizer(ctx)
}

func (p *pass) orphanPool(ctx context.Context, leaveRunning bool) error {
	if p.pool == nil {
		return nil
	}
	held, patch := p.stillHeld(), p.pool.Patch()
	if !held && p.pool.Claim() != nil {
		return nil
	}
	if held {
		patch.SetClaim(p.name.Name)
		// The scaler still knows the pool, so a mark that has just been stripped goes back.
		if p.marks() && !p.pool.Marked() {
			patch.Mark(p.binding.Spec.Scaler)
		}
		p.setPlainBounds(patch)
		patch.Orphan()
		if leaveRunning && p.mode == v1alpha1.ModeClusterAPI {
			patch.Label()
		}
	}
	// A pool that has taken the place of ours gets the note too, since the scaler knows it by its name.
	if !leaveRunning && !p.builtIn() {
		patch.Annotations[v1alpha1.OrphanedAnnotation] = string(p.binding.Spec.Scaler)
	}
	if err := p.save(ctx, patch); err != nil {
		return err
	}
	if held {
		p.event(corev1.EventTypeNormal, "Orphaned", "%s is left as it is, with any mark that it has", p.pool)
	}
	return nil
}
