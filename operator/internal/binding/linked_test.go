package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var underSpot = all(scaler(v1alpha1.ScalerSpot), bounds(0, 50), scalerSays(scalers.PoolHealth{
	Linked: &v1alpha1.LinkedGroup{ID: "ols-1"}, Link: "ols-1", Min: new(int32(0)), Max: new(int32(50)),
}))

var _ = DescribeTable("A scaler with groups of its own", play,
	Entry("has the binding's bounds for those, whatever the limits of the pool's group",
		underSpot, bound, didNot("+tags"), hasAnnotation(maxSize, "10"), statusShowsBounds(0, 50),
		hasAnnotation(v1alpha1.LinkAnnotation, "ols-1"), func(w *world) { Expect(w.entry.Link).To(Equal("ols-1")) }),
	Entry("takes an EKS node group by the name of the group behind it",
		eksPool, underSpot, bound, isMarked, func(w *world) { Expect(w.entry.Group.Name).To(Equal("eks-web-1234")) }),
	Entry("is not told of the Machine template, which reaches none of its nodes",
		underSpot, editGroup(func(g *group) { g.HasMachines = true }), editPool(func(p *pool.Pool) {
			p.Template.Labels = map[string]string{"node-role.kubernetes.io/web": ""}
			p.Template.Spec.Taints = []clusterv1.MachineTaint{{Key: "web", Effect: corev1.TaintEffectNoSchedule}}
		}), bound, func(w *world) {
			Expect(w.entry.DesiredGroup).To(And(HaveField("Labels", BeEmpty()), HaveField("Taints", BeEmpty())))
			Expect(w.binding.Status.Capacity.Notes).To(ConsistOf(ContainSubstring("Ocean's nodes have no Machines")))
		}),
	Entry("is told of labels and both kinds of taint, with a note that user data must match",
		underSpot, bound, func(w *world) { Expect(w.binding.Status.Capacity.Notes).To(BeEmpty()) },
		overrides(v1alpha1.CapacityOverrides{Labels: map[string]v1alpha1.LabelValue{"team": "ml"}, Taints: []v1alpha1.Taint{
			{Key: "gpu", Effect: "NoSchedule"}, {Key: "node.cilium.io/agent-not-ready", Value: "true", Effect: "NoExecute"},
		}}), settle, func(w *world) {
			Expect(w.entry.DesiredGroup.Taints).To(ConsistOf(HaveField("Key", BeEquivalentTo("gpu"))))
			Expect(w.entry.DesiredGroup.StartupTaints).To(ConsistOf(HaveField("Value", BeEquivalentTo("true"))))
			Expect(w.binding.Status.Capacity.Notes).To(ConsistOf(And(ContainSubstring("user data"),
				ContainSubstring("team=ml, gpu:NoSchedule, node.cilium.io/agent-not-ready=true:NoExecute"))))
		}),
	Entry("gets the plain bounds back before the pool leaves, and its nodes are named",
		underSpot, window(10), bound, windowOpens, did("linked minimum of 10"),
		deleted, after(time.Minute), did("linked minimum of 0", "Leave", "-claim", "event Warning NodesRemain")),
	Entry("holds up an unbind until it can be given them",
		underSpot, window(10), bound, releaseSays("CloudUnavailable", "HTTP 503"), deleted, restart,
		after(time.Minute), didNot("Leave"), notReady("CloudUnavailable", "stays marked")),
	Entry("has its nodes named when the pool is gone too",
		underSpot, bound, poolIsGone, deleted, settle, did("its group ols-1, and its agent has been removed")),
)
