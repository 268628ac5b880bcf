package workload

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// CountNodes asks a cluster, which need not be open, how many nodes have these labels right now.
func (c *Clusters) CountNodes(ctx context.Context, cluster client.ObjectKey, labels map[string]string) (int32, *problem.Problem) {
	kubeconfig, err := ReadKubeconfig(ctx, c.secrets, cluster)
	if err != nil {
		return 0, problem.From(err, v1alpha1.ReasonClusterUnreachable)
	}
	var nodes metav1.PartialObjectMetadataList
	nodes.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NodeList"))
	api, err := NewAPI(kubeconfig.config)
	if err == nil {
		defer api.dialer.CloseAll()
		err = api.List(ctx, &nodes, client.MatchingLabels(labels))
	}
	if err != nil {
		return 0, problem.New(v1alpha1.ReasonClusterUnreachable,
			"the nodes of Cluster %s cannot be counted (%.400s); check the cluster, and the kubeconfig in Secret %s",
			cluster.Name, problem.Stable(err), kubeconfig.Mount.Secret)
	}
	return int32(len(nodes.Items)), nil //nolint:gosec // No cluster has two billion nodes.
}
