package scalerbinding

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
)

// write makes one change, logs it, and emits its events. The logger has the binding already.
func (c *Controller) write(
	ctx context.Context, f *binding.Facts, what change.Change, emitted []binding.Event, send func() error,
) error {
	err := c.Writer.Do(ctx, what, send, "pool", f.PoolID())
	if err == nil {
		emit(c.Recorder, f.Binding, emitted)
	}
	return err
}

func emit(recorder events.EventRecorder, object *v1alpha1.ScalerBinding, emitted []binding.Event) {
	for _, event := range emitted {
		recorder.Eventf(object, nil, event.Type, event.Reason, event.Reason, "%s", event.Note)
	}
}

func lockedTo(before client.Object) client.Patch {
	return client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
}

func (c *Controller) patchBinding(ctx context.Context, f *binding.Facts, action binding.PatchBinding) error {
	what := change.ToObject("ScalerBinding", f.Binding, action.After, action.Why)
	return c.write(ctx, f, what, action.Events, func() error {
		if err := c.Client.Patch(ctx, action.After, lockedTo(f.Binding)); err != nil {
			return fmt.Errorf("patching the binding: %w", err)
		}
		return nil
	})
}

func (c *Controller) patchPool(ctx context.Context, f *binding.Facts, action binding.PatchPool) error {
	update := action.Update
	if update == nil {
		emit(c.Recorder, f.Binding, action.Events)
		return nil
	}
	what := change.ToObject(string(f.Pool.Kind), update.Before.Object, update.After.Object, action.Why)
	if update.CoOwner {
		what.Summary = append(change.Diff(what.Before, what.After), "metadata.managedFields: the annotations that we co-own")
	}
	err := c.write(ctx, f, what, action.Events, func() error { return update.Send(ctx, c.Client) })
	if err == nil && !action.ResizedAt.IsZero() {
		mirrorLag.Observe(time.Since(action.ResizedAt).Seconds())
	}
	return err
}

func (c *Controller) writeTags(ctx context.Context, f *binding.Facts, action binding.WriteTags) error {
	state, plan := action.Group.Reading.State, action.Plan
	after := map[string]string{}
	maps.Copy(after, state.Tags)
	maps.DeleteFunc(after, func(key, _ string) bool { return slices.Contains(plan.Remove, key) })
	for _, tag := range plan.Set {
		after[tag.Key] = tag.Value
	}
	what := change.Change{Kind: "Tags", Name: state.CloudID, Before: state.Tags, After: after, Why: action.Why}
	return c.write(ctx, f, what, nil, func() error {
		if err := c.Guard.Check(); err != nil {
			return err
		}
		return action.Group.Spec.WriteTags(ctx, state, plan.Remove, plan.Set)
	})
}

func (c *Controller) setAutoscaler(ctx context.Context, f *binding.Facts, action binding.SetAutoscaler) error {
	update, err := c.Objects.Prepare(ctx, f.Binding.Namespace, action.Patch)
	if err != nil {
		return err
	}
	what := change.ToObject(action.Patch.Ref.Kind, update.Before, update.After, action.Why)
	// The rest of the object is the user's, and may hold anything.
	for _, edit := range action.Patch.Edits {
		what.Summary = append(what.Summary, edit.String())
	}
	return c.write(ctx, f, what, action.Events, func() error { return update.Send(ctx, c.Client) })
}

func (c *Controller) uncordonNodes(ctx context.Context, f *binding.Facts, action binding.UncordonNodes) error {
	cluster := f.ReleaseKey().Cluster
	connection, err := c.Clusters.Get(cluster)
	if err != nil {
		return err
	}
	for _, node := range action.Nodes {
		what := change.Change{
			Kind: "Node", Name: change.InWorkload(cluster, "", node.Before.Name), Why: action.Why,
			Before: change.Fields{Spec: node.Before.Spec}, After: change.Fields{Spec: node.After.Spec},
		}
		failure := c.write(ctx, f, what, nil, func() error {
			return connection.Patch(ctx, node.After.DeepCopy(), lockedTo(node.Before))
		})
		if client.IgnoreNotFound(failure) != nil {
			err = errors.Join(err,
				fmt.Errorf("removing %s's taints from node %s: %w", f.Binding.Spec.Scaler, node.Before.Name, failure))
		}
	}
	return err
}
