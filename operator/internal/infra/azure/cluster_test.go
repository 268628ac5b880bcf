package azure

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = It("A scale set in an AKS cluster is found through the control plane, in the nodes' resource group", func() {
	usualAccount()
	Expect(server.ApplyInfrastructure(ctx, "AzureManagedControlPlane", "kube-system", "aks", `
spec:
  version: v1.34.3
  location: westeurope
  subscriptionID: sub
  resourceGroupName: rg
  nodeResourceGroupName: MC_rg_aks_westeurope
  identityRef: {kind: AzureClusterIdentity, namespace: default, name: capz}`)).To(Succeed())
	ref := func(kind string) clusterv1.ContractVersionedObjectReference {
		return clusterv1.ContractVersionedObjectReference{APIGroup: infra.InfrastructureGroup, Kind: kind, Name: "aks"}
	}
	cluster := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "aks"}}
	cluster.Spec.InfrastructureRef = ref("AzureManagedCluster")
	cluster.Spec.ControlPlaneRef = ref("AzureManagedControlPlane")
	objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
	provider := New(objects, objects, time.Minute)
	provider.transport = azure

	group := suite.Must(provider.Locate(ctx, cluster, poolWith(scaleSetKind,
		"spec: {location: westeurope, template: {vmSize: Standard_D2s_v3, osDisk: {osType: Linux}}}")))
	Expect(group.Scaled).To(And(HaveField("Subscription", "sub"), HaveField("Parent", "MC_rg_aks_westeurope")))
})
