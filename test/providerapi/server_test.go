package providerapi_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/providerapi"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("A test's API server", Ordered, ContinueOnFailure, func() {
	const group = "infrastructure.cluster.x-k8s.io"
	var server *testbed.APIServer
	BeforeAll(func() {
		server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
		DeferCleanup(server.Stop)
		Expect(server.InstallProviderCRDs("awsmanagedmachinepools")).To(Succeed())
	})

	It("accepts every CRD that is built from facts", func(ctx SpecContext) {
		for _, provider := range suite.Must(providerapi.All()) {
			for _, crd := range provider.CRDs {
				Expect(server.Create(ctx, crd.DeepCopy(), client.DryRunAll)).To(Succeed(), provider.Name)
			}
		}
	})

	DescribeTable("refuses", func(ctx SpecContext, kind, body, message string) {
		Expect(server.ApplyInfrastructure(ctx, kind, "default", "web", body)).To(MatchError(ContainSubstring(message)))
	},
		Entry("an unknown field", "AzureCluster", "spec: {location: a, region: a}", ".spec.region"),
		Entry("a mistyped one", "AzureCluster", "spec: {location: {name: a}}", ".spec.location"),
		Entry("a missing one", "AzureManagedMachinePool", "spec: {mode: User}", "spec.sku: Required"),
		Entry("a value that is not allowed", "AzureManagedMachinePool", "spec: {mode: user, sku: a}", "Unsupported value"),
		Entry("an unknown field of a status", "AzureCluster", "{spec: {location: a}, status: {size: 1}}", "status.size"),
		Entry("a kind that has no facts", "AzureScaleSet", "spec: {}", "add its facts"),
	)

	It("serves a kind only at the versions that its provider does", func(ctx SpecContext) {
		const identity = "{apiVersion: %s/%s, kind: OpenStackClusterIdentity, metadata: {name: shared}, " +
			"spec: {secretRef: {namespace: capo, name: keys}}}"
		Expect(server.Manifest(ctx, "---\n"+fmt.Sprintf(identity, group, "v1beta1"))).
			To(MatchError(ContainSubstring("no matches")))
		Expect(server.Manifest(ctx, "---\n"+fmt.Sprintf(identity, group, "v1alpha1"))).To(Succeed())
	})

	It("refuses an unknown field in every kind of write", func(ctx SpecContext) {
		pool := testbed.Object(testbed.InfrastructureAPI, "AWSManagedMachinePool", "default", "web")
		with := func(part string) *unstructured.Unstructured {
			object := pool.DeepCopy()
			object.Object[part] = map[string]any{"size": "1"}
			return object
		}
		unknown := MatchError(MatchRegexp(`unknown field "\w+\.size"`))
		Expect(server.Create(ctx, with("spec"))).To(unknown)
		Expect(server.Create(ctx, pool)).To(Succeed())
		Expect(server.Update(ctx, with("spec"))).To(unknown)
		Expect(server.Status().Update(ctx, with("status"))).To(unknown)
		Expect(server.Patch(ctx, pool, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"size": 1}}`)))).To(unknown)
	})
})
