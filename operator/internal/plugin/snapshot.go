package plugin

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// snapshot reads each object once, however many passes ask for it. It also remembers what the user may not read, which
// the controllers would take for something to wait for.
type snapshot struct {
	client.Client

	mu      sync.Mutex
	answers map[string]answer
}

type answer struct {
	object runtime.Object
	err    error
}

func (s *snapshot) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	kind, err := s.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	question := fmt.Sprintf("%T %s %s", into, kind, key)
	known, asked := s.answers[question]
	if !asked {
		known.err = s.Client.Get(ctx, key, into)
		if known.object = into.DeepCopyObject(); s.answers == nil {
			s.answers = map[string]answer{}
		}
		s.answers[question] = known
	} else if known.err == nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(known.object.DeepCopyObject()).Elem())
	}
	return known.err
}

// Denied returns a read that was refused, if there was one.
func (s *snapshot) Denied() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, question := range slices.Sorted(maps.Keys(s.answers)) {
		if err := s.answers[question].err; apierrors.IsForbidden(err) {
			return fmt.Errorf("this needs the right to read all that the operator reads: %w", err)
		}
	}
	return nil
}
