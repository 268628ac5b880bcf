package aws

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var (
	ctx      = context.Background()
	moto     *testbed.AWS
	server   *testbed.APIServer
	provider *Provider
)

func TestSuite(t *testing.T) { suite.Run(t, "aws") }

var _ = BeforeSuite(func() {
	moto = suite.Must(testbed.StartAWS(ctx, GinkgoT().TempDir()))
	DeferCleanup(moto.Stop)
	server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
	Expect(server.InstallProviderCRDs()).To(Succeed())
	Expect(server.Manifest(ctx, "{apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {tier: gold}}}")).
		To(Succeed())
})

var _ = BeforeEach(func() {
	provider = &Provider{
		objects: &contract.Objects{Reader: server, Mapper: server.RESTMapper()}, secrets: server, secretNamespace: "default",
		base: testbed.Config(moto.Front.URL), accounts: map[string]*account{},
	}
	moto.Front.Inject(nil)
})

func applyObject(kind, namespace, name, spec string) {
	GinkgoHelper()
	Expect(server.Manifest(ctx, fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {namespace: %q, name: %s}\nspec: %s",
		testbed.InfrastructureAPI, kind, namespace, name, spec))).To(Succeed())
}

// locate applies an AWSCluster and a pool's infrastructure object, with the real CRDs judging both.
func locate(identity, kind, spec string) (*infra.Group, error) {
	GinkgoHelper()
	cluster := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "team"}}
	cluster.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{
		APIGroup: infra.InfrastructureGroup, Kind: "AWSCluster", Name: "cluster",
	}
	applyObject("AWSCluster", "team", "cluster", "{region: us-east-1, "+identity+"}")
	if kind == managedKind {
		cluster.Spec.ControlPlaneRef = clusterv1.ContractVersionedObjectReference{
			APIGroup: "controlplane.cluster.x-k8s.io", Kind: "AWSManagedControlPlane", Name: "eks",
		}
		Expect(server.Manifest(ctx, "apiVersion: "+testbed.ControlPlaneAPI+
			"\nkind: AWSManagedControlPlane\nmetadata: {namespace: team, name: eks}\nspec: {region: us-east-1, "+
			"eksClusterName: eks}")).To(Succeed())
	}
	applyObject(kind, "team", "web", spec)
	machinePool := &clusterv1.MachinePool{ObjectMeta: cluster.ObjectMeta}
	machinePool.Spec.Template.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{
		APIGroup: infra.InfrastructureGroup, Kind: kind, Name: "web",
	}
	return provider.Locate(ctx, cluster, pool.From(machinePool))
}
