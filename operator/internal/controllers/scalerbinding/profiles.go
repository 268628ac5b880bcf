package scalerbinding

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile/source"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
)

// observeProfiles reads which layers a binding has, and which of them freeze it.
func (c *Controller) observeProfiles(ctx context.Context, o *binding.Observed) (err error) {
	in := profile.Input{Cluster: o.Cluster, Name: o.Binding.ProfileName()}
	if in.ClusterProfiles, err = source.ForCluster(ctx, c.Client, o.Cluster); err != nil {
		return err
	}
	var own v1alpha1.ScalerProfile
	key := client.ObjectKey{Namespace: o.Binding.Namespace, Name: in.Name}
	if err := c.Client.Get(ctx, key, &own, client.UnsafeDisableDeepCopy); err == nil {
		in.Profile = &own.Spec
	} else if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading ScalerProfile %s: %w", in.Name, err)
	}
	o.ProfileScaleDown = in.ScaleDownSince(&o.Binding.Status)
	all, frozenBy := in.Layers()
	for _, layer := range all {
		o.Profiles = append(o.Profiles, layer.Kind+"/"+layer.Name)
	}
	for _, layer := range frozenBy {
		o.FrozenBy = append(o.FrozenBy, layer.String())
	}
	// A scaler keeps the settings of a layer that has slipped, so that layer's freeze holds it too.
	slipped, err := source.Freezing(ctx, c.Client, in.Missing(o.Binding.Status.InstalledWith.ClusterProfiles))
	for _, name := range slipped {
		o.FrozenBy = append(o.FrozenBy,
			"ClusterScalerProfile "+name+" (which no longer selects the Cluster, but has not been dropped)")
	}
	return err
}

func (c *Controller) byProfile(ctx context.Context, object client.Object) []reconcile.Request {
	bindings, err := c.list(ctx, "", namespaceIndex, object.GetNamespace())
	return requestsFor(ctx)(slices.DeleteFunc(bindings, func(b v1alpha1.ScalerBinding) bool {
		return b.ProfileName() != object.GetName()
	}), err)
}

func (c *Controller) byClusterProfile(ctx context.Context, object client.Object) (requests []reconcile.Request) {
	for cluster := range source.Selected(ctx, c.Client, object) {
		requests = append(requests, requestsFor(ctx)(c.list(ctx, cluster.Namespace, clusterIndex, cluster.Name))...)
	}
	return append(requests, requestsFor(ctx)(c.list(ctx, "", installedWithIndex, object.GetName()))...)
}

// urgently queues the bindings ahead of all that a watch has queued.
func urgently(woken *queue.Source[reconcile.Request], find handler.MapFunc) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		for _, request := range find(ctx, object) {
			woken.Add(request, queue.Urgent)
		}
		return nil
	})
}

func (c *Controller) byNamespace(ctx context.Context, namespace client.Object) []reconcile.Request {
	return requestsFor(ctx)(c.list(ctx, "", namespaceIndex, namespace.GetName()))
}
