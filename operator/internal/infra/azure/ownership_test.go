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

var _ = It("A scale set's tag names the Cluster that owns it", func() {
	usualAccount()
	const settings = "spec: {subscriptionID: sub, location: westeurope, resourceGroup: rg, " +
		"identityRef: {kind: AzureClusterIdentity, namespace: default, name: capz}}"
	Expect(server.ApplyInfrastructure(ctx, "AzureCluster", "kube-system", "prod", settings)).To(Succeed())
	cluster := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "prod"}}
	cluster.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{
		APIGroup: infra.InfrastructureGroup, Kind: "AzureCluster", Name: "prod",
	}
	objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
	provider := New(objects, objects, time.Minute)
	provider.transport = azure
	group := suite.Must(provider.Locate(ctx, cluster, poolWith(scaleSetKind,
		"spec: {location: westeurope, template: {vmSize: Standard_D2s_v3, osDisk: {osType: Linux}}}")))

	const prefix = "sigs.k8s.io_cluster-api-provider-azure_cluster_"
	Expect(group.Ownership.OtherCluster(map[string]string{prefix + "staging": "owned"})).To(Equal("staging"))
	Expect(group.Ownership.OtherCluster(map[string]string{prefix + "prod": "owned"})).To(BeEmpty())
})
