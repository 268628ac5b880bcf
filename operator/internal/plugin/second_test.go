package plugin

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/why"
)

var _ = Describe("Two autoscalers of a cluster", func() {
	var bindings []v1alpha1.ScalerBinding
	BeforeEach(func() {
		bindings = make([]v1alpha1.ScalerBinding, 3)
		for i, name := range []string{"a", "b", "c"} {
			b := &bindings[i]
			b.Name, b.Spec.Scaler, b.Status.Mode = name, v1alpha1.ScalerClusterAutoscaler, v1alpha1.ModeCloud
			b.Status.Scaler = &v1alpha1.ScalerStatus{Placement: v1alpha1.PlacementWorkload, Namespace: "kube-system"}
		}
		bindings[1].Status.Mode = v1alpha1.ModeClusterAPI
		bindings[1].Status.Scaler = &v1alpha1.ScalerStatus{Placement: v1alpha1.PlacementManagement, Namespace: "prod"}
	})
	tree := func() string {
		p := &page{}
		p.tree(bindings)
		return p.String()
	}

	It("each have a branch of the tree", func() {
		Expect(tree()).To(MatchRegexp(`(?s)\(mode Cloud\) in the workload cluster's kube-system\n.*─ a .*─ c .*` +
			`\(mode ClusterAPI\) in the management cluster's prod\n.*─ b `))
	})

	It("are one while the other mode is refused", func() {
		bindings[1].Status.Scaler = nil
		Expect(tree()).NotTo(ContainSubstring("mode"))
	})

	DescribeTable("are named by why", func(other why.Verdict, notes OmegaMatcher) {
		answers := []why.Answer{{CouldWake: why.Yes}, {Binding: "b", CouldWake: other}, {CouldWake: why.No}}
		nameAutoscalers(answers, bindings)
		Expect(answers).To(HaveExactElements(
			And(HaveField("Autoscaler", v1alpha1.ModeCloud), HaveField("Notes", notes)),
			HaveField("Autoscaler", v1alpha1.ModeClusterAPI), HaveField("Notes", BeEmpty())))
	},
		Entry("with a warning if both would act", why.Yes, ConsistOf(ContainSubstring("could wake b as well"))),
		Entry("with none if one would", why.No, BeEmpty()),
	)
})
