package scalerrelease

import (
	"context"
	"math"
	"slices"
	"strings"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile/source"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
)

// newUpgrades has no deadline, since a release gives up its place itself.
func newUpgrades(concurrency int) *queue.Limiter[membership.Key] {
	return queue.NewLimiter[membership.Key](concurrency, math.MaxInt64)
}

func (c *Controller) takeUpgradeTurn(key membership.Key) bool {
	return c.upgrades.TryEnter(key, func() { c.wake(key) })
}

// onTurns wakes only the clusters that a profile's new status gives a turn, unless all are to try again.
func (c *Controller) onTurns() handler.TypedEventHandler[client.Object, membership.Key] {
	type workQueue = workqueue.TypedRateLimitingInterface[membership.Key]
	return handler.TypedFuncs[client.Object, membership.Key]{
		UpdateFunc: func(ctx context.Context, update event.UpdateEvent, _ workQueue) {
			before, _ := update.ObjectOld.(*v1alpha1.ClusterScalerProfile)
			after, _ := update.ObjectNew.(*v1alpha1.ClusterScalerProfile)
			woken := newTurns(before, after)
			if before.Annotations[v1alpha1.RetryAnnotation] != after.Annotations[v1alpha1.RetryAnnotation] {
				woken = source.Selected(ctx, c.Client, after).UnsortedList()
			}
			for _, cluster := range woken {
				for scaler := range c.Scalers {
					for _, key := range (membership.Key{Cluster: cluster, Scaler: scaler}).OfScaler() {
						if _, known := c.states.Load(key); known {
							c.wake(key)
						}
					}
				}
			}
		},
	}
}

func newTurns(before, after *v1alpha1.ClusterScalerProfile) (clusters []client.ObjectKey) {
	old := ptr.Deref(before.Status.Rollout, v1alpha1.RolloutStatus{}).InFlight
	for _, turn := range ptr.Deref(after.Status.Rollout, v1alpha1.RolloutStatus{}).InFlight {
		if !slices.Contains(old, turn) {
			namespace, name, _ := strings.Cut(turn.Cluster, "/")
			clusters = append(clusters, client.ObjectKey{Namespace: namespace, Name: name})
		}
	}
	return clusters
}
