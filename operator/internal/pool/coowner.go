package pool

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// coOwner co-owns the annotations that protect the nodes and that someone else had already set to the right
// value. Otherwise they would go with the next server-side apply that leaves them out, along with spec.replicas.
const coOwner = FieldManager + "-shield"

// protectingFields are the paths of the annotations in protecting, which every decision looks for.
var protectingFields = func() (fields []fieldpath.Path) {
	for _, key := range protecting {
		fields = append(fields, annotationPath(key))
	}
	return fields
}()

// withCoOwner returns the pool's managed fields with the co-owner as the patch needs it, or nil if it is so already.
func (p *Patch) withCoOwner() []metav1.ManagedFieldsEntry {
	var has, needs fieldpath.Set
	for i, key := range protecting {
		field := protectingFields[i]
		if !p.pool.ownedBy(field, func(manager string) bool { return manager != FieldManager }) {
			continue
		}
		coOwned := p.pool.ownedBy(field, func(manager string) bool { return manager == coOwner })
		if coOwned {
			has.Insert(field)
		}
		// A changed value becomes ours by being written.
		value, present := p.Annotations[key]
		ours := value != p.pool.GetAnnotations()[key] ||
			p.pool.ownedBy(field, func(manager string) bool { return manager == FieldManager })
		if present && !ours && (coOwned && p.scaled() || p.knownRight(key)) {
			needs.Insert(field)
		}
	}
	if has.Equals(&needs) {
		return nil
	}
	entries := slices.DeleteFunc(slices.Clone(p.pool.GetManagedFields()), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == coOwner
	})
	if needs.Empty() {
		return entries
	}
	fields, _ := needs.ToJSON() // A set of field names always encodes.
	// It has no time, so it is never taken for a writer. Entries for updates would be merged once there are ten.
	return append(entries, metav1.ManagedFieldsEntry{
		Manager: coOwner, Operation: metav1.ManagedFieldsOperationApply, APIVersion: clusterv1.GroupVersion.String(),
		FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(string(fields)),
	})
}

// scaled reports whether a scaler may know the pool.
func (p *Patch) scaled() bool {
	return p.claim != nil || p.Annotations[v1alpha1.OrphanedAnnotation] != ""
}

// knownRight reports whether the annotation is known to be right.
func (p *Patch) knownRight(key string) bool {
	if key == MarkAnnotation {
		return p.claim != nil && p.claim.AdoptedMark != nil
	}
	return p.claim != nil && p.boundsSet
}
