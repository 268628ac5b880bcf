package binding_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
)

var setsBinding = bindingset.Name(newBinding("").Spec.PoolRef)

// heldBySet has a set's binding hold the marked pool, with what else its claim says.
func heldBySet(scaler v1alpha1.Scaler, claim string) step {
	return all(annotated(mark, string(scaler)),
		annotated(v1alpha1.ClaimAnnotation, `{"binding":"`+setsBinding+`",`+claim+`}`),
		func(w *world) {
			made := newBinding(setsBinding)
			made.Annotations = map[string]string{v1alpha1.MadeByAnnotation: "{}"}
			made.Finalizers, made.Spec.Scaler = []string{v1alpha1.Finalizer}, scaler
			w.others = append(w.others, made)
		})
}

const inCloudMode = `"mode":"Cloud"`

// setsBindingHas edits the set's binding. Record is what its set has noted on it.
func setsBindingHas(record string, edit func(*bindingSpec)) step {
	return func(w *world) {
		w.others[0].Annotations[v1alpha1.MadeByAnnotation] = `{"set":"workers"` + record + `}`
		edit(&w.others[0].Spec)
	}
}

func freeze(s *bindingSpec) { s.Freeze = true }

// markedFor checks that the mark is a scaler's, and so will come off.
func markedFor(scaler string) step {
	return func(w *world) {
		Expect(w.pool.GetAnnotations()).To(HaveKeyWithValue(mark, scaler))
		Expect(w.pool.Claim().AdoptedMark).To(BeNil())
	}
}

func holderIs(name string) step {
	return func(w *world) { Expect(w.pool.Claim().Binding).To(Equal(name), "%q", w.log) }
}

// succeededBy has a written binding take the claim from the world's own.
func succeededBy(scaler v1alpha1.Scaler) step {
	return all(annotated(v1alpha1.ClaimAnnotation, `{"binding":"mine","from":"web","mode":"Cloud"}`), func(w *world) {
		w.others = append(w.others, newBinding("mine"))
		w.others[0].Spec.Scaler = scaler
	})
}

var _ = DescribeTable("A written binding", play,
	Entry("guard 19: takes the claim of a set's in one patch, and the mark stays", guard,
		heldBySet("cluster-autoscaler", inCloudMode), settle, did("Check", "+finalizer", "TakenOver", "Join"),
		didNot("-mark", "-claim", "Leave"), holderIs("web"), ready("Ready")),
	Entry("guard 19: leaves the pool where it is until the release would let it in", guard,
		heldBySet("cluster-autoscaler", inCloudMode), releaseSays("ProfileNotFound", "no such profile"), settle,
		notReady("ProfileNotFound", "no such profile", "stays with ScalerBinding "+setsBinding), changedNothing),
	Entry("guard 19: takes no short cut that is there for an unmarked pool", guard,
		heldBySet("cluster-autoscaler", inCloudMode), limits(5, 10), unreachable, settle, holderIs(setsBinding)),
	Entry("guard 19: gives the pool to its scaler only once another has let go", guard,
		heldBySet("escalator", inCloudMode), settle, holderIs("web"), didNot("Join", "tags"),
		notReady("ScalerStopping", "waiting for escalator"),
		func(w *world) { w.others = nil }, settle, did("Join"), ready("Ready")),
	Entry("goes on as external until the old scaler has gone",
		heldBySet("external", inCloudMode+`,"external":true`), releaseSays("ForeignScaler", "theirs runs"), settle,
		holderIs("web"), didNot("Join"), notReady("ForeignScaler"), isMarked),
	Entry("takes another scaler's mark for its own, though a restore has lost who wrote it",
		heldBySet("escalator", inCloudMode), settle, markedFor("cluster-autoscaler")),
	Entry("leaves a mark that the set's binding had adopted",
		heldBySet("escalator", inCloudMode+`,"adoptedMark":"escalator"`), settle, func(w *world) {
			Expect(w.pool.Claim().AdoptedMark).To(HaveValue(Equal("escalator")))
		}),
	Entry("waits while someone has frozen the set's",
		heldBySet("cluster-autoscaler", inCloudMode), setsBindingHas("", freeze), settle, changedNothing,
		notReady("Frozen", setsBinding, "unset it there"),
		setsBindingHas("", func(s *bindingSpec) { s.Freeze = false }), settle, holderIs("web"), ready("Ready")),
	Entry("takes a frozen pool if it is frozen too",
		heldBySet("cluster-autoscaler", inCloudMode), setsBindingHas("", freeze), frozen, settle, holderIs("web"),
		didNot("Join"), notReady("Frozen", "spec.freeze")),
	Entry("waits while someone has suspended the set's",
		heldBySet("cluster-autoscaler", inCloudMode), setsBindingHas("", func(s *bindingSpec) { s.Suspend = true }),
		frozen, settle, changedNothing, notReady("Suspended", setsBinding)),
	Entry("beats a freeze in the set's template, as it does the rest of that",
		heldBySet("cluster-autoscaler", inCloudMode), setsBindingHas(`,"safeguards":["freeze"]`, freeze), settle,
		holderIs("web"), ready("Ready")),
	Entry("waits for any freeze of a binding that its set has only kept",
		heldBySet("cluster-autoscaler", inCloudMode), setsBindingHas(`,"kept":true,"safeguards":["freeze"]`, freeze),
		settle, changedNothing, notReady("Frozen")),
	Entry("goes on in the set's mode if it names none",
		azurePool, bounds(0, 10), heldBySet("cluster-autoscaler", `"mode":"ClusterAPI"`), without(mark), settle,
		holderIs("web"), didNot("+mark"), ready("Ready"), func(w *world) {
			Expect(w.binding.Status.Mode).To(Equal(v1alpha1.ModeClusterAPI))
		}),
	Entry("is refused if it names another",
		azurePool, bounds(0, 10), mode(v1alpha1.ModeCloud), heldBySet("cluster-autoscaler", `"mode":"ClusterAPI"`),
		without(mark), refused("PoolAlreadyBound", "in mode ClusterAPI")),
	Entry("is told how to change the mode",
		heldBySet("cluster-autoscaler", `"mode":"ClusterAPI"`), refused("PoolAlreadyBound", "delete that one")),
)

var _ = DescribeTable("A binding with a successor", play,
	Entry("guard 19: keeps its entry until the release has renamed it, even if it is suspended", guard,
		bound, succeededBy("cluster-autoscaler"), spec(func(s *bindingSpec) { s.Suspend = true }), settle,
		did("Keep passive=true"), didNot("Leave"), changedNothing, notReady("HandingOver", "mine"),
		func(w *world) { w.entry = nil }, settle, wrote("binding -finalizer"), notReady("PoolAlreadyBound", "mine")),
	Entry("guard 19: does not take an unreachable release for one that has", guard,
		bound, succeededBy("cluster-autoscaler"), unreachable, restart, settle, changedNothing),
	Entry("guard 19: stops another scaler and frees its nodes first", guard,
		scalingDown, bound, succeededBy("escalator"), releaseSays("ScalerStopping", "the old pod"), settle, changedNothing,
		recovers, settle, wrote("uncordon draining", "binding -finalizer"), isMarked),
)
