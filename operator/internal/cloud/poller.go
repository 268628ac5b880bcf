package cloud

import (
	"context"
	"math"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/operator/internal/wake"
)

const (
	// goneAfter is how many complete reads in a row must omit a group before it counts as gone.
	goneAfter = 3
	// gather lets urgent reads that are asked for together share a call, and so limits an account's rate.
	gather      = 100 * time.Millisecond
	readTimeout = 20 * time.Second
)

// Reading is the latest word on a group. The zero value means that there is none yet.
type Reading struct {
	// State is nil when the read failed or left the group out.
	State *State
	Err   error
	// Started is when the read began, so it reflects all that happened before then.
	Started time.Time
	misses  int
}

// Gone reports whether the group has been left out often enough to believe it.
func (r Reading) Gone() bool { return r.misses >= goneAfter }

// Poller reads the groups that bindings follow, in as few calls as each account allows. No caller ever waits for a cloud.
type Poller struct {
	ctx    context.Context //nolint:containedctx // It ends the accounts' loops, which outlive the calls that start them.
	period time.Duration
	notify func(binding types.NamespacedName, priority wake.Priority)

	mu       sync.Mutex
	watches  map[types.NamespacedName]*watch
	accounts map[Account]*accountLoop
	// phase is the part of half a period by which the newest account's first read is put off.
	phase float64
}

type watch struct {
	loop    *accountLoop
	id      ID
	reading Reading
	// urgent is set while a read ahead of the period is owed.
	urgent bool
}

type accountLoop struct {
	account Account
	watches map[types.NamespacedName]*watch
	urged   chan struct{}
	stop    context.CancelFunc
}

// NewPoller returns a Poller that calls notify after each read of a binding's group, until ctx ends.
func NewPoller(ctx context.Context, period time.Duration, notify func(binding types.NamespacedName, priority wake.Priority)) *Poller {
	return &Poller{
		ctx: ctx, period: period, notify: notify,
		watches: map[types.NamespacedName]*watch{}, accounts: map[Account]*accountLoop{},
	}
}

// Follow returns the latest reading of a binding's group, and starts reading it if it is new.
func (p *Poller) Follow(binding types.NamespacedName, account Account, id ID) Reading {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w := p.watches[binding]; w != nil && w.loop.account == account && w.id == id {
		return w.reading
	}
	p.forget(binding)
	loop := p.accounts[account]
	if loop == nil {
		ctx, stop := context.WithCancel(p.ctx)
		loop = &accountLoop{account: account, watches: map[types.NamespacedName]*watch{}, urged: make(chan struct{}, 1), stop: stop}
		p.accounts[account] = loop
		// Steps of the golden ratio spread any number of accounts evenly.
		_, p.phase = math.Modf(p.phase + math.Phi)
		go p.readUrgently(ctx, loop)
		go p.readPeriodically(ctx, loop, time.Duration((1+p.phase)*float64(p.period/2)))
	}
	w := &watch{loop: loop, id: id}
	p.watches[binding], loop.watches[binding] = w, w
	w.urge()
	return Reading{}
}

// Refresh asks for a read of a binding's group that starts after now, unless its last read failed: a cloud that is
// throttling is not asked more often than the period.
func (p *Poller) Refresh(binding types.NamespacedName) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w := p.watches[binding]; w != nil && w.reading.Err == nil {
		w.urge()
	}
}

// Forget stops reading a binding's group.
func (p *Poller) Forget(binding types.NamespacedName) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forget(binding)
}

func (p *Poller) forget(binding types.NamespacedName) {
	w := p.watches[binding]
	if w == nil {
		return
	}
	delete(p.watches, binding)
	delete(w.loop.watches, binding)
	if len(w.loop.watches) == 0 {
		w.loop.stop()
		delete(p.accounts, w.loop.account)
	}
}

func (w *watch) urge() {
	w.urgent = true
	select {
	case w.loop.urged <- struct{}{}:
	default:
	}
}
