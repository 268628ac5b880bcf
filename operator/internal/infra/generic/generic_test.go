package generic

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var server *testbed.APIServer

func TestSuite(t *testing.T) { suite.Run(t, "generic") }

var _ = BeforeSuite(func() {
	server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
})

// sized is a made-up provider's machine.
type sized struct {
	Cores int64 `json:"cores"`
}

func (*sized) Kind() schema.GroupKind { return infra.InfrastructureKind("ExampleSizedTemplate") }

func (s *sized) DescribeMachine() (machine capacity.Machine) {
	if s.Cores == 0 {
		return capacity.Machine{Unknown: "cores is not set"}
	}
	machine.SetCount(corev1.ResourceCPU, s.Cores, v1alpha1.SourceInfrastructure)
	machine.SetBytes(corev1.ResourceMemory, s.Cores<<30, v1alpha1.SourceInfrastructure)
	return machine
}

var _ = DescribeTable("A template gives a machine", func(ctx SpecContext, kind, body, facts, unknown string) {
	objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
	registry := infra.Registry{Providers: []infra.Provider{For[sized](objects)}, Fallback: Provider{Objects: objects}}
	Expect(server.ApplyInfrastructure(ctx, kind, "default", "web", body)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) error {
		return server.Delete(ctx, testbed.Object(infra.InfrastructureGroup+"/v1beta1", kind, "default", "web"))
	})
	deployment := &clusterv1.MachineDeployment{}
	ref := clusterv1.ContractVersionedObjectReference{APIGroup: infra.InfrastructureGroup, Kind: kind, Name: "web"}
	deployment.Namespace, deployment.Spec.Template.Spec.InfrastructureRef = "default", ref

	served, provider := registry.Lookup(ref.GroupKind())
	Expect(served).To(Equal(infra.Kind{GroupKind: ref.GroupKind(), ClusterAPI: true}))
	machine := suite.Must(suite.Must(provider.Locate(ctx, nil, pool.From(deployment))).Machine(ctx, nil))
	got := strings.Fields(machine.Labels[corev1.LabelArchStable])
	for name, amount := range machine.Resources {
		got = append(got, string(name)+"="+amount.String())
	}
	Expect(got).To(ConsistOf(strings.Fields(facts)))
	Expect(machine).To(And(HaveField("Unknown", unknown), HaveField("Image", "web")))
},
	Entry("from its status", "ExampleTemplate",
		"{spec: {template: any}, status: {capacity: {cpu: 8, memory: 32Gi}, nodeInfo: {architecture: arm64}}}",
		"arm64 cpu=8 memory=32Gi", ""),
	Entry("not from a spec that has no describer", "ExampleTemplate", "spec: {template: {spec: {cores: 4}}}",
		"", "ExampleTemplate web has no cpu and memory in status.capacity"),
	Entry("from its describer", "ExampleSizedTemplate", "spec: {template: {spec: {cores: 4}}}", "cpu=4 memory=4Gi", ""),
	Entry("from both, where the status wins", "ExampleSizedTemplate",
		"{spec: {template: {spec: {cores: 4}}}, status: {capacity: {memory: 3Gi}}}", "cpu=4 memory=3Gi", ""),
	Entry("from its status, where the describer cannot tell", "ExampleSizedTemplate",
		"{spec: {}, status: {capacity: {cpu: 1, memory: 3Gi}}}", "cpu=1 memory=3Gi", ""),
	Entry("or says why the describer cannot tell", "ExampleSizedTemplate", "spec: {}",
		"", "in ExampleSizedTemplate web, cores is not set"),
)
