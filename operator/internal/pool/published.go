package pool

import (
	"encoding/json"
	"maps"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// restoringManager writes the user's values back, so that a later binding does not take them for ours.
const restoringManager = FieldManager + "-restore"

// previous returns what our annotations replaced, from the claim or from what an orphaned binding left.
func (p *Pool) previous() (previous map[string]*string) {
	if claim := p.Claim(); claim != nil {
		return claim.Previous
	}
	if json.Unmarshal([]byte(p.GetAnnotations()[v1alpha1.PreviousAnnotation]), &previous) != nil {
		return nil
	}
	dropProtected(previous)
	return previous
}

// Authored returns the user's own values of some annotations, even of those that we have since replaced. Published has
// the values that we last worked out, or is nil if those are lost. Without them a change of writer proves no edit,
// since a restore from a backup makes one too.
func (p *Pool) Authored(keys []string, published map[string]string) map[string]string {
	authored, replaced := map[string]string{}, p.previous()
	for _, key := range keys {
		current, present := p.GetAnnotations()[key]
		previous, recorded := replaced[key]
		switch {
		case !present:
		case (!recorded || published != nil && published[key] != current) && !p.wrote(key):
			authored[key] = current
		case previous != nil:
			authored[key] = *previous
		}
	}
	return authored
}

// Remember brings up to date what is to be restored for some annotations, from what Authored returned for them.
func (d *Draft) Remember(keys []string, authored map[string]string) {
	for _, key := range keys {
		if _, recorded := d.claim.Previous[key]; recorded {
			d.claim.Previous[key] = nil
			if value, found := authored[key]; found {
				d.claim.Previous[key] = &value
			}
		}
	}
}

// Publish makes these the annotations that we keep on a held pool, and restores any that we no longer set.
func (d *Draft) Publish(annotations map[string]string) {
	for key, previous := range d.claim.Previous {
		if _, kept := annotations[key]; kept {
			continue
		}
		delete(d.claim.Previous, key)
		if previous == nil {
			delete(d.Annotations, key)
		} else {
			d.Annotations[key], d.restored = *previous, true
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

// keepPrevious notes the user's values that stay replaced once the claim has gone.
func (d *Draft) keepPrevious() {
	replaced := maps.Clone(d.claim.Previous)
	maps.DeleteFunc(replaced, func(_ string, previous *string) bool { return previous == nil })
	if len(replaced) > 0 {
		encoded, _ := json.Marshal(replaced) // Strings always encode.
		d.Annotations[v1alpha1.PreviousAnnotation] = string(encoded)
	}
}
