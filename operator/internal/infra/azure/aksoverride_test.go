package azure

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("An AKS agent pool's manifest", func() {
	locate := func(kind, body string) *infra.Group {
		GinkgoHelper()
		objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
		return suite.Must(New(objects, objects, time.Minute).Locate(ctx, nil, poolWith(kind, body)))
	}
	embedded := func(spec string) string {
		return "spec: {resources: [{apiVersion: containerservice.azure.com/v1api20240901, " +
			"kind: ManagedClustersAgentPool, metadata: {name: pool0}, spec: {mode: User, " + spec + "}}]}"
	}
	patched := func(patch string) string {
		return "spec: {mode: User, sku: Standard_D2s_v3, asoManagedClustersAgentPoolPatches: ['" + patch + "']}"
	}

	DescribeTable("is unsafe with what would override the autoscaler", func(kind, body, words string) {
		Expect(locate(kind, body).Unsafe).To(
			And(HaveField("Reason", v1alpha1.ReasonUnsupportedPool), MatchError(ContainSubstring(words))))
	},
		Entry(nil, asoKind, embedded("count: 2"), "sets count in spec.resources[0].spec"),
		Entry(nil, asoKind, embedded("count: 0, enableAutoScaling: true, minCount: 0, maxCount: 3"), "sets count"),
		Entry(nil, managedKind, patched(`{"spec": {"count": 2}}`), "count in spec.asoManagedClustersAgentPoolPatches[0]"),
		Entry(nil, managedKind, patched(`{"spec": {"maxCount": 2}}`), "sets maxCount"),
		Entry("in a patch that is YAML", managedKind, patched(`spec: {count: 2}`), "sets count"),
	)

	DescribeTable("is otherwise safe, and its count can be late", func(kind, body string) {
		Expect(locate(kind, body)).
			To(And(HaveField("Unsafe", BeNil()), HaveField("BuiltIn.Lag", ContainSubstring("AZURE_SYNC_PERIOD"))))
	},
		Entry(nil, asoKind, embedded("enableAutoScaling: true, minCount: 0, maxCount: 3")),
		Entry(nil, managedKind, patched(`{"spec": {"enableCustomCATrust": true, "count": null}}`)),
	)
})
