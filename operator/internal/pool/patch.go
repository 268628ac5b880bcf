package pool

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Patch collects changes to a pool's annotations and replicas, to be saved in one patch.
type Patch struct {
	pool        *Pool
	claim       *Claim
	labels      map[string]string
	boundsSet   bool
	restored    bool
	labelStays  bool
	Annotations map[string]string
	Replicas    int32

	fallBackAfter v1alpha1.Duration
}

// Patch starts from the pool as it is.
func (p *Pool) Patch() *Patch {
	patch := &Patch{
		pool: p, claim: p.Claim(), labels: map[string]string{}, Annotations: map[string]string{}, Replicas: p.Replicas(),
	}
	maps.Copy(patch.Annotations, p.GetAnnotations())
	maps.Copy(patch.labels, p.GetLabels())
	patch.takeOffFallback()
	return patch
}

// SetClaim claims the pool. A claim that a vanished binding left behind is taken over with all that it remembers.
func (p *Patch) SetClaim(binding string) {
	if p.claim == nil {
		p.claim = &Claim{Previous: p.pool.previous()}
	}
	if p.claim.Binding != binding {
		p.claim.Binding, p.claim.From = binding, ""
	}
	if !p.claim.External {
		delete(p.Annotations, v1alpha1.OrphanedAnnotation)
	}
	delete(p.Annotations, v1alpha1.PreviousAnnotation)
}

// SetFrom records the binding that a held pool is taken over from.
func (p *Patch) SetFrom(binding string) { p.claim.From = binding }

// SetMode records the mode of a held pool.
func (p *Patch) SetMode(mode v1alpha1.Mode) { p.claim.Mode = mode }

// AddInfrastructure records that the group behind the pool's infrastructure object is the one being scaled.
func (p *Patch) AddInfrastructure() {
	ref := p.pool.Template.Spec.InfrastructureRef
	p.DropInfrastructure(ref)
	p.claim.Infrastructure = append(p.claim.Infrastructure, ref)
}

// DropInfrastructure records that an object's group has none of our tags.
func (p *Patch) DropInfrastructure(ref clusterv1.ContractVersionedObjectReference) {
	p.claim.Infrastructure = slices.DeleteFunc(p.claim.Infrastructure,
		func(other clusterv1.ContractVersionedObjectReference) bool { return other == ref })
}

// Mark marks a held pool as externally managed, or adopts the mark that someone else has set. One that an
// orphaned binding left is ours again, but one that was left for an external scaler may still be needed by it.
func (p *Patch) Mark(scaler v1alpha1.Scaler) {
	mark, present := p.Annotations[MarkAnnotation]
	switch {
	case !present:
		p.Annotations[MarkAnnotation] = ptr.Deref(p.claim.AdoptedMark, string(scaler))
	case p.pool.Claim() != nil && mark == string(scaler):
	// The claim of a set's binding says whose the mark is, also when the managed fields are lost.
	case p.claim.From != "" && p.pool.HeldBy(p.claim.From) && p.claim.AdoptedMark == nil,
		p.pool.wrote(MarkAnnotation) && p.claim.AdoptedMark == nil && (mark != externalMark || p.claim.External):
		p.Annotations[MarkAnnotation] = string(scaler)
	default:
		p.claim.AdoptedMark = &mark
	}
}

// Label lets an autoscaler in ClusterAPI mode discover the pool.
func (p *Patch) Label() { p.labels[v1alpha1.PoolLabel] = p.pool.Label() }

// KeepLabel is Label for a pool that is about to be orphaned while its scaler runs on.
func (p *Patch) KeepLabel() {
	p.Label()
	p.labelStays = true
}

// RememberAutoscaling records how a cloud's own autoscaler is set, unless that is on record already.
func (p *Patch) RememberAutoscaling(bounds *Bounds) {
	if p.claim.Autoscaling == nil {
		p.claim.Autoscaling = &Autoscaling{Bounds: bounds}
	}
}

// SetBounds sets the annotations that keep Cluster API from defaulting a dropped spec.replicas to 1. It clamps the old
// count to them, so the maximum is never under the size.
func (p *Patch) SetBounds(minimum, maximum int32) {
	p.boundsSet = true
	p.Annotations[clusterv1.AutoscalerMinSizeAnnotation] = strconv.Itoa(int(minimum))
	p.Annotations[clusterv1.AutoscalerMaxSizeAnnotation] = strconv.Itoa(int(max(maximum, p.Replicas)))
	if p.claim != nil && p.claim.External {
		p.claim.Bounds = &Bounds{Min: minimum, Max: max(maximum, p.Replicas)}
	}
}

// Unmark removes a mark that we set.
func (p *Patch) Unmark(scaler v1alpha1.Scaler) {
	if p.claim.AdoptedMark == nil && p.Annotations[MarkAnnotation] == string(scaler) {
		delete(p.Annotations, MarkAnnotation)
	}
}

// HandBack restores what we published and drops the claim. The bounds stay, widened to hold the size.
func (p *Patch) HandBack() {
	p.Publish(nil)
	p.Orphan()
}

// Orphan drops the claim and leaves the mark and the capacity.
func (p *Patch) Orphan() {
	theirs := p.claim != nil && p.claim.External && !p.claim.wroteBounds(p.Annotations)
	if bounds, known := boundsIn(p.Annotations); known && !theirs {
		p.SetBounds(min(bounds.Min, p.Replicas), bounds.Max)
	}
	if p.claim != nil {
		p.keepPrevious()
	}
	p.claim = nil
	if !p.labelStays {
		delete(p.labels, v1alpha1.PoolLabel)
	}
	delete(p.Annotations, v1alpha1.ClaimAnnotation)
	delete(p.Annotations, v1alpha1.ObservedAnnotation)
	delete(p.Annotations, v1alpha1.LinkAnnotation)
	delete(p.Annotations, v1alpha1.InstancesAnnotation)
}

// Update returns the pool as it is to be, or nil if nothing has changed.
func (p *Patch) Update() *Update {
	p.putOnFallback()
	if p.claim != nil {
		claim, _ := json.Marshal(p.claim) // Strings and numbers always encode.
		p.Annotations[v1alpha1.ClaimAnnotation] = string(claim)
	}
	managedFields := p.withCoOwner()
	if managedFields == nil && p.Replicas == p.pool.Replicas() &&
		maps.Equal(p.Annotations, p.pool.GetAnnotations()) && maps.Equal(p.labels, p.pool.GetLabels()) {
		return nil
	}
	object, _ := p.pool.DeepCopyObject().(client.Object)
	object.SetAnnotations(p.Annotations)
	object.SetLabels(p.labels)
	if managedFields != nil {
		object.SetManagedFields(managedFields)
	}
	if p.Replicas != p.pool.Replicas() {
		*From(object).replicas = &p.Replicas
	}
	return &Update{
		Before: p.pool, After: From(object), CoOwner: managedFields != nil, restores: p.restored && p.claim == nil,
	}
}

// Update is a pool as it was read and as it is to be.
type Update struct {
	Before, After *Pool
	// CoOwner is set if it changes which annotations our second field manager co-owns.
	CoOwner  bool
	restores bool
}

// Send patches the pool, and fails if anyone else has changed it since it was read. It is a merge patch because a
// field that is owned through server-side apply is removed when its owner stops applying it. After then holds the API
// server's answer.
func (u *Update) Send(ctx context.Context, writer client.Writer) error {
	var options []client.PatchOption
	if u.restores {
		options = append(options, client.FieldOwner(restoringManager))
	}
	locked := client.MergeFromWithOptions(u.Before.Object, client.MergeFromWithOptimisticLock{})
	if err := writer.Patch(ctx, u.After.Object, locked, options...); err != nil {
		return fmt.Errorf("patching %s: %w", u.Before, err)
	}
	return nil
}
