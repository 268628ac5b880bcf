package bindingset

import (
	"bytes"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// record is what a set gave a binding. It is stored on the binding, so its JSON must stay readable.
type record struct {
	// Set is a name, since a UID would not survive a move.
	Set string `json:"set"`
	// Kept is set once the binding no longer follows the set.
	Kept bool `json:"kept,omitempty"`
	// Spec is a digest of all but the safeguards, by which someone's edit is told from a change of the template.
	Spec string `json:"spec,omitempty"`
	// Safeguards are those that the template turned on. Any other is someone's edit.
	Safeguards  []string `json:"safeguards,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Annotations []string `json:"annotations,omitempty"`
}

// Name is that of the binding which a set makes for a pool. It is the same for every set, so one set takes over from
// another in place. Its suffix tells the kinds of pool apart, and keeps it from the names that people choose.
func Name(ref v1alpha1.PoolReference) string {
	const longest, suffix = 63, 8
	start := ref.Name[:min(len(ref.Name), longest-suffix-1)]
	return strings.TrimRight(start, ".-") + "-" + digest.Of(pool.ID(ref))[:suffix]
}

// Made reports whether a set made the binding, whether or not it still follows that set. A copy under another name is
// one that someone wrote.
func Made(b *v1alpha1.ScalerBinding) bool {
	return b.Annotations[v1alpha1.MadeByAnnotation] != "" && b.Name == Name(b.Spec.PoolRef)
}

// SetOf names the set that made a binding or last changed it, if any did.
func SetOf(b *v1alpha1.ScalerBinding) string {
	if !Made(b) {
		return ""
	}
	return recordOf(b).Set
}

// recordOf takes a record that cannot be read for that of a kept binding, which nothing deletes.
func recordOf(b *v1alpha1.ScalerBinding) (r record) {
	if json.Unmarshal([]byte(b.Annotations[v1alpha1.MadeByAnnotation]), &r) != nil || r.Set == "" {
		return record{Kept: true}
	}
	return r
}

func (r *record) writeTo(b *v1alpha1.ScalerBinding) {
	text, _ := json.Marshal(r) // Text and flags always have a JSON form.
	metav1.SetMetaDataAnnotation(&b.ObjectMeta, v1alpha1.MadeByAnnotation, string(text))
}

// appliedFields returns the fields of the spec in a whole manifest that someone has applied over a set's binding, or
// nil. A manifest that has the set's own annotation is only a backup of it.
func appliedFields(b *v1alpha1.ScalerBinding) map[string]json.RawMessage {
	var manifest struct {
		Spec   map[string]json.RawMessage `json:"spec"`
		Fields map[string]json.RawMessage `json:"f:spec"`
	}
	if text := []byte(b.Annotations[corev1.LastAppliedConfigAnnotation]); !hasRecord(text) &&
		json.Unmarshal(text, &manifest) == nil && manifest.Spec["poolRef"] != nil {
		return manifest.Spec
	}
	for _, entry := range WholeApplies(b.ManagedFields) {
		if json.Unmarshal(entry.FieldsV1.GetRawBytes(), &manifest) == nil {
			fields := map[string]json.RawMessage{}
			for name, value := range manifest.Fields {
				fields[strings.TrimPrefix(name, "f:")] = value
			}
			return fields
		}
	}
	return nil
}

// WholeApplies returns the managed fields of those who have applied a whole binding on the server's side. A cache must
// keep these for a binding that a set made.
func WholeApplies(all []metav1.ManagedFieldsEntry) (whole []metav1.ManagedFieldsEntry) {
	for _, entry := range all {
		if entry.Operation != metav1.ManagedFieldsOperationApply || entry.FieldsV1 == nil {
			continue
		}
		if fields := entry.FieldsV1.GetRawBytes(); bytes.Contains(fields, []byte(`"f:poolRef"`)) && !hasRecord(fields) {
			whole = append(whole, entry)
		}
	}
	return whole
}

func hasRecord(manifest []byte) bool {
	return bytes.Contains(manifest, []byte(v1alpha1.MadeByAnnotation))
}
