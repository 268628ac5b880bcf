package model

import "github.com/scalerbinding/scalerbinding/api/v1alpha1"

// strategy is a way of scaling a pool. A world has only one, since a cluster's autoscaler has only one mode.
type strategy struct {
	name           string
	scaler         v1alpha1.Scaler
	poolKind       v1alpha1.PoolKind
	infrastructure string
	// watched are the kinds that the operator reads from a cache, beside pools and bindings.
	watched []string
	// builtIn is set for a cloud's own autoscaler.
	builtIn bool
}

func (s *strategy) GoString() string { return s.name }

var (
	// The scaler resizes a cloud's group, and the operator marks the pool and mirrors the size.
	cloudMode = &strategy{
		name: "Cloud mode", scaler: v1alpha1.ScalerClusterAutoscaler, poolKind: v1alpha1.PoolKindMachinePool,
		infrastructure: "ModelMachinePool", watched: []string{"Deployment", "Node"},
	}
	// The scaler runs in the management cluster, finds the pool by a label, and writes its replicas.
	clusterAPIMode = &strategy{
		name: "ClusterAPI mode", scaler: v1alpha1.ScalerClusterAutoscaler, poolKind: v1alpha1.PoolKindMachineDeployment,
		infrastructure: "ModelMachineTemplate", watched: []string{"Deployment", "Node", "Machine"},
	}
	// The cloud scales its own group, and the provider marks the pool and mirrors the size.
	aks = &strategy{
		name: "aks", scaler: v1alpha1.ScalerAKS, poolKind: v1alpha1.PoolKindMachinePool,
		infrastructure: "ModelManagedMachinePool", watched: []string{"agentPool"}, builtIn: true,
	}
	// The same, but the provider does neither, and resizes each zone to an equal share of the replicas.
	gke = &strategy{
		name: "gke", scaler: v1alpha1.ScalerGKE, poolKind: v1alpha1.PoolKindMachinePool,
		infrastructure: "ModelGKEMachinePool", watched: []string{"agentPool"}, builtIn: true,
	}
	// The same as aks, but the provider never removes its mark.
	rosa = &strategy{
		name: "rosa", scaler: v1alpha1.ScalerROSA, poolKind: v1alpha1.PoolKindMachinePool,
		infrastructure: "ModelROSAMachinePool", watched: []string{"agentPool"}, builtIn: true,
	}

	// Cloud mode has the most races, so it is drawn most often.
	strategies = []*strategy{cloudMode, clusterAPIMode, aks, cloudMode, gke, rosa}
)
