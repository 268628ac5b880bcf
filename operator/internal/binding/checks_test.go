package binding_test

import (
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

func firstWith(lines []string, text string) int {
	return slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
}

// did checks that each text is in the log, and first appears there on a later line than the one before it.
func did(texts ...string) step {
	return func(w *world) {
		previous := -1
		for _, text := range texts {
			at := firstWith(w.log, text)
			Expect(at).To(BeNumerically(">", previous), "%q is missing or out of order in %q", text, w.log)
			previous = at
		}
	}
}

func didNot(texts ...string) step {
	return func(w *world) {
		for _, text := range texts {
			Expect(w.log).NotTo(ContainElement(ContainSubstring(text)))
		}
	}
}

// wrote checks every write but those of status.
func wrote(lines ...string) step {
	return func(w *world) { Expect(w.writes).To(HaveExactElements(lines), "%q", w.writes) }
}

func changedNothing(w *world) { Expect(w.writes).To(BeEmpty()) }

func condition(kind string, status metav1.ConditionStatus, reason string, texts ...string) step {
	return func(w *world) {
		Expect(w.binding).NotTo(BeNil(), "the binding is gone: %q", w.log)
		found := meta.FindStatusCondition(w.binding.Status.Conditions, kind)
		Expect(found).NotTo(BeNil(), "there is no %s condition: %q", kind, w.log)
		Expect(string(found.Status)+" "+found.Reason).To(Equal(string(status)+" "+reason), found.Message)
		for _, text := range texts {
			Expect(found.Message).To(ContainSubstring(text))
		}
	}
}

func ready(reason string, texts ...string) step {
	return condition(v1alpha1.ConditionReady, metav1.ConditionTrue, reason, texts...)
}

func notReady(reason string, texts ...string) step {
	return condition(v1alpha1.ConditionReady, metav1.ConditionFalse, reason, texts...)
}

func stalled(reason string, texts ...string) step {
	return all(notReady(reason, texts...), condition(v1alpha1.ConditionStalled, metav1.ConditionTrue, reason))
}

// refused runs the operator, and checks that it does nothing but say why.
func refused(reason string, texts ...string) step {
	return all(settle, notReady(reason, texts...), changedNothing, didNot("Join"))
}

func hasAnnotation(key, value string) step {
	return func(w *world) { Expect(w.pool.GetAnnotations()).To(HaveKeyWithValue(key, value)) }
}

func lacksAnnotation(key string) step {
	return func(w *world) { Expect(w.pool.GetAnnotations()).NotTo(HaveKey(key)) }
}

func hasTag(key, value string) step {
	return func(w *world) { Expect(w.group.state.Tags).To(HaveKeyWithValue(key, value)) }
}

func lacksTag(key string) step {
	return func(w *world) { Expect(w.group.state.Tags).NotTo(HaveKey(key)) }
}

func hasReplicas(count int32) step {
	return func(w *world) { Expect(w.pool.Replicas()).To(Equal(count)) }
}

func statusShowsBounds(minimum, maximum int32) step {
	return func(w *world) {
		Expect(w.binding.Status.MinReplicas).To(HaveValue(Equal(minimum)))
		Expect(w.binding.Status.MaxReplicas).To(HaveValue(Equal(maximum)))
	}
}

func isMarked(w *world)      { Expect(w.pool.Marked()).To(BeTrue(), "%q", w.log) }
func bindingIsGone(w *world) { Expect(w.binding).To(BeNil(), "%q", w.log) }
func asksForRead(w *world)   { Expect(w.refresh).To(BeTrue(), "no read was asked for") }

// sameEntry and anotherShape compare the deployed entry with the one that the pool was bound with.
func sameEntry(w *world)    { Expect(w.entry).To(Equal(w.saved)) }
func anotherShape(w *world) { Expect(w.entry.Shape).NotTo(Equal(w.saved.Shape)) }
