package scalerbindingset

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
)

// SetupWithManager registers both queues. The fleet is neither indexed nor watched until there is a set, or a binding
// that one made.
func (c *Controller) SetupWithManager(ctx context.Context, mgr manager.Manager, workers int) error {
	var pools controller.TypedController[bindingset.Key]
	watchFleet := sync.OnceValue(func() error { return c.watchFleet(ctx, mgr, pools) })
	var wokenPools queue.Source[bindingset.Key]
	var wokenSets queue.Source[reconcile.Request]
	c.WakePool = func(key bindingset.Key) { wokenPools.Add(key, queue.Usual) }
	c.WakeSet = func(name string) {
		wokenSets.Add(reconcile.Request{NamespacedName: client.ObjectKey{Name: name}}, queue.Usual)
	}

	poolLog := mgr.GetLogger().WithValues("controller", "set-pool")
	setLog := mgr.GetLogger().WithValues("controller", "set")
	pools, poolsErr := controller.NewTypedUnmanaged("set-pool", controller.TypedOptions[bindingset.Key]{
		Reconciler: preceded(watchFleet, c.ReconcilePool), MaxConcurrentReconciles: workers,
		Logger: poolLog, LogConstructor: func(*bindingset.Key) logr.Logger { return poolLog },
	})
	sets, setsErr := controller.NewUnmanaged("set", controller.Options{
		Reconciler: preceded(watchFleet, c.ReconcileSet), Logger: setLog,
		LogConstructor: func(request *reconcile.Request) logr.Logger {
			if request == nil {
				return setLog
			}
			return setLog.WithValues("set", request.Name)
		},
	})
	if err := errors.Join(poolsErr, setsErr); err != nil {
		return err
	}
	made := func(_ context.Context, b *v1alpha1.ScalerBinding) []bindingset.Key {
		if !bindingset.Made(b) {
			return nil
		}
		return []bindingset.Key{keyOf(b)}
	}
	err := errors.Join(
		sets.Watch(&wokenSets),
		sets.Watch(source.Kind[client.Object](mgr.GetCache(), &v1alpha1.ScalerBindingSet{},
			&handler.EnqueueRequestForObject{})),
		pools.Watch(&wokenPools),
		pools.Watch(source.TypedKind(mgr.GetCache(), &v1alpha1.ScalerBinding{},
			handler.TypedEnqueueRequestsFromMapFunc(made))))
	if err != nil {
		return err
	}
	return errors.Join(metrics.Registry.Register(collector{&c.tallies}), mgr.Add(pools), mgr.Add(sets))
}

// preceded has each reconcile begin with a call that must succeed.
func preceded[T comparable](first func() error, then reconcile.TypedFunc[T]) reconcile.TypedFunc[T] {
	return func(ctx context.Context, key T) (reconcile.Result, error) {
		if err := first(); err != nil {
			return reconcile.Result{}, err
		}
		return then(ctx, key)
	}
}

func (c *Controller) watchFleet(
	ctx context.Context, mgr manager.Manager, pools controller.TypedController[bindingset.Key],
) error {
	if err := Index(ctx, mgr.GetFieldIndexer()); err != nil {
		return err
	}
	type mapper = func(context.Context, client.Object) ([]bindingset.Key, error)
	watch := func(object client.Object, to mapper, predicates ...predicate.Predicate) error {
		return pools.Watch(source.TypedKind(mgr.GetCache(), object, handler.TypedEnqueueRequestsFromMapFunc(
			func(ctx context.Context, object client.Object) []bindingset.Key {
				keys, err := to(ctx, object)
				if err != nil {
					log.FromContext(ctx).Error(err, "Cannot pass an event on")
				}
				return keys
			}), predicates...))
	}
	itself := func(_ context.Context, object client.Object) ([]bindingset.Key, error) {
		return []bindingset.Key{bindingset.KeyOf(pool.From(object))}, nil
	}
	all := func(*pool.Pool) bool { return true }
	changed := predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
		return matters(update.ObjectOld, update.ObjectNew)
	}}
	return errors.Join(
		watch(&clusterv1.MachinePool{}, itself, changed),
		watch(&clusterv1.MachineDeployment{}, itself, changed),
		watch(&v1alpha1.ScalerBinding{}, c.poolsOfBinding),
		watch(&clusterv1.Cluster{}, func(ctx context.Context, cluster client.Object) ([]bindingset.Key, error) {
			return c.pools(ctx, all, ofCluster(cluster.GetNamespace(), cluster.GetName())...)
		}, changed),
		watch(&corev1.Namespace{}, func(ctx context.Context, namespace client.Object) ([]bindingset.Key, error) {
			if own := c.Shard.Namespace; own != "" && own != namespace.GetName() {
				return nil, nil
			}
			return c.pools(ctx, all, client.InNamespace(namespace.GetName()))
		}, changed))
}

func ofCluster(namespace, name string) []client.ListOption {
	return []client.ListOption{client.InNamespace(namespace), client.MatchingFields{clusterIndex: name}}
}

func (c *Controller) poolsOfBinding(ctx context.Context, object client.Object) ([]bindingset.Key, error) {
	b, _ := object.(*v1alpha1.ScalerBinding)
	ref := b.Spec.PoolRef
	if ref.Name != "" {
		return []bindingset.Key{keyOf(b)}, nil
	}
	return c.pools(ctx, func(p *pool.Pool) bool { return slices.Contains(p.References(), ref) },
		ofCluster(b.Namespace, ref.ClusterName)...)
}

// matters passes over the many updates of a pool's size and of a Cluster's status.
func matters(before, after client.Object) bool {
	if cluster, ok := after.(*clusterv1.Cluster); ok {
		if old, _ := before.(*clusterv1.Cluster); pool.Paused(old) != pool.Paused(cluster) {
			return true
		}
	}
	return before.GetUID() != after.GetUID() || !maps.Equal(before.GetLabels(), after.GetLabels()) ||
		!maps.Equal(before.GetAnnotations(), after.GetAnnotations()) ||
		before.GetDeletionTimestamp().IsZero() != after.GetDeletionTimestamp().IsZero()
}
