package release

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// waitersPerWorker gives the controller far more goroutines than there are Helm actions at once. The rest of a pass only
// waits for API servers, and those that hang must not use them all up.
const waitersPerWorker = 10

// SetupWithManager registers the controller. Requests from the board and from workload clusters arrive through woken.
func (c *Controller) SetupWithManager(ctx context.Context, mgr manager.Manager, woken source.TypedSource[Key], workers int) error {
	if err := Index(ctx, mgr.GetFieldIndexer()); err != nil {
		return err
	}
	enqueue := func(keys func(client.Object) []Key) handler.TypedEventHandler[client.Object, Key] {
		return handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []Key { return keys(object) })
	}
	logger := mgr.GetLogger().WithValues("controller", "release")
	return builder.TypedControllerManagedBy[Key](mgr).
		Named("release").
		WithOptions(controller.TypedOptions[Key]{
			MaxConcurrentReconciles: workers * waitersPerWorker,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[Key](250*time.Millisecond, c.SyncPeriod),
		}).
		WithLogConstructor(func(key *Key) logr.Logger {
			if key == nil {
				return logger
			}
			return logger.WithValues("cluster", key.Cluster.String(), "scaler", key.Scaler)
		}).
		WatchesRawSource(woken).
		Watches(&clusterv1.Cluster{}, handler.TypedEnqueueRequestsFromMapFunc(c.releasesOf)).
		Watches(&v1alpha1.ScalerProfile{}, enqueue(func(profile client.Object) []Key {
			return c.Board.Keys(func(key Key) bool { return key.Cluster.Namespace == profile.GetNamespace() })
		})).
		Watches(&clusterv1.MachinePool{}, enqueue(orphanKeys)).
		Watches(&clusterv1.MachineDeployment{}, enqueue(orphanKeys)).
		Watches(&appsv1.Deployment{}, enqueue(func(deployment client.Object) []Key {
			// If this cluster is itself a workload cluster, it also holds scalers of Clusters that it knows nothing of.
			key := keyOf(deployment.GetLabels())
			if key.Cluster.Namespace != deployment.GetNamespace() {
				return nil
			}
			return []Key{key}
		})).
		Complete(c)
}

// releasesOf includes those in the management cluster that no binding asks for, since they must go with their Cluster.
func (c *Controller) releasesOf(ctx context.Context, object client.Object) []Key {
	cluster := client.ObjectKeyFromObject(object)
	keys := c.Board.Keys(func(key Key) bool { return key.Cluster == cluster })
	var deployments appsv1.DeploymentList
	if err := c.Client.List(ctx, &deployments, client.InNamespace(cluster.Namespace), Key{Cluster: cluster}.Labels(), client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot pass an event on")
	}
	for i := range deployments.Items {
		keys = append(keys, keyOf(deployments.Items[i].Labels))
	}
	return keys
}
