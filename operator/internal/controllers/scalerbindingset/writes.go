package scalerbindingset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

var errNameTaken = errors.New("a binding for another pool has that name, and must be given another")

func (c *Controller) write(ctx context.Context, key bindingset.Key, w *bindingset.Write) error {
	name := client.ObjectKeyFromObject(cmp.Or(w.After, w.Before))
	what := change.Change{Kind: "ScalerBinding", Name: name.String(), Why: w.Why}
	if w.Before != nil {
		what.Before = fieldsOf(w.Before)
	} else if other := new(v1alpha1.ScalerBinding); c.Client.Get(ctx, name, other) == nil &&
		other.Spec.PoolRef != key.Ref() {
		return errNameTaken
	}
	if w.After != nil {
		what.After, what.Object = fieldsOf(w.After), w.After
	}
	err := c.Writer.Do(ctx, what, func() error {
		switch {
		case w.Before == nil:
			return c.Client.Create(ctx, w.After.DeepCopy())
		case w.After == nil:
			return c.Client.Delete(ctx, w.Before.DeepCopy(),
				client.Preconditions{UID: &w.Before.UID, ResourceVersion: &w.Before.ResourceVersion})
		}
		return c.Client.Patch(ctx, w.After.DeepCopy(), lockedTo(w.Before))
	}, "set", w.Set, "binding", name.String(), "pool", pool.ID(key.Ref()))
	if event := w.Event; err == nil && event.Reason != "" {
		c.Recorder.Eventf(w.After, nil, corev1.EventTypeWarning, event.Reason, event.Reason, "%s", event.Note)
	}
	return err
}

// fields are the parts of a binding that a set writes.
type fields struct {
	change.Fields
	Owners []string `json:"owners,omitempty"`
}

func fieldsOf(b *v1alpha1.ScalerBinding) (f fields) {
	f.Spec, f.Metadata.Labels, f.Metadata.Annotations = b.Spec, b.Labels, maps.Clone(b.Annotations)
	delete(f.Metadata.Annotations, corev1.LastAppliedConfigAnnotation)
	for _, owner := range b.OwnerReferences {
		f.Owners = append(f.Owners, fmt.Sprintf("%s %s", owner.Kind, owner.Name))
	}
	return f
}

// refused reports an answer that another try would get too, such as that of a rule, a policy or a quota.
func refused(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsMethodNotSupported(err) || errors.Is(err, errNameTaken)
}

// refusals keep a pool's refused writes from being tried at each of its events. Only one reconcile has a pool at a
// time.
type refusals struct{ byPool sync.Map }

type refusal struct {
	answers map[string]string
	until   time.Time
}

// of returns the answers that still stand, and for how long.
func (r *refusals) of(key bindingset.Key, now time.Time) (map[string]string, time.Duration) {
	stored, _ := r.byPool.Load(key)
	if known, found := stored.(refusal); found && known.until.After(now) {
		return known.answers, known.until.Sub(now)
	} else if found {
		r.byPool.Delete(key)
	}
	return nil, 0
}

func (r *refusals) add(key bindingset.Key, write, answer string, until time.Time) {
	stored, _ := r.byPool.LoadOrStore(key, refusal{answers: map[string]string{}, until: until})
	known, _ := stored.(refusal)
	known.answers[write] = answer
}
