package pool

import (
	"bytes"
	"time"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// FieldManager is the name that the operator's writes are recorded under.
const FieldManager = "scalerbinding"

// ReplicasWriter names the field manager that last set spec.replicas.
func (p *Pool) ReplicasWriter() string {
	return p.writer(fieldpath.MakePathOrDie("spec", "replicas"))
}

// AnnotationWriter names the field manager that last set, or probably removed, an annotation.
func (p *Pool) AnnotationWriter(key string) string {
	return p.writer(fieldpath.MakePathOrDie("metadata", "annotations", key))
}

// wrote reports whether an annotation is as the operator set it.
func (p *Pool) wrote(key string) bool { return p.AnnotationWriter(key) == FieldManager }

// writer returns the field's latest owner. Nobody owns a field that was removed, so then it is the latest other writer.
func (p *Pool) writer(field fieldpath.Path) string {
	owner, other := "", "an unknown writer"
	var ownerTime, otherTime time.Time
	for _, entry := range p.GetManagedFields() {
		var fields fieldpath.Set
		if entry.Subresource == "status" || entry.Time == nil || entry.FieldsV1 == nil ||
			fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) != nil {
			continue
		}
		if fields.Has(field) && !entry.Time.Time.Before(ownerTime) {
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
