// Package pool reads and writes Cluster API's objects: a pool, and our claim on it.
package pool

import (
	"fmt"
	"path"

	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinepools;machinedeployments,verbs=get;list;watch;patch

// Pool is a MachinePool or a MachineDeployment.
type Pool struct {
	client.Object
	Kind        v1alpha1.PoolKind
	ClusterName string
	Template    *clusterv1.MachineTemplateSpec
	// replicas points at the object's spec.replicas.
	replicas **int32
	// claim was parsed from claimText.
	claim     *Claim
	claimText string
}

// From wraps a MachinePool or a MachineDeployment, and returns nil for anything else.
func From(object client.Object) *Pool {
	switch o := object.(type) {
	case *clusterv1.MachinePool:
		return &Pool{
			Object: o, Kind: v1alpha1.PoolKindMachinePool, ClusterName: o.Spec.ClusterName, Template: &o.Spec.Template,
			replicas: &o.Spec.Replicas,
		}
	case *clusterv1.MachineDeployment:
		return &Pool{
			Object: o, Kind: v1alpha1.PoolKindMachineDeployment, ClusterName: o.Spec.ClusterName, Template: &o.Spec.Template,
			replicas: &o.Spec.Replicas,
		}
	}
	return nil
}

func (p *Pool) String() string { return fmt.Sprintf("%s %s", p.Kind, p.GetName()) }

// ID tells the pool from all others in its namespace.
func (p *Pool) ID() string { return ID(v1alpha1.PoolReference{Kind: p.Kind, Name: p.GetName()}) }

// ID returns the ID of the pool that ref names, or for a topology's pool a key that is as unique.
func ID(ref v1alpha1.PoolReference) string {
	return path.Join(string(ref.Kind), ref.Name, ref.ClusterName, ref.TopologyName)
}

// Label is the value of the pool's discovery label. Its name could be too long for one.
func (p *Pool) Label() string { return digest.Of(p.ID()) }

// Replicas returns spec.replicas, which Cluster API takes to be 1 when it is missing.
func (p *Pool) Replicas() int32 {
	if *p.replicas == nil {
		return 1
	}
	return **p.replicas
}

// Deleting reports whether the pool is on its way out.
func (p *Pool) Deleting() bool { return !p.GetDeletionTimestamp().IsZero() }

// RollingOut reports a MachineDeployment that has Machines of an older template.
func (p *Pool) RollingOut() bool {
	deployment, ok := p.Object.(*clusterv1.MachineDeployment)
	return ok && meta.IsStatusConditionTrue(deployment.Status.Conditions, clusterv1.RollingOutCondition)
}

// ProviderIDs returns the instances that the provider has listed for a MachinePool.
func (p *Pool) ProviderIDs() []string {
	if machinePool, ok := p.Object.(*clusterv1.MachinePool); ok {
		return machinePool.Spec.ProviderIDList
	}
	return nil
}

// BackedBy returns the pool as it would be with another infrastructure object. That is for reading only.
func (p *Pool) BackedBy(ref clusterv1.ContractVersionedObjectReference) *Pool {
	other, template := *p, *p.Template
	other.Template, template.Spec.InfrastructureRef = &template, ref
	return &other
}

// TopologyConflict reports a ClusterClass topology that would keep putting its own count back.
func (p *Pool) TopologyConflict(cluster *clusterv1.Cluster) *problem.Problem {
	name, set := p.topologyReplicas(cluster)
	if !set {
		return nil
	}
	return problem.New(v1alpha1.ReasonTopologySetsReplicas,
		"the topology of Cluster %s sets replicas for %s; first give %s itself the annotations %s and %s, "+
			"wide enough to hold "+
			"its size, and only then remove replicas from the entry (in the other order the pool drops to 1)",
		cluster.Name, name, p, clusterv1.AutoscalerMinSizeAnnotation, clusterv1.AutoscalerMaxSizeAnnotation)
}

func (p *Pool) topologyReplicas(cluster *clusterv1.Cluster) (name string, set bool) {
	workers := cluster.Spec.Topology.Workers
	for _, entry := range workers.MachinePools {
		if p.Kind == v1alpha1.PoolKindMachinePool &&
			entry.Name == p.GetLabels()[clusterv1.ClusterTopologyMachinePoolNameLabel] {
			return entry.Name, entry.Replicas != nil
		}
	}
	for _, entry := range workers.MachineDeployments {
		if p.Kind == v1alpha1.PoolKindMachineDeployment &&
			entry.Name == p.GetLabels()[clusterv1.ClusterTopologyMachineDeploymentNameLabel] {
			return entry.Name, entry.Replicas != nil
		}
	}
	return "", false
}
