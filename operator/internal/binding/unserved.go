package binding

import (
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// ReportUnserved tells every binding why the controller cannot start. It needs no cache.
func (c *Controller) ReportUnserved(ctx context.Context, namespace string, why *problem.Problem) error {
	var bindings v1alpha1.ScalerBindingList
	if err := c.Live.List(ctx, &bindings, client.InNamespace(namespace)); err != nil {
		return fmt.Errorf("listing bindings: %w", err)
	}
	var err error
	for i := range bindings.Items {
		p := c.begin(&bindings.Items[i])
		p.fail(v1alpha1.ConditionBound, why)
		err = errors.Join(err, p.writeStatus(ctx))
	}
	return err
}
