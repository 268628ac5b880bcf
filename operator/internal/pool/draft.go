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

// Draft collects changes to a pool's annotations and replicas, to be saved in one patch.
type Draft struct {
	pool        *Pool
	claim       *Claim
	labels      map[string]string
	boundsSet   bool
	restored    bool
	Annotations map[string]string
	Replicas    int32
}

// Draft starts from the pool as it is.
func (p *Pool) Draft() *Draft {
	draft := &Draft{pool: p, claim: p.Claim(), labels: map[string]string{}, Annotations: map[string]string{}, Replicas: p.Replicas()}
	maps.Copy(draft.Annotations, p.GetAnnotations())
	maps.Copy(draft.labels, p.GetLabels())
	return draft
}

// Hold claims the pool. A claim that a vanished binding left behind is taken over with all that it remembers.
func (d *Draft) Hold(binding string) {
	if d.claim == nil {
		d.claim = &Claim{Previous: d.pool.previous()}
	}
	d.claim.Binding = binding
	delete(d.Annotations, v1alpha1.OrphanedAnnotation)
	delete(d.Annotations, v1alpha1.PreviousAnnotation)
}

// SetMode records the mode of a held pool.
func (d *Draft) SetMode(mode v1alpha1.Mode) { d.claim.Mode = mode }

// AddInfrastructure records that the group behind the pool's infrastructure object is the one being scaled.
func (d *Draft) AddInfrastructure() {
	ref := d.pool.Template.Spec.InfrastructureRef
	d.DropInfrastructure(ref)
	d.claim.Infrastructure = append(d.claim.Infrastructure, ref)
}

// DropInfrastructure records that an object's group has none of our tags.
func (d *Draft) DropInfrastructure(ref clusterv1.ContractVersionedObjectReference) {
	d.claim.Infrastructure = slices.DeleteFunc(d.claim.Infrastructure, func(other clusterv1.ContractVersionedObjectReference) bool { return other == ref })
}

// Mark marks a held pool as externally managed, or adopts the mark that someone else has set. One that an
// orphaned binding left is ours again.
func (d *Draft) Mark(scaler v1alpha1.Scaler) {
	mark, present := d.Annotations[MarkAnnotation]
	switch {
	case !present:
		d.Annotations[MarkAnnotation] = ptr.Deref(d.claim.AdoptedMark, string(scaler))
	case d.pool.Claim() != nil && mark == string(scaler):
	case d.pool.wrote(MarkAnnotation) && d.claim.AdoptedMark == nil:
		d.Annotations[MarkAnnotation] = string(scaler)
	default:
		d.claim.AdoptedMark = &mark
	}
}

// Label lets an autoscaler in ClusterAPI mode discover the pool.
func (d *Draft) Label() { d.labels[v1alpha1.PoolLabel] = d.pool.Label() }

// RememberAutoscaling records how a cloud's own autoscaler is set, unless that is on record already.
func (d *Draft) RememberAutoscaling(bounds *Bounds) {
	if d.claim.Autoscaling == nil {
		d.claim.Autoscaling = &Autoscaling{Bounds: bounds}
	}
}

// SetBounds sets the annotations that keep Cluster API from defaulting a dropped spec.replicas to 1. It clamps the old
// count to them, so the maximum is never under the size.
func (d *Draft) SetBounds(minimum, maximum int32) {
	d.boundsSet = true
	d.Annotations[clusterv1.AutoscalerMinSizeAnnotation] = strconv.Itoa(int(minimum))
	d.Annotations[clusterv1.AutoscalerMaxSizeAnnotation] = strconv.Itoa(int(max(maximum, d.Replicas)))
}

// Unmark removes a mark that we set.
func (d *Draft) Unmark(scaler v1alpha1.Scaler) {
	if d.claim.AdoptedMark == nil && d.Annotations[MarkAnnotation] == string(scaler) {
		delete(d.Annotations, MarkAnnotation)
	}
}

// Release restores what we published and drops the claim. The bounds stay, widened to hold the size.
func (d *Draft) Release() {
	d.Publish(nil)
	d.Orphan()
}

// Orphan drops the claim and leaves the mark and the capacity.
func (d *Draft) Orphan() {
	if bounds, known := boundsIn(d.Annotations); known {
		d.SetBounds(min(bounds.Min, d.Replicas), bounds.Max)
	}
	if d.claim != nil {
		d.keepPrevious()
	}
	d.claim = nil
	delete(d.labels, v1alpha1.PoolLabel)
	delete(d.Annotations, v1alpha1.ClaimAnnotation)
	delete(d.Annotations, v1alpha1.ObservedAnnotation)
	delete(d.Annotations, v1alpha1.LinkAnnotation)
	delete(d.Annotations, v1alpha1.InstancesAnnotation)
}

// Save patches the pool if anything changed, and fails if anyone else has changed it since it was read. It is a merge
// patch because a field that is owned through server-side apply is removed when its owner stops applying it.
func (d *Draft) Save(ctx context.Context, writer client.Writer) error {
	if d.claim != nil {
		claim, err := json.Marshal(d.claim)
		if err != nil {
			return fmt.Errorf("encoding the claim: %w", err)
		}
		d.Annotations[v1alpha1.ClaimAnnotation] = string(claim)
	}
	managedFields, err := d.shielded()
	if err != nil {
		return err
	}
	if managedFields == nil && d.Replicas == d.pool.Replicas() && maps.Equal(d.Annotations, d.pool.GetAnnotations()) && maps.Equal(d.labels, d.pool.GetLabels()) {
		return nil
	}
	object, _ := d.pool.DeepCopyObject().(client.Object)
	object.SetAnnotations(d.Annotations)
	object.SetLabels(d.labels)
	if managedFields != nil {
		object.SetManagedFields(managedFields)
	}
	if d.Replicas != d.pool.Replicas() {
		*From(object).replicas = &d.Replicas
	}
	var options []client.PatchOption
	if d.restored && d.claim == nil {
		options = append(options, client.FieldOwner(restoringManager))
	}
	if err := writer.Patch(ctx, object, client.MergeFromWithOptions(d.pool.Object, client.MergeFromWithOptimisticLock{}), options...); err != nil {
		return fmt.Errorf("patching %s: %w", d.pool, err)
	}
	*d.pool = *From(object)
	return nil
}
