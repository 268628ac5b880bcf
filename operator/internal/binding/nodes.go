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
	others = connection.Nodes(func(providerID string) bool { return !v.owns(providerID) })
	return connection.Nodes(v.owns), slices.DeleteFunc(others, func(node *corev1.Node) bool { return !v.outsider(node) }), nil
}

func (p *pass) owns(providerID string) bool {
	_, member := p.reading.State.Instance(providerID)
	return member || p.group != nil && slices.ContainsFunc(p.group.Members, func(id string) bool { return strings.EqualFold(id, providerID) })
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
	connection, err := p.Clusters.Get(p.releaseKey().Cluster)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(connection.Nodes(p.owns), func(node *corev1.Node) bool {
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
