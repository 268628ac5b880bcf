package queue

import (
	"sync"
	"time"
)

// Limiter lets a few keys in at a time, first come first served. Each loses its slot after a deadline, so that those
// which hang do not hold up the rest. A nil Limiter lets all in.
type Limiter[K comparable] struct {
	slots    int
	deadline time.Duration

	mu     sync.Mutex
	inside map[K]*time.Timer
	// waiting has the keys of admitted in order.
	waiting  []K
	admitted map[K]func()
}

// NewLimiter returns an empty Limiter.
func NewLimiter[K comparable](slots int, deadline time.Duration) *Limiter[K] {
	return &Limiter[K]{slots: slots, deadline: deadline, inside: map[K]*time.Timer{}, admitted: map[K]func(){}}
}

// TryEnter reports whether a key may go on. If not, admitted is called when it may, and must not block.
func (l *Limiter[K]) TryEnter(key K, admitted func()) bool {
	if l == nil {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.inside[key] != nil:
	case len(l.inside) < l.slots:
		l.admit(key)
	case l.admitted[key] == nil:
		l.waiting, l.admitted[key] = append(l.waiting, key), admitted
	}
	return l.inside[key] != nil
}

func (l *Limiter[K]) admit(key K) {
	l.inside[key] = time.AfterFunc(l.deadline, func() { l.Leave(key) })
}

// Leave gives a key's slot, if it has one, to the next.
func (l *Limiter[K]) Leave(key K) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.inside[key] == nil {
		return
	}
	l.inside[key].Stop()
	delete(l.inside, key)
	if len(l.waiting) > 0 {
		next := l.waiting[0]
		l.waiting = l.waiting[1:]
		l.admit(next)
		l.admitted[next]()
		delete(l.admitted, next)
	}
}

// Do waits for a slot, and runs an action in it. A key must have one action at a time.
func (l *Limiter[K]) Do(key K, action func() error) error {
	admitted := make(chan struct{})
	if !l.TryEnter(key, func() { close(admitted) }) {
		<-admitted
	}
	defer l.Leave(key)
	return action()
}
