package generic

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = DescribeTable("A MachinePool", func(ctx SpecContext, kind, name, body, remedy string) {
	Expect(server.ApplyInfrastructure(ctx, kind, "default", name, body)).To(Succeed())
	target := &clusterv1.MachinePool{}
	target.Namespace, target.Spec.Template.Spec.InfrastructureRef = "default",
		clusterv1.ContractVersionedObjectReference{APIGroup: infra.InfrastructureGroup, Kind: kind, Name: name}
	provider := Provider{Objects: &contract.Objects{Reader: server, Mapper: server.RESTMapper()}}
	group := suite.Must(provider.Locate(ctx, nil, pool.From(target)))
	if remedy == "" {
		Expect(group).To(And(HaveField("HasMachines", true), HaveField("Unsafe", BeNil())))
		return
	}
	Expect(group).To(And(HaveField("HasMachines", false), HaveField("Unsafe",
		And(HaveField("Reason", v1alpha1.ReasonUnsupportedPool), MatchError(ContainSubstring(remedy))))))
},
	Entry("has Machines if its provider names their kind", "ExampleMachinePool", "machines",
		"{spec: {}, status: {infrastructureMachineKind: ExampleMachine}}", ""),
	Entry("has none if that is the pool's own kind", "ExampleMachinePool", "itself",
		"{spec: {}, status: {infrastructureMachineKind: ExampleMachinePool}}", "use a MachineDeployment"),
)
