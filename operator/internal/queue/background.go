package queue

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// patience is how long a worker waits for a reconcile.
	patience = time.Second
	// An item whose last reconcile took hanging or longer is not waited for at all.
	hanging          = 5 * time.Second
	longestReconcile = time.Minute
)

// Background lets a slow reconcile go on without its worker, so that a cloud or a cluster that never answers holds up
// only its own items. An item still has one reconcile at a time.
type Background[T comparable] struct {
	reconciler reconcile.TypedReconciler[T]
	source     *Source[T]
	// room keeps an API server that is slow for everyone from getting every item at once.
	room    chan struct{}
	backoff workqueue.TypedRateLimiter[T]

	mu sync.Mutex
	// running has the items whose reconcile has been left to itself, and says whether each has been asked for since.
	running map[T]bool
	hung    sync.Map
}

// NewBackground lets up to most reconciles go on by themselves. The source must be one of the controller's.
func NewBackground[T comparable](
	reconciler reconcile.TypedReconciler[T], source *Source[T], most int, longestRetry time.Duration,
) *Background[T] {
	return &Background[T]{
		reconciler: reconciler, source: source, room: make(chan struct{}, most), running: map[T]bool{},
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[T](patience, longestRetry),
	}
}

type outcome struct {
	result reconcile.Result
	err    error
}

// Reconcile implements reconcile.TypedReconciler. The controller must not end ctx when it returns.
func (b *Background[T]) Reconcile(ctx context.Context, item T) (reconcile.Result, error) {
	if b.putOff(item) {
		return reconcile.Result{}, nil
	}
	_, hung := b.hung.LoadAndDelete(item)
	done := make(chan outcome, 1)
	go func() { done <- b.run(ctx, item) }()
	if !hung {
		select {
		case last := <-done:
			return last.result, last.err
		case <-time.After(patience):
		}
	}
	select {
	case last := <-done:
		return last.result, last.err
	case b.room <- struct{}{}:
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running[item] = false
	go func() { b.finish(ctx, item, <-done) }()
	return reconcile.Result{}, nil
}

func (b *Background[T]) putOff(item T) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, running := b.running[item]
	if running {
		b.running[item] = true
	}
	return running
}

func (b *Background[T]) run(ctx context.Context, item T) (last outcome) {
	ctx, cancel := context.WithTimeout(ctx, longestReconcile)
	defer cancel()
	// The controller recovers only its own goroutines.
	defer func() {
		if cause := recover(); cause != nil {
			last.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	began := time.Now()
	last.result, last.err = b.reconciler.Reconcile(ctx, item)
	if time.Since(began) >= hanging {
		b.hung.Store(item, true)
	}
	if last.err == nil {
		b.backoff.Forget(item)
	}
	return last
}

// finish does with an outcome what the controller would have done.
func (b *Background[T]) finish(ctx context.Context, item T, last outcome) {
	b.mu.Lock()
	asked := b.running[item]
	delete(b.running, item)
	b.mu.Unlock()
	<-b.room
	if last.err != nil {
		log.FromContext(ctx).Error(last.err, "Reconciler error")
	}
	switch {
	case asked:
		b.source.Add(item, Begun)
	case last.err != nil:
		b.source.add(item, priorityqueue.AddOpts{After: b.backoff.When(item)})
	case last.result.RequeueAfter > 0:
		b.source.add(item, priorityqueue.AddOpts{After: last.result.RequeueAfter, Priority: last.result.Priority})
	}
}
