package pool

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters,verbs=get;list;watch

// MoveAnnotation is what clusterctl puts on an object that it has copied elsewhere and is about to delete here.
const MoveAnnotation = "clusterctl.cluster.x-k8s.io/delete-for-move"

// GetCluster returns the Cluster, or nil if it does not exist. It may be shared with a cache, and must not be changed.
func GetCluster(ctx context.Context, reader client.Reader, key client.ObjectKey) (*clusterv1.Cluster, error) {
	cluster := &clusterv1.Cluster{}
	switch err := reader.Get(ctx, key, cluster, client.UnsafeDisableDeepCopy); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading Cluster %s: %w", key.Name, err)
	}
	return cluster, nil
}

// Gone reports a Cluster that does not exist, is being deleted, or has moved to another management cluster.
func Gone(cluster *clusterv1.Cluster) bool {
	return cluster == nil || !cluster.DeletionTimestamp.IsZero() || Moved(cluster)
}

// Moved reports whether clusterctl has copied the object to another management cluster.
func Moved(object metav1.Object) bool {
	_, moved := object.GetAnnotations()[MoveAnnotation]
	return moved
}

// Paused reports whether Cluster API's controllers are leaving the cluster alone.
func Paused(cluster *clusterv1.Cluster) bool {
	return ptr.Deref(cluster.Spec.Paused, false) || HasPaused(cluster)
}

// HasPaused reports whether an object has the annotation that keeps its controller away, whatever its value.
func HasPaused(object metav1.Object) bool {
	_, paused := object.GetAnnotations()[clusterv1.PausedAnnotation]
	return paused
}

// Filter is the value of the watch-filter label that this operator serves. Empty, it serves all.
type Filter string

// Serves goes by the Cluster's label alone, so that a cluster's bindings are never split between operators.
func (f Filter) Serves(cluster *clusterv1.Cluster) bool {
	return f == "" || cluster.Labels[clusterv1.WatchLabel] == string(f)
}
