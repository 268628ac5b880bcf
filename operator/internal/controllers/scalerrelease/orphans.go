package scalerrelease

import (
	"context"
	"errors"
	"fmt"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

// orphanIndex finds the pools that a release has yet to let go of. The annotation on the pool outlives the binding, and
// so gets the job done after a restart too.
const orphanIndex = "orphanedFrom"

// Index adds the indexes that the controller's Client must have.
func Index(ctx context.Context, indexer client.FieldIndexer) error {
	for _, kind := range []client.Object{&clusterv1.MachinePool{}, &clusterv1.MachineDeployment{}} {
		err := indexer.IndexField(ctx, kind, orphanIndex, func(object client.Object) (values []string) {
			for _, key := range orphanKeys(object) {
				values = append(values, key.String())
			}
			return values
		})
		if err != nil {
			return fmt.Errorf("indexing orphaned pools: %w", err)
		}
	}
	return nil
}

// orphanKeys returns the release that has yet to let go of a pool, if there is one.
func orphanKeys(object client.Object) []membership.Key {
	scaler, orphaned := object.GetAnnotations()[v1alpha1.OrphanedAnnotation]
	if !orphaned {
		return nil
	}
	return []membership.Key{
		{Cluster: client.ObjectKey{
			Namespace: object.GetNamespace(), Name: pool.From(object).ClusterName,
		}, Scaler: v1alpha1.Scaler(scaler)},
	}
}

func (c *Controller) orphans(ctx context.Context, key membership.Key) ([]*pool.Pool, error) {
	noted := []client.ListOption{
		client.InNamespace(key.Cluster.Namespace), client.MatchingFields{orphanIndex: key.First().String()},
	}
	machinePools, poolsErr := pool.List(ctx, c.Client, v1alpha1.PoolKindMachinePool, noted...)
	deployments, deploymentsErr := pool.List(ctx, c.Client, v1alpha1.PoolKindMachineDeployment, noted...)
	return append(machinePools, deployments...), errors.Join(poolsErr, deploymentsErr)
}

func (t *target) patchOrphan(ctx context.Context, action release.PatchOrphan) error {
	before := action.Update.Before
	what := change.ToObject(string(before.Kind), before.Object, action.Update.After.Object, action.Why)
	return client.IgnoreNotFound(t.writer.Do(ctx, what, func() error { return action.Update.Send(ctx, t.cache) }, "pool",
		before.ID()))
}
