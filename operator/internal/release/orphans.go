package release

import (
	"context"
	"errors"
	"fmt"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// orphanIndex finds the pools that a release has yet to let go of. The note on the pool outlives the binding, and so
// gets the job done after a restart too.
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
func orphanKeys(object client.Object) []Key {
	scaler, orphaned := object.GetAnnotations()[v1alpha1.OrphanedAnnotation]
	if !orphaned {
		return nil
	}
	return []Key{{Cluster: client.ObjectKey{Namespace: object.GetNamespace(), Name: pool.From(object).ClusterName}, Scaler: v1alpha1.Scaler(scaler)}}
}

func (k Key) String() string { return k.Cluster.String() + "/" + string(k.Scaler) }

func (c *Controller) orphans(ctx context.Context, key Key) ([]*pool.Pool, error) {
	selection := client.MatchingFields{orphanIndex: key.String()}
	machinePools, poolsErr := pool.List(ctx, c.Client, v1alpha1.PoolKindMachinePool, selection)
	deployments, deploymentsErr := pool.List(ctx, c.Client, v1alpha1.PoolKindMachineDeployment, selection)
	return append(machinePools, deployments...), errors.Join(poolsErr, deploymentsErr)
}

// finishDepartures forgets the bindings that are gone, once no scaler knows a pool that is not in the release.
func (p *pass) finishDepartures(ctx context.Context) error {
	departed := len(p.orphans) > 0
	for _, post := range p.taken.posts {
		departed = departed || post.left && !post.abandoned
	}
	if !departed || p.connection == nil {
		return nil
	}
	if err := p.refreshHolders(ctx); err != nil {
		return err
	}
	for known := range p.state.holders.own {
		if !p.state.record.has(known) {
			p.pollAgain()
			return nil
		}
	}
	for _, orphan := range p.orphans {
		// A binding that is still going has its pool in the release, and will be back here when it has gone.
		if p.state.record.has(orphan.ID()) {
			continue
		}
		patch := orphan.Patch()
		delete(patch.Annotations, v1alpha1.OrphanedAnnotation)
		if err := patch.Save(ctx, p.Client); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	p.Board.discard(p.key, p.taken, false)
	p.pollAgain()
	return nil
}
