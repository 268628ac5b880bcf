package release

import (
	"slices"
	"sync"
	"time"

	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
)

const (
	// intakeSize is how many releases may be between their first look and their install. In a burst of a thousand, what
	// was learned of a cluster would otherwise go stale, and be learned again, before its bindings got their turn.
	intakeSize = 30
	// longestStay keeps those that wait for something else from holding up the rest.
	longestStay = 10 * time.Second
)

// intake lets releases that are new to this process in, a few at a time, first come first served.
type intake struct {
	mu      sync.Mutex
	inside  map[Key]*time.Timer
	waiting []Key
}

// enter reports whether a release may go on. If not, admitted is called for it when it may.
func (i *intake) enter(key Key, admitted func(Key)) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.inside[key] == nil && len(i.inside) < intakeSize {
		i.admit(key, admitted)
	}
	if i.inside[key] == nil && !slices.Contains(i.waiting, key) {
		i.waiting = append(i.waiting, key)
	}
	return i.inside[key] != nil
}

func (i *intake) admit(key Key, admitted func(Key)) {
	if i.inside == nil {
		i.inside = map[Key]*time.Timer{}
	}
	i.inside[key] = time.AfterFunc(longestStay, func() { i.leave(key, admitted) })
}

// leave gives a release's place, if it has one, to the next.
func (i *intake) leave(key Key, admitted func(Key)) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.inside[key] == nil {
		return
	}
	i.inside[key].Stop()
	delete(i.inside, key)
	if len(i.waiting) > 0 {
		next := i.waiting[0]
		i.waiting = i.waiting[1:]
		i.admit(next, admitted)
		admitted(next)
	}
}

func (c *Controller) admitted(key Key) { c.Board.requested(key, queue.Begun) }
