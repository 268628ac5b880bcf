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
	// patience is how long a worker waits for a pass.
	patience = time.Second
	// An item whose last pass took hanging or longer is not waited for at all.
	hanging     = 5 * time.Second
	longestPass = time.Minute
)

// Aside lets a slow pass go on without its worker, so that a cloud or a cluster that never answers holds up only its
// own items. An item still has one pass at a time.
type Aside[T comparable] struct {
	reconciler reconcile.TypedReconciler[T]
	source     *Source[T]
	// room keeps an API server that is slow for everyone from getting every item at once.
	room    chan struct{}
	backoff workqueue.TypedRateLimiter[T]

	mu sync.Mutex
	// running has the items whose pass has been left to itself, and says whether each has been asked for since.
	running map[T]bool
	hung    sync.Map
}

// NewAside lets up to most passes go on by themselves. The source must be one of the controller's.
func NewAside[T comparable](reconciler reconcile.TypedReconciler[T], source *Source[T], most int, longestRetry time.Duration) *Aside[T] {
	return &Aside[T]{
		reconciler: reconciler, source: source, room: make(chan struct{}, most), running: map[T]bool{},
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[T](patience, longestRetry),
	}
}

type outcome struct {
	result reconcile.Result
	err    error
}

// Reconcile implements reconcile.TypedReconciler. The controller must not end ctx when it returns.
func (a *Aside[T]) Reconcile(ctx context.Context, item T) (reconcile.Result, error) {
	if a.putOff(item) {
		return reconcile.Result{}, nil
	}
	_, hung := a.hung.LoadAndDelete(item)
	done := make(chan outcome, 1)
	go func() { done <- a.run(ctx, item) }()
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
	case a.room <- struct{}{}:
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running[item] = false
	go func() { a.finish(ctx, item, <-done) }()
	return reconcile.Result{}, nil
}

func (a *Aside[T]) putOff(item T) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	_, running := a.running[item]
	if running {
		a.running[item] = true
	}
	return running
}

func (a *Aside[T]) run(ctx context.Context, item T) (last outcome) {
	ctx, cancel := context.WithTimeout(ctx, longestPass)
	defer cancel()
	// The controller recovers only its own goroutines.
	defer func() {
		if cause := recover(); cause != nil {
			last.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	began := time.Now()
	last.result, last.err = a.reconciler.Reconcile(ctx, item)
	if time.Since(began) >= hanging {
		a.hung.Store(item, true)
	}
	if last.err == nil {
		a.backoff.Forget(item)
	}
	return last
}

// finish does with an outcome what the controller would have done.
func (a *Aside[T]) finish(ctx context.Context, item T, last outcome) {
	a.mu.Lock()
	asked := a.running[item]
	delete(a.running, item)
	a.mu.Unlock()
	<-a.room
	if last.err != nil {
		log.FromContext(ctx).Error(last.err, "Reconciler error")
	}
	switch {
	case asked:
		a.source.Add(item, Begun)
	case last.err != nil:
		a.source.add(item, priorityqueue.AddOpts{After: a.backoff.When(item)})
	case last.result.RequeueAfter > 0:
		a.source.add(item, priorityqueue.AddOpts{After: last.result.RequeueAfter, Priority: last.result.Priority})
	}
}
