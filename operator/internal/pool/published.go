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
func (p *Patch) Remember(keys []string, authored map[string]string) {
	for _, key := range keys {
		if _, recorded := p.claim.Previous[key]; recorded {
			p.claim.Previous[key] = nil
			if value, found := authored[key]; found {
				p.claim.Previous[key] = &value
			}
		}
	}
}

// Publish makes these the annotations that we keep on a held pool, and restores any that we no longer set.
func (p *Patch) Publish(annotations map[string]string) {
	for key, previous := range p.claim.Previous {
		if _, kept := annotations[key]; kept {
			continue
		}
		delete(p.claim.Previous, key)
		if previous == nil {
			delete(p.Annotations, key)
		} else {
			p.Annotations[key], p.restored = *previous, true
		}
	}
	for key, value := range annotations {
		if _, recorded := p.claim.Previous[key]; !recorded {
			if p.claim.Previous == nil {
				p.claim.Previous = map[string]*string{}
			}
			p.claim.Previous[key] = nil
			if previous, present := p.Annotations[key]; present && !p.pool.wrote(key) {
				p.claim.Previous[key] = &previous
			}
		}
		p.Annotations[key] = value
	}
}

// keepPrevious notes the user's values that stay replaced once the claim has gone.
func (p *Patch) keepPrevious() {
	replaced := maps.Clone(p.claim.Previous)
	maps.DeleteFunc(replaced, func(_ string, previous *string) bool { return previous == nil })
	if len(replaced) > 0 {
		encoded, _ := json.Marshal(replaced) // Strings always encode.
		p.Annotations[v1alpha1.PreviousAnnotation] = string(encoded)
	}
}
