package bindingset

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

const (
	// named is how many pools a status names.
	named = 5
	// longestMessage is in characters.
	longestMessage = 1000
)

// Tally has one set's outcomes. Its zero value is empty.
type Tally struct {
	pools      map[Key]Outcome
	counts     [states]int32
	overridden int32
}

// Put records how the set counts a pool, or with nil that it does not. It reports whether that is news.
func (t *Tally) Put(key Key, outcome *Outcome) bool {
	old, had := t.pools[key]
	if outcome == nil && !had || outcome != nil && had && *outcome == old {
		return false
	}
	if had {
		delete(t.pools, key)
		t.count(old, -1)
	}
	if outcome != nil {
		if t.pools == nil {
			t.pools = map[Key]Outcome{}
		}
		t.pools[key] = *outcome
		t.count(*outcome, 1)
	}
	return true
}

func (t *Tally) count(outcome Outcome, by int32) {
	if t.counts[outcome.State] += by; outcome.Overridden {
		t.overridden += by
	}
}

// Count returns the number of pools in a state.
func (t *Tally) Count(state State) int32 { return t.counts[state] }

// Keys returns the pools that are counted.
func (t *Tally) Keys() iter.Seq[Key] { return maps.Keys(t.pools) }

// Counts sums the outcomes up.
func (t *Tally) Counts() v1alpha1.PoolCounts {
	c := &t.counts
	counts := v1alpha1.PoolCounts{
		Matched: c[Stalled] + c[Progressing] + c[Suspended] + c[Ready], Ready: c[Ready], Stalled: c[Stalled],
		Suspended: c[Suspended], Overridden: t.overridden, Kept: c[Kept], Deleting: c[Deleting],
	}
	if counts.Ready == counts.Matched && counts.Deleting == 0 {
		return counts
	}
	for key, outcome := range t.pools {
		if outcome.State < Ready {
			counts.NotReady = addNamed(counts.NotReady, v1alpha1.NotReadyPool{
				Namespace: key.Namespace, Kind: key.Kind, Name: key.Name, Binding: outcome.Binding,
				Stalled: outcome.State == Stalled, Reason: outcome.Reason, Message: outcome.Message,
			})
		}
	}
	for i := range counts.NotReady {
		counts.NotReady[i].Message = fmt.Sprintf("%.*s", longestMessage, counts.NotReady[i].Message)
	}
	return counts
}

// addNamed keeps the first few in order.
func addNamed(first []v1alpha1.NotReadyPool, next v1alpha1.NotReadyPool) []v1alpha1.NotReadyPool {
	at, _ := slices.BinarySearchFunc(first, next, func(a, b v1alpha1.NotReadyPool) int {
		if order := rank(&a) - rank(&b); order != 0 {
			return int(order)
		}
		return keyOfNamed(&a).compare(keyOfNamed(&b))
	})
	if at == named {
		return first
	}
	return slices.Insert(first[:min(len(first), named-1)], at, next)
}

func rank(p *v1alpha1.NotReadyPool) State {
	switch {
	case p.Stalled:
		return Stalled
	case slices.Contains(askedFor, p.Reason):
		return Suspended
	}
	return Progressing
}

func keyOfNamed(p *v1alpha1.NotReadyPool) Key {
	return Key{Namespace: p.Namespace, Kind: p.Kind, Name: p.Name}
}
