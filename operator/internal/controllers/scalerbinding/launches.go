package scalerbinding

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

func (c *Controller) readLaunchFailure(
	ctx context.Context, f *binding.Facts, action binding.ReadLaunchFailure,
) (said string, err error) {
	if action.Ref.Name != "" {
		said, err = c.providerError(ctx, f.Binding.Namespace, action.Ref)
	}
	if g := action.Group; said == "" && g != nil && g.Spec.LaunchFailure != nil {
		said, err = g.Spec.LaunchFailure(ctx, g.Reading.State)
	}
	if err != nil {
		log.FromContext(ctx).Info("Cannot ask why the pool lacks instances", "pool", f.PoolID(), "cause", err.Error())
	}
	return said, err
}

// providerError asks the API server, since a cache would hold every infrastructure machine of the fleet.
func (c *Controller) providerError(
	ctx context.Context, namespace string, ref clusterv1.ContractVersionedObjectReference,
) (string, error) {
	var status struct {
		Conditions     []metav1.Condition `json:"conditions"`
		FailureMessage string             `json:"failureMessage"`
	}
	if err := c.liveObjects().Get(ctx, namespace, ref, &status, "status"); err != nil {
		return "", err
	}
	for _, condition := range status.Conditions {
		// Ready is all that a Machine repeats, and CAPA's has only a count of steps for a message.
		if condition.Type != clusterv1.ReadyCondition && pool.IsError(&condition) && condition.Message != "" {
			return condition.Message, nil
		}
	}
	return status.FailureMessage, nil
}
