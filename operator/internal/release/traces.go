package release

import (
	"context"
	"encoding/json"
	"fmt"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A scaler's traces are the lease and the heartbeat that it writes itself. Left behind, they would pass for a foreign
// scaler's, or for the next one's.

func (p *pass) lease(namespace string) client.Object {
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: p.traits.Lease}}
}

func (p *pass) leavesTraces() bool { return p.traits.Heartbeat != nil && p.connection != nil }

// labelTraces comes before an uninstall, so that they can be found again if the operator dies after it.
func (p *pass) labelTraces(ctx context.Context) error {
	if !p.leavesTraces() || p.state.stopping == "" {
		return nil
	}
	patch, err := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Labels: p.key.Labels()}})
	if err == nil {
		err = p.connection.Patch(ctx, p.lease(p.state.stopping), client.RawPatch(types.MergePatchType, patch))
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("labelling the scaler's lease: %w", err)
	}
	return nil
}

// findTraces takes up an uninstall that an earlier operator did not finish.
func (p *pass) findTraces(ctx context.Context) error {
	if !p.leavesTraces() || p.state.stopping != "" {
		return nil
	}
	var leases coordinationv1.LeaseList
	if err := p.connection.List(ctx, &leases, p.key.Labels()); err != nil {
		return fmt.Errorf("looking for the stopped scaler's lease: %w", err)
	}
	if len(leases.Items) > 0 {
		p.state.stopping = leases.Items[0].Namespace
	}
	return nil
}

// removeTraces is for a scaler that has stopped. The lease goes last, since it leads to the rest.
func (p *pass) removeTraces(ctx context.Context, namespace string) error {
	if !p.leavesTraces() {
		return nil
	}
	for _, trace := range []client.Object{p.heartbeat(namespace), p.lease(namespace)} {
		if err := p.connection.Delete(ctx, trace); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting the stopped scaler's %s: %w", trace.GetName(), err)
		}
	}
	return nil
}
