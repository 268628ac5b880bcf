package pool

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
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
		d.claim = &Claim{}
	}
	d.claim.Binding = binding
	delete(d.Annotations, v1alpha1.OrphanedAnnotation)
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

// Publish makes these the annotations that we keep on a held pool, and restores any that we no longer set.
func (d *Draft) Publish(annotations map[string]string) {
	for key, previous := range d.claim.Previous {
		if _, kept := annotations[key]; kept {
			continue
		}
		delete(d.claim.Previous, key)
		delete(d.Annotations, key)
		if previous != nil {
			d.Annotations[key] = *previous
		}
	}
	for key, value := range annotations {
		if _, recorded := d.claim.Previous[key]; !recorded {
			if d.claim.Previous == nil {
				d.claim.Previous = map[string]*string{}
			}
			d.claim.Previous[key] = nil
			if previous, present := d.Annotations[key]; present && !d.pool.wrote(key) {
				d.claim.Previous[key] = &previous
			}
		}
		d.Annotations[key] = value
	}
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
	d.claim = nil
	delete(d.labels, v1alpha1.PoolLabel)
	delete(d.Annotations, v1alpha1.ClaimAnnotation)
	delete(d.Annotations, v1alpha1.ObservedAnnotation)
	delete(d.Annotations, v1alpha1.LinkAnnotation)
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
	if err := writer.Patch(ctx, object, client.MergeFromWithOptions(d.pool.Object, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("patching %s: %w", d.pool, err)
	}
	*d.pool = *From(object)
	return nil
}
