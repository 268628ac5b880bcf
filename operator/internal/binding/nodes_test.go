package binding_test

import (
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

func nodeIs(name string, unschedulable bool, taints ...string) step {
	return func(w *world) {
		found := w.nodes[slices.IndexFunc(w.nodes, func(node *corev1.Node) bool { return node.Name == name })]
		var keys []string
		for _, taint := range found.Spec.Taints {
			keys = append(keys, taint.Key)
		}
		Expect(keys).To(Equal(taints), name)
		Expect(found.Spec.Unschedulable).To(Equal(unschedulable), name)
	}
}

func terminating(w *world) { w.group.state.Instances["draining"] = infra.Instance{Terminating: true} }

// cloudIsAsked is for a cloud whose reads do not say which instances are terminating.
func cloudIsAsked(w *world) {
	w.terminating = sets.New("draining")
	w.group.Terminating = func(context.Context, *infra.State) (sets.Set[string], error) { return w.terminating, nil }
}

var _ = DescribeTable("The nodes that a scaler was removing", play,
	Entry("guard 12: are uncordoned only on a read from after it stopped", guard,
		bound, scalingDown, settle, frozen, once, did("Leave"), groupIsRead, releaseAnswers, once, changedNothing,
		asksForRead,
		groupIsRead, once, wrote("uncordon draining"), notReady("Frozen"), isMarked,
		thawed, settle, did("Join"), ready("Ready")),
	Entry("guard 9: and an earlier stop does not count once it has run again", guard,
		bound, frozen, settle, thawed, settle, scalingDown, settle, frozen, once, releaseAnswers, once, changedNothing),
	Entry("guard 12: stay cordoned if that read shows them terminating", guard,
		bound, scalingDown, settle, frozen, once, terminating, releaseAnswers, once, settle, didNot("uncordon"),
		notReady("Frozen")),
	Entry("guard 12: stay cordoned if the cloud, when asked, says that they are", guard,
		cloudIsAsked, bound, scalingDown, node("spared", toBeDeleted), frozen,
		settle, did("read terminating", "uncordon spared"), didNot("uncordon draining")),
	Entry("guard 12: stay cordoned while it does not say", guard,
		cloudIsAsked, bound, scalingDown, failing("read terminating", errDenied), frozen,
		settle, didNot("uncordon"), notReady("ReconcileFailed")),
	Entry("guard 12: lose only the scaler's own taints and cordon, and only in this group", guard,
		bound, node("draining", toBeDeleted, "dedicated"), node("candidate", "DeletionCandidateOfClusterAutoscaler"),
		node("admin", "maintenance"), node("stranger", toBeDeleted),
		editGroup(func(g *group) { delete(g.state.Instances, "stranger") }),
		deleted, settle, nodeIs("draining", false, "dedicated"), nodeIs("candidate", true),
		nodeIs("admin", true, "maintenance"), nodeIs("stranger", true, toBeDeleted)),
	Entry("hold up an unbind until they are uncordoned",
		bound, scalingDown, failing("uncordon", errDenied), deleted, after(time.Minute), changedNothing,
		notReady("ReconcileFailed")),
)
