package testbed

import (
	"context"
	"errors"
	"fmt"
)

// aksCluster has the two objects that CAPZ's templates give a cluster with one kind of agent pool.
type aksCluster struct{ infrastructureKind, controlPlaneKind, controlPlaneSpec string }

// aksClusters is keyed by the kind of agent pool.
var aksClusters = map[string]aksCluster{
	"AzureManagedMachinePool": {"AzureManagedCluster", "AzureManagedControlPlane",
		"{version: v1.34.3, location: westeurope, subscriptionID: sub, resourceGroupName: rg, " +
			"identityRef: {kind: AzureClusterIdentity, name: capz}}"},
	"AzureASOManagedMachinePool": {"AzureASOManagedCluster", "AzureASOManagedControlPlane",
		"{version: v1.34.3, resources: [{apiVersion: containerservice.azure.com/v1api20240901, kind: ManagedCluster, " +
			"metadata: {name: aks}, spec: {location: westeurope}}]}"},
}

// becomeAKS points the Cluster at both. Unlike other control planes, AKS's are in the infrastructure group.
func (c *Cluster) becomeAKS(ctx context.Context, aks aksCluster) error {
	return errors.Join(
		c.bed.Management.ApplyInfrastructure(ctx, aks.controlPlaneKind, c.Name, c.Name,
			fmt.Sprintf("{spec: %s, status: {ready: true, initialized: true}}", aks.controlPlaneSpec)),
		c.UseInfrastructure(ctx, aks.infrastructureKind, "{spec: {}, status: {ready: true}}"),
		c.bed.Management.Merge(ctx, c.Object(),
			"spec: {controlPlaneRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: "+aks.controlPlaneKind+"}}"))
}
