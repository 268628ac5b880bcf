package infra

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// InfrastructureGroup is the API group of most providers' objects.
const InfrastructureGroup = "infrastructure.cluster.x-k8s.io"

// InfrastructureKind returns the kind of that name in InfrastructureGroup.
func InfrastructureKind(name string) schema.GroupKind {
	return schema.GroupKind{Group: InfrastructureGroup, Kind: name}
}

// Kind is a kind of infrastructure object, with the ways in which its pools can be scaled.
type Kind struct {
	schema.GroupKind
	// Cloud is set if it has a group that a scaler can resize, in Cloud mode.
	Cloud scalers.Cloud
	// StaleBootstrap is set if the provider does not pass new bootstrap data to that group while a scaler resizes it.
	StaleBootstrap bool
	// ClusterAPI is set if lowering spec.replicas can remove a chosen node.
	ClusterAPI bool
	// BuiltIn is set if the cloud's own autoscaler is the only one that can serve it.
	BuiltIn v1alpha1.Scaler
	// WasClusterAPI is set beside it if an earlier release bound such pools in ClusterAPI mode. Those keep running.
	WasClusterAPI bool
}

// Registry finds the provider of each kind.
type Registry struct {
	Providers []Provider
	// Fallback serves every other kind, in ClusterAPI mode.
	Fallback Provider
}

// Lookup returns what is known of a kind.
func (r *Registry) Lookup(kind schema.GroupKind) (Kind, Provider) {
	for _, provider := range r.Providers {
		for _, known := range provider.Kinds() {
			if known.GroupKind == kind {
				return known, provider
			}
		}
	}
	return Kind{GroupKind: kind, ClusterAPI: true}, r.Fallback
}

// IsBuiltIn reports whether a scaler is some cloud's own.
func (r *Registry) IsBuiltIn(scaler v1alpha1.Scaler) bool {
	return slices.ContainsFunc(r.Providers, func(provider Provider) bool {
		return slices.ContainsFunc(provider.Kinds(), func(kind Kind) bool { return kind.BuiltIn == scaler })
	})
}

// NodeInfo is what Cluster API's contract lets a template say of its image.
type NodeInfo struct {
	Architecture    string `json:"architecture"`
	OperatingSystem string `json:"operatingSystem"`
}

// Describe sets the labels that are known.
func (n NodeInfo) Describe(machine *capacity.Machine) {
	for key, value := range map[string]string{
		corev1.LabelArchStable: n.Architecture, corev1.LabelOSStable: n.OperatingSystem,
	} {
		if value != "" {
			machine.SetLabel(key, value, v1alpha1.SourceImage)
		}
	}
}
