package pool

import (
	"bytes"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// FieldManager is the name that the operator's writes are recorded under.
const FieldManager = "scalerbinding"

// ReplicasWriter names the field manager that last set spec.replicas.
func (p *Pool) ReplicasWriter() string {
	return p.writer(fieldpath.MakePathOrDie("spec", "replicas"))
}

// AnnotationWriter names the field manager that last set, or probably removed, an annotation.
func (p *Pool) AnnotationWriter(key string) string { return p.writer(annotationPath(key)) }

func annotationPath(key string) fieldpath.Path {
	return fieldpath.MakePathOrDie("metadata", "annotations", key)
}

// wrote reports whether an annotation is as the operator set it.
func (p *Pool) wrote(key string) bool { return p.AnnotationWriter(key) == FieldManager }

// writer returns the field's latest owner. Nobody owns a field that was removed, so then it is the latest other writer.
func (p *Pool) writer(field fieldpath.Path) string {
	owner, other := "", "an unknown writer"
	var ownerTime, otherTime time.Time
	for _, entry := range p.GetManagedFields() {
		if entry.Subresource == "status" || entry.Time == nil {
			continue
		}
		if owns(&entry, field) && !entry.Time.Time.Before(ownerTime) {
			owner, ownerTime = entry.Manager, entry.Time.Time
		}
		if entry.Manager != FieldManager && !entry.Time.Time.Before(otherTime) {
			other, otherTime = entry.Manager, entry.Time.Time
		}
	}
	if owner != "" {
		return owner
	}
	return other
}

// ownedBy reports whether some manager that matches owns the field.
func (p *Pool) ownedBy(field fieldpath.Path, match func(manager string) bool) bool {
	return slices.ContainsFunc(p.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return match(entry.Manager) && owns(&entry, field)
	})
}

func owns(entry *metav1.ManagedFieldsEntry, field fieldpath.Path) bool {
	// Most entries do not mention the field, and parsing them all would be much of a settled fleet's work.
	raw := entry.FieldsV1.GetRawBytes()
	if !bytes.Contains(raw, []byte(*field[len(field)-1].FieldName)) {
		return false
	}
	var fields fieldpath.Set
	return fields.FromJSON(bytes.NewReader(raw)) == nil && fields.Has(field)
}
