// Package wake lets code outside a controller put work in its queue.
package wake

import (
	"context"
	"sync"

	"k8s.io/client-go/util/workqueue"
)

// Source is a controller's event source. Unlike a channel, it never blocks or drops.
type Source[T comparable] struct {
	mu    sync.Mutex
	queue workqueue.TypedRateLimitingInterface[T]
	early []T
}

// Start implements source.TypedSource.
func (s *Source[T]) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[T]) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, item := range s.early {
		queue.Add(item)
	}
	s.queue, s.early = queue, nil
	return nil
}

// Add queues an item, or holds it until the controller starts.
func (s *Source[T]) Add(item T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queue == nil {
		s.early = append(s.early, item)
		return
	}
	s.queue.Add(item)
}

func (*Source[T]) String() string { return "wake" }
