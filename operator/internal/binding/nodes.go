package binding

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
)

// workloadView implements scalers.Workload.
type workloadView struct{ *pass }

func (v workloadView) Nodes() (own, others []*corev1.Node, err error) {
	connection, err := v.Clusters.Get(v.releaseKey().Cluster)
	if err != nil {
		return nil, nil, err
	}
	for _, node := range connection.Nodes() {
		if _, member := v.reading.State.Instance(node.Spec.ProviderID); member || v.listed(node) {
			own = append(own, node)
		} else if v.outsider(node) {
			others = append(others, node)
		}
	}
	return own, others, nil
}

func (v workloadView) listed(node *corev1.Node) bool {
	return v.group != nil && slices.ContainsFunc(v.group.Members, func(id string) bool { return strings.EqualFold(id, node.Spec.ProviderID) })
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
		instance, _ := p.reading.State.Instance(node.Spec.ProviderID)
		return instance.Terminating || !node.DeletionTimestamp.IsZero()
	})
}

// freeNodes removes the scaler's taints and cordon from the pool's nodes that are not terminating.
func (p *pass) freeNodes(ctx context.Context, connection *workload.Connection) (err error) {
	tainted := slices.DeleteFunc(p.nodes(), func(node *corev1.Node) bool {
		return !slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return slices.Contains(p.traits.Taints, taint.Key) })
	})
	var going sets.Set[string]
	if len(tainted) > 0 && p.marks() && p.group.Terminating != nil {
		if going, err = p.group.Terminating(ctx, p.reading.State); err != nil {
			return err
		}
	}
	for _, node := range tainted {
		if !going.Has(strings.ToLower(node.Spec.ProviderID)) {
			err = errors.Join(err, connection.Untaint(ctx, node, p.traits))
		}
	}
	return err
}
