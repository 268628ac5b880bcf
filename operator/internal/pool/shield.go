package pool

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// shieldManager co-owns the annotations that protect the nodes and that someone else had already set to the right
// value. Otherwise they would go with the next server-side apply that leaves them out, along with spec.replicas.
const shieldManager = FieldManager + "-shield"

// shielded returns the pool's managed fields with the shield as the draft needs it, or nil if it is so already.
func (d *Draft) shielded() ([]metav1.ManagedFieldsEntry, error) {
	var has, needs fieldpath.Set
	for _, key := range []string{MarkAnnotation, clusterv1.AutoscalerMinSizeAnnotation, clusterv1.AutoscalerMaxSizeAnnotation} {
		field := annotationPath(key)
		if !d.pool.ownedBy(field, func(manager string) bool { return manager != FieldManager }) {
			continue
		}
		shielded := d.pool.ownedBy(field, func(manager string) bool { return manager == shieldManager })
		if shielded {
			has.Insert(field)
		}
		// A changed value becomes ours by being written.
		value, present := d.Annotations[key]
		ours := value != d.pool.GetAnnotations()[key] || d.pool.ownedBy(field, func(manager string) bool { return manager == FieldManager })
		if present && !ours && (shielded && d.scaled() || d.vouchesFor(key)) {
			needs.Insert(field)
		}
	}
	if has.Equals(&needs) {
		return nil, nil
	}
	entries := slices.DeleteFunc(slices.Clone(d.pool.GetManagedFields()), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == shieldManager })
	if needs.Empty() {
		return entries, nil
	}
	fields, err := needs.ToJSON()
	if err != nil {
		return nil, fmt.Errorf("encoding managed fields: %w", err)
	}
	// It has no time, so it is never taken for a writer. Entries for updates would be merged once there are ten.
	return append(entries, metav1.ManagedFieldsEntry{
		Manager: shieldManager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: clusterv1.GroupVersion.String(),
		FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(string(fields)),
	}), nil
}

// scaled reports whether a scaler may know the pool.
func (d *Draft) scaled() bool {
	return d.claim != nil || d.Annotations[v1alpha1.OrphanedAnnotation] != ""
}

// vouchesFor reports whether the annotation is known to be right.
func (d *Draft) vouchesFor(key string) bool {
	if key == MarkAnnotation {
		return d.claim != nil && d.claim.AdoptedMark != nil
	}
	return d.claim != nil && d.boundsSet
}
