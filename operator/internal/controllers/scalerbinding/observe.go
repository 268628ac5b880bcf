package scalerbinding

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// observe reads a binding's pool and Cluster.
func (c *Controller) observe(ctx context.Context, object *v1alpha1.ScalerBinding) (o binding.Observed, err error) {
	o = binding.Observed{SyncPeriod: c.SyncPeriod, HandoverPeriod: c.HandoverPeriod, Binding: object}
	scaler := c.Scalers[object.Spec.Scaler]
	if scaler != nil {
		o.Traits = scaler.Traits()
	} else {
		o.BuiltIn = c.Providers.IsBuiltIn(object.Spec.Scaler)
	}
	if linked, ok := scaler.(scalers.LinkedGroups); ok {
		o.LinkedService = linked.Service()
	}
	if publisher := c.Scalers[scalers.PublishedFor(v1alpha1.ScalerExternal)]; publisher != nil {
		o.AnnotateExternal = publisher.Traits().Annotate
	}

	var reader client.Reader = c.Client
	if !object.DeletionTimestamp.IsZero() {
		// A stale copy that lacked our claim would let the binding go with the mark still on.
		reader = c.Live
	}
	o.Pool, err = pool.Get(ctx, reader, object.Namespace, object.Spec.PoolRef)
	if o.PoolMissing, _ = errors.AsType[*problem.Problem](err); err != nil && o.PoolMissing == nil {
		return o, err
	}
	if name := binding.ClusterOf(object, o.Pool); name != "" {
		if o.Cluster, err = pool.GetCluster(ctx, c.Client,
			client.ObjectKey{Namespace: object.Namespace, Name: name}); err != nil {
			return o, err
		}
	}
	o.Served = o.Cluster == nil || c.Filter.Serves(o.Cluster)
	if o.Served && !pool.Gone(o.Cluster) {
		if err := c.observeProfiles(ctx, &o); err != nil {
			return o, err
		}
	}
	if o.Pool == nil {
		return o, nil
	}
	kind, _ := c.Providers.Lookup(o.Pool.Template.Spec.InfrastructureRef.GroupKind())
	o.Pairings = binding.Pairings(c.Scalers, o.Pool.Kind, kind)
	if holder, from := o.Pool.Holders(); holder != object.Name || from != "" {
		o.Contenders, err = c.bindingsOf(ctx, o.Pool)
	}
	return o, err
}

func (c *Controller) readClaimant(ctx context.Context, name client.ObjectKey) (*v1alpha1.ScalerBinding, error) {
	var claimant v1alpha1.ScalerBinding
	if err := c.Live.Get(ctx, name, &claimant); err != nil {
		return nil, client.IgnoreNotFound(fmt.Errorf("reading ScalerBinding %s: %w", name.Name, err))
	}
	return &claimant, nil
}

func (c *Controller) poolVersion(ctx context.Context, target *pool.Pool) (string, error) {
	live, err := pool.Get(ctx, c.Live, target.GetNamespace(), target.References()[0])
	if err != nil {
		return "", err
	}
	return live.GetResourceVersion(), nil
}

func (c *Controller) objectVersion(
	ctx context.Context, namespace string, ref clusterv1.ContractVersionedObjectReference,
) (string, error) {
	var metadata metav1.ObjectMeta
	err := c.liveObjects().Get(ctx, namespace, ref, &metadata, "metadata")
	return metadata.ResourceVersion, err
}

func (c *Controller) liveObjects() *contract.Objects {
	return &contract.Objects{Reader: c.Live, Mapper: c.Objects.Mapper}
}
