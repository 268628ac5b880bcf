package scalerbinding

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
)

func (c *Controller) writeStatus(ctx context.Context, f *binding.Facts, status *binding.StatusChange) error {
	if status == nil {
		return nil
	}
	updated := f.Binding.DeepCopy()
	updated.Status = status.ScalerBindingStatus
	what := change.Change{
		Kind: "ScalerBinding", Name: client.ObjectKeyFromObject(updated).String(), Why: "Updated the binding's status",
		Before: logged(&f.Binding.Status), After: logged(&updated.Status), Object: updated, Status: true,
	}
	err := c.write(ctx, f, what, status.Events, func() error {
		return c.Client.Status().Patch(ctx, updated, lockedTo(f.Binding))
	})
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("writing status: %w", err)
	}
	return nil
}

// loggedStatus has each condition in a few words. Ready's message explains the rest.
type loggedStatus struct {
	*v1alpha1.ScalerBindingStatus
	Conditions map[string]string `json:"conditions"`
	// Capacity is logged where it is published.
	Capacity struct{} `json:"capacity"`
}

func logged(status *v1alpha1.ScalerBindingStatus) loggedStatus {
	conditions := map[string]string{}
	for _, condition := range status.Conditions {
		switch brief := string(condition.Status) + " " + condition.Reason; {
		case condition.Type == v1alpha1.ConditionReady:
			conditions[condition.Type] = brief + ": " + condition.Message
		case slices.Contains(binding.Conditions, condition.Type):
			conditions[condition.Type] = brief
		}
	}
	return loggedStatus{ScalerBindingStatus: status, Conditions: conditions}
}

// report puts a problem in the status of a binding for which nothing can be decided.
func (c *Controller) report(ctx context.Context, object *v1alpha1.ScalerBinding, why *problem.Problem) error {
	observed := binding.Observed{SyncPeriod: c.SyncPeriod, Binding: object}
	f := binding.NewFacts(observed, binding.NewTimers(object, time.Now()), time.Now())
	return c.writeStatus(ctx, f, binding.Report(f, why).Status)
}

// ReportUnserved tells every binding why the controller cannot start. It needs no cache.
func (c *Controller) ReportUnserved(ctx context.Context, namespace string, why *problem.Problem) (err error) {
	var bindings v1alpha1.ScalerBindingList
	if err := c.Live.List(ctx, &bindings, client.InNamespace(namespace)); err != nil {
		return fmt.Errorf("listing bindings: %w", err)
	}
	for i := range bindings.Items {
		object := &bindings.Items[i]
		logger := log.FromContext(ctx, "binding", client.ObjectKeyFromObject(object).String())
		err = errors.Join(err, c.report(log.IntoContext(ctx, logger), object, why))
	}
	return err
}
