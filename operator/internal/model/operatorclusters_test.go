package model

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// These make the operator its own workload.Clusters and workload.View.

func (o *operator) Get(client.ObjectKey) (*workload.Connection, error) {
	if o.world.reach == knownDown {
		o.connection = nil
		return nil, problem.New(v1alpha1.ReasonClusterUnreachable, "the cluster is down")
	}
	if o.connection == nil {
		api := &storeClient{store: o.world.workload, call: func(write bool, request func() error) error {
			if o.world.reach != up {
				return errInjected
			}
			return o.world.call(write, request)
		}}
		o.connection = &workload.Connection{API: &workload.API{Client: api}, View: o, Kubeconfig: &workload.Kubeconfig{
			Mount: scalers.Kubeconfig{Secret: clusterName + "-kubeconfig", Key: "value"},
		}}
	}
	return o.connection, nil
}

func (o *operator) Open(cluster client.ObjectKey, _ v1alpha1.Scaler) (*workload.Connection, error) {
	return o.Get(cluster)
}

func (*operator) Close(client.ObjectKey, v1alpha1.Scaler) {}

func (o *operator) ListNodeMetadata(
	ctx context.Context, cluster client.ObjectKey, selector map[string]string,
) ([]metav1.PartialObjectMetadata, *problem.Problem) {
	nodes := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{Kind: "NodeList"}}
	connection, err := o.Get(cluster)
	if err == nil {
		err = connection.List(ctx, &nodes, client.MatchingLabels(selector))
	}
	return nodes.Items, problem.From(err, v1alpha1.ReasonClusterUnreachable)
}

func (*operator) Minor() uint { return 34 }

func (o *operator) Nodes(wanted func(providerID string) bool) []*corev1.Node {
	return slices.DeleteFunc(all[*corev1.Node](o.cache), func(n *corev1.Node) bool { return !wanted(n.Spec.ProviderID) })
}

func (*operator) Pods(context.Context, string) ([]corev1.Pod, error) { return nil, nil }

func (o *operator) Watched(_ string, like client.Object) (client.Object, error) {
	return o.cache.get(keyOf(like)), nil
}
