// Package memo remembers the answers to slow calls.
package memo

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
)

// failureMemory keeps a failing call from being repeated on every reconcile.
const failureMemory = 5 * time.Second

// Memo remembers the answers to calls whose results seldom change. Callers that ask at once share one call.
type Memo[K comparable, V any] struct {
	lifetime time.Duration
	mu       sync.Mutex
	answers  *cache.Expiring
}

// New returns a Memo that keeps each answer for lifetime.
func New[K comparable, V any](lifetime time.Duration) *Memo[K, V] {
	return &Memo[K, V]{lifetime: lifetime, answers: cache.NewExpiring()}
}

// Get returns the answer for key, from ask if none is remembered.
func (m *Memo[K, V]) Get(key K, ask func() (V, error)) (V, error) {
	m.mu.Lock()
	stored, _ := m.answers.Get(key)
	answer, remembered := stored.(func() (V, error))
	if !remembered {
		answer = sync.OnceValues(ask)
		m.answers.Set(key, answer, m.lifetime)
	}
	m.mu.Unlock()

	value, err := answer()
	if err != nil && !remembered {
		m.answers.Set(key, answer, failureMemory)
	}
	return value, err
}
