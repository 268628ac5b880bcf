package binding

import (
	"context"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// workloadView implements scalers.Workload.
type workloadView struct{ *pass }

func (v workloadView) Nodes() (own, others []*corev1.Node, err error) {
	connection, err := v.Clusters.Get(v.releaseKey().Cluster)
	if err != nil {
		return nil, nil, err
	}
	for _, node := range connection.Nodes() {
		if _, member := v.reading.State.Instances[path.Base(node.Spec.ProviderID)]; member {
			own = append(own, node)
		} else if v.outsider(node) {
			others = append(others, node)
		}
	}
	return own, others, nil
}

// outsider passes over a node that may have joined the group since it was read, and one whose machine has gone.
func (v workloadView) outsider(node *corev1.Node) bool {
	gone := slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool { return condition.Status == corev1.ConditionUnknown })
	return !gone && node.CreationTimestamp.Time.Before(v.reading.Started)
}

func (v workloadView) Pods(ctx context.Context, node string) ([]corev1.Pod, error) {
	connection, err := v.Clusters.Get(v.releaseKey().Cluster)
	if err != nil {
		return nil, err
	}
	return connection.Pods(ctx, node)
}

// nodes returns the pool's nodes that are not on their way out, or none while the workload cluster is out of reach.
func (p *pass) nodes() []*corev1.Node {
	own, _, _ := workloadView{p}.Nodes()
	return slices.DeleteFunc(own, func(node *corev1.Node) bool {
		return p.reading.State.Instances[path.Base(node.Spec.ProviderID)].Terminating || !node.DeletionTimestamp.IsZero()
	})
}
