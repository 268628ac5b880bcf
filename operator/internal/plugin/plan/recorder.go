package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/spot"
)

// recorder takes the writes that would leave the management cluster, by kind and name. Only passes write, one at a time.
type recorder map[[2]string]*Change

func (r recorder) of(kind, name string) *Change {
	key := [2]string{kind, name}
	if r[key] == nil {
		r[key] = &Change{Kind: kind, Name: name}
	}
	return r[key]
}

func (r recorder) sorted() (changes []Change) {
	for _, key := range slices.SortedFunc(maps.Keys(r), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		changes = append(changes, *r[key])
	}
	return changes
}

// holdBack takes the clouds' and Spot's writes.
func (r recorder) holdBack(providers *infra.Registry, all map[v1alpha1.Scaler]scalers.Scaler) {
	for i, provider := range providers.Providers {
		providers.Providers[i] = heldBackProvider{provider, r}
	}
	if ocean, ok := all[v1alpha1.ScalerSpot].(*spot.Scaler); ok {
		all[v1alpha1.ScalerSpot] = ocean.Rehearsing(func(write spot.Write) { r.of("SpotRequest", write.Method+" "+write.Path).After = write.Body })
	}
}

type heldBackProvider struct {
	infra.Provider
	recorder recorder
}

func (p heldBackProvider) Locate(ctx context.Context, cluster *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	group, err := p.Provider.Locate(ctx, cluster, target)
	if group != nil {
		group.WriteTags = func(_ context.Context, state *infra.State, remove []string, set []scalers.Tag) error {
			after := maps.Clone(state.Tags)
			maps.DeleteFunc(after, func(key, _ string) bool { return slices.Contains(remove, key) })
			for _, tag := range set {
				after[tag.Key] = tag.Value
			}
			change := p.recorder.of("Tags", state.CloudID)
			change.Before, change.After = state.Tags, after
			return nil
		}
	}
	return group, err
}

// heldBackClusters takes the one write that a binding makes to a workload cluster, which frees a node.
type heldBackClusters struct {
	*workload.Clusters
	recorder recorder
}

func (c heldBackClusters) Get(cluster client.ObjectKey) (*workload.Connection, error) {
	connection, err := c.Clusters.Get(cluster)
	if err != nil {
		return nil, err
	}
	held := *connection
	held.API = &workload.API{Client: nodeRecorder{view: connection, cluster: cluster, recorder: c.recorder}}
	return &held, nil
}

type nodeRecorder struct {
	client.Client
	view     workload.View
	cluster  client.ObjectKey
	recorder recorder
}

func (n nodeRecorder) Patch(_ context.Context, object client.Object, _ client.Patch, _ ...client.PatchOption) error {
	after, _ := object.(*corev1.Node)
	for _, before := range n.view.Nodes(func(id string) bool { return id == after.Spec.ProviderID }) {
		if before.Name == after.Name {
			change := n.recorder.of("Node", inWorkload(n.cluster, after.Name))
			change.Before, change.After = parts{Spec: before.Spec}, parts{Spec: after.Spec}
		}
	}
	return nil
}

// configMaps takes those that a release keeps outside Helm.
func (r recorder) configMaps(ctx context.Context, reader client.Reader, key release.Key, preview *release.Preview) error {
	var live corev1.ConfigMapList
	if err := reader.List(ctx, &live, key.Labels()); err != nil {
		return fmt.Errorf("listing the scaler's ConfigMaps: %w", err)
	}
	for _, configMap := range live.Items {
		if configMap.Labels["app.kubernetes.io/managed-by"] != "Helm" {
			r.of("ConfigMap", inWorkload(key.Cluster, configMap.Namespace, configMap.Name)).Before = configMap.Data
		}
	}
	for name, data := range preview.ConfigMaps {
		r.of("ConfigMap", inWorkload(key.Cluster, preview.Namespace, name)).After = data
	}
	return nil
}
