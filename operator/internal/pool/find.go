package pool

import (
	"context"
	"encoding/base64"
	"fmt"
	"hash/fnv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machines,verbs=get;list;watch

var topologyLabels = map[v1alpha1.PoolKind]string{
	v1alpha1.PoolKindMachinePool:       clusterv1.ClusterTopologyMachinePoolNameLabel,
	v1alpha1.PoolKindMachineDeployment: clusterv1.ClusterTopologyMachineDeploymentNameLabel,
}

// Kinds are the kinds of pool.
var Kinds = []v1alpha1.PoolKind{v1alpha1.PoolKindMachinePool, v1alpha1.PoolKindMachineDeployment}

// Empty returns an empty object of a kind of pool, and an empty list of them.
func Empty(kind v1alpha1.PoolKind) (client.Object, client.ObjectList) {
	if kind == v1alpha1.PoolKindMachineDeployment {
		return &clusterv1.MachineDeployment{}, &clusterv1.MachineDeploymentList{}
	}
	return &clusterv1.MachinePool{}, &clusterv1.MachinePoolList{}
}

// List returns pools of one kind.
func List(
	ctx context.Context, reader client.Reader, kind v1alpha1.PoolKind, options ...client.ListOption,
) (pools []*Pool, err error) {
	_, list := Empty(kind)
	if err := reader.List(ctx, list, options...); err != nil {
		return nil, fmt.Errorf("listing %ss: %w", kind, err)
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		object, _ := item.(client.Object)
		pools = append(pools, From(object))
		return nil
	})
	return pools, err
}

// Get reads the pool that a binding names.
func Get(ctx context.Context, reader client.Reader, namespace string, ref v1alpha1.PoolReference) (*Pool, error) {
	if ref.Name == "" {
		return fromTopology(ctx, reader, namespace, ref)
	}
	object, _ := Empty(ref.Kind)
	err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, object)
	if apierrors.IsNotFound(err) {
		return nil, problem.New(v1alpha1.ReasonPoolNotFound,
			"%s %s does not exist in namespace %s; create it, and it is bound when it appears", ref.Kind, ref.Name, namespace)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", ref.Kind, ref.Name, err)
	}
	return From(object), nil
}

func fromTopology(
	ctx context.Context, reader client.Reader, namespace string, ref v1alpha1.PoolReference,
) (*Pool, error) {
	pools, err := List(ctx, reader, ref.Kind, client.InNamespace(namespace),
		client.MatchingLabels{clusterv1.ClusterNameLabel: ref.ClusterName, topologyLabels[ref.Kind]: ref.TopologyName})
	if err != nil {
		return nil, err
	}
	if len(pools) == 0 {
		return nil, problem.New(v1alpha1.ReasonPoolNotFound,
			"Cluster %s has no %s for the topology entry %s; add the entry, and it is bound when it appears", ref.ClusterName,
			ref.Kind, ref.TopologyName)
	}
	// An entry that was removed and added again has two pools for a while. Cluster API keeps only one that is not going.
	chosen := pools[0]
	for _, other := range pools[1:] {
		if chosen.Deleting() || !other.Deleting() && other.GetName() < chosen.GetName() {
			chosen = other
		}
	}
	return chosen, nil
}

// References returns the ways in which a binding can name the pool.
func (p *Pool) References() []v1alpha1.PoolReference {
	refs := []v1alpha1.PoolReference{{Kind: p.Kind, Name: p.GetName()}}
	if entry := p.GetLabels()[topologyLabels[p.Kind]]; entry != "" {
		refs = append(refs, v1alpha1.PoolReference{Kind: p.Kind, ClusterName: p.ClusterName, TopologyName: entry})
	}
	return refs
}

// Machines returns the provider id of each of the pool's Machines, and whether that is on its way out.
func (p *Pool) Machines(ctx context.Context, reader client.Reader) (map[string]bool, error) {
	machines, err := p.ListMachines(ctx, reader)
	if err != nil {
		return nil, err
	}
	return p.Instances(machines), nil
}

// ListMachines returns the pool's Machines, which may be shared with a cache and must not be changed.
func (p *Pool) ListMachines(ctx context.Context, reader client.Reader) ([]clusterv1.Machine, error) {
	label := clusterv1.MachinePoolNameLabel
	if p.Kind == v1alpha1.PoolKindMachineDeployment {
		label = clusterv1.MachineDeploymentNameLabel
	}
	var machines clusterv1.MachineList
	err := reader.List(ctx, &machines, client.InNamespace(p.GetNamespace()), client.UnsafeDisableDeepCopy,
		client.MatchingLabels{clusterv1.ClusterNameLabel: p.ClusterName, label: labelValue(p.GetName())})
	if err != nil {
		return nil, fmt.Errorf("listing the Machines of %s: %w", p, err)
	}
	return machines.Items, nil
}

// Instances is Machines for those that have been listed.
func (p *Pool) Instances(machines []clusterv1.Machine) map[string]bool {
	going := map[string]bool{}
	for _, id := range p.ProviderIDs() {
		going[id] = false
	}
	for i := range machines {
		if machine := &machines[i]; machine.Spec.ProviderID != "" {
			going[machine.Spec.ProviderID] = !machine.DeletionTimestamp.IsZero()
		}
	}
	return going
}

// labelValue is the form in which Cluster API puts a name in a label: hashed, if it is too long.
func labelValue(name string) string {
	if len(name) <= 63 {
		return name
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name))
	return "hash_" + base64.RawURLEncoding.EncodeToString(hash.Sum(nil)) + "_z"
}

// Zones returns the failure domains that the pool is pinned to.
func (p *Pool) Zones() []string {
	if machinePool, ok := p.Object.(*clusterv1.MachinePool); ok && len(machinePool.Spec.FailureDomains) > 0 {
		return machinePool.Spec.FailureDomains
	}
	if zone := p.Template.Spec.FailureDomain; zone != "" {
		return []string{zone}
	}
	return nil
}
