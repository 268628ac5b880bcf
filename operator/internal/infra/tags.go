package infra

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/scalers"
)

// ledgerEntry is the length of one key's hash in the ledger. At 5, the 49 tags that fit beside it fit in 256
// characters.
const ledgerEntry = 5

// TagRules are a cloud's and a provider's rules for one group's tags.
type TagRules struct {
	MaxCount, MaxKeyLength, MaxValueLength int
	// IgnoresCase is set where keys that differ only in case are one tag.
	IgnoresCase bool
	// Ledger is the key of the tag that lists which tags are ours. Kept on the group itself, that record survives all
	// that can happen to the management cluster, and goes when the group goes.
	Ledger string
	// Declared are the keys that the provider's object sets. They are the user's, even if we wrote them first.
	Declared sets.Set[string]
	// Advice is set where the provider deletes tags that it did not write. It says how the user can add some.
	Advice func([]scalers.Tag) string
}

// TagPlan is the difference between a group's tags and those that a scaler wants.
type TagPlan struct {
	// Remove comes before Set, to make room. The ledger is set first and removed last, so that a crash orphans no tag.
	Remove []string
	Set    []scalers.Tag
	// Foreign tags have another value, which is not ours to change.
	Foreign []scalers.Tag
	// Unfit tags are beyond the cloud's limits.
	Unfit []scalers.Tag
	// Clashing tags have a key that the cloud cannot tell from another's.
	Clashing []scalers.Tag
	// Missing tags are those that only the user can add.
	Missing []scalers.Tag
}

// Empty reports whether there is nothing to write.
func (p *TagPlan) Empty() bool { return len(p.Remove) == 0 && len(p.Set) == 0 }

// After returns the value that a tag has once the plan is carried out.
func (p *TagPlan) After(have map[string]string, key string) string {
	if at := slices.IndexFunc(p.Set, func(tag scalers.Tag) bool { return tag.Key == key }); at >= 0 {
		return p.Set[at].Value
	}
	if slices.Contains(p.Remove, key) {
		return ""
	}
	return have[key]
}

// Plan works out how to get from the tags that a group has to those wanted, which come most important first.
func (r *TagRules) Plan(have map[string]string, wanted []scalers.Tag) TagPlan {
	var plan TagPlan
	ours := r.owned(have)
	theirs := sets.KeySet(have).Delete(r.Ledger)
	maps.DeleteFunc(theirs, func(key string, _ sets.Empty) bool { return ours.Has(key) })
	room := r.MaxCount - 1 - theirs.Len()

	kept := make(sets.Set[string], len(wanted))
	for _, tag := range wanted {
		value, present := have[tag.Key]
		switch {
		case present && !ours.Has(tag.Key):
			if value != tag.Value {
				plan.Foreign = append(plan.Foreign, tag)
			}
		case r.IgnoresCase && (clashes(tag.Key, theirs) || clashes(tag.Key, kept)):
			plan.Clashing = append(plan.Clashing, tag)
		case utf8.RuneCountInString(tag.Key) > r.MaxKeyLength || utf8.RuneCountInString(tag.Value) > r.MaxValueLength:
			plan.Unfit = append(plan.Unfit, tag)
		case r.Advice != nil && tag.Need == scalers.Redundant, r.Advice == nil && r.Declared.Has(tag.Key):
		case r.Advice != nil:
			plan.Missing = append(plan.Missing, tag)
		case kept.Len() >= room:
			plan.Unfit = append(plan.Unfit, tag)
		default:
			kept.Insert(tag.Key)
			if !present || value != tag.Value {
				plan.Set = append(plan.Set, tag)
			}
		}
	}

	plan.Remove = sets.List(ours.Difference(kept))
	ledger := ledgerOf(kept)
	switch stored, present := have[r.Ledger]; {
	case ledger == "" && present:
		plan.Remove = append(plan.Remove, r.Ledger)
	case ledger != stored:
		plan.Set = slices.Insert(plan.Set, 0, scalers.Tag{Key: r.Ledger, Value: ledger})
	}
	return plan
}

func clashes(key string, taken sets.Set[string]) bool {
	for other := range taken {
		if strings.EqualFold(key, other) {
			return true
		}
	}
	return false
}

func (r *TagRules) owned(have map[string]string) sets.Set[string] {
	ledger := have[r.Ledger]
	ours := make(sets.Set[string], len(ledger)/ledgerEntry)
	for key := range have {
		hash := hashKey(key)
		for rest := ledger; len(rest) >= ledgerEntry; rest = rest[ledgerEntry:] {
			if rest[:ledgerEntry] == string(hash[:]) && !r.Declared.Has(key) {
				ours.Insert(key)
			}
		}
	}
	return ours
}

func ledgerOf(keys sets.Set[string]) string {
	ledger := make([]byte, 0, keys.Len()*ledgerEntry)
	for _, key := range sets.List(keys) {
		hash := hashKey(key)
		ledger = append(ledger, hash[:]...)
	}
	return string(ledger)
}

// hashKey returns an array, since every reconcile hashes every key.
func hashKey(key string) [ledgerEntry]byte {
	sum := sha256.Sum256([]byte(key))
	var text [8]byte
	base64.RawURLEncoding.Encode(text[:], sum[:6])
	return [ledgerEntry]byte(text[:])
}
