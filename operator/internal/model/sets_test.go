package model

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// TestPromisesInATakeover has a set bind pool a, for which bindings are then written. Beside the usual promises,
// "scaling stopped" holds for that pool until someone freezes it, strips it or deletes a binding, or its group seems to
// have vanished.
func TestPromisesInATakeover(t *testing.T) {
	suite.Seed(t, 60)
	steps := map[*strategy]*rapid.Generator[step]{}
	for _, s := range strategies {
		outside, passing := rapid.SampledFrom(takeoverSteps(s)), rapid.SampledFrom(timeSteps())
		traps := rapid.Custom(func(t *rapid.T) step { return drawTrap(t, outside) })
		steps[s] = rapid.OneOf(outside, outside, passing, passing, traps)
	}
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(strategies).Draw(t, "strategy")
		script := slices.Concat(rapid.SliceOfN(rapid.SliceOf(steps[s]), 6, 6).Draw(t, "steps")...)
		rapid.SyncTest(t, func(t *rapid.T) {
			newWorld(t, s).play([]string{"b"}, slices.Concat([]step{{"a set binds a", bindBySet}}, script,
				[]step{{"the set settles", settleSet}}))
		})
	})
}

func TestATakeoverEndsWithTheWrittenBindingAlone(t *testing.T) {
	for _, s := range strategies {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, s)
			w.play(nil, slices.Concat([]step{{"a set binds a", bindBySet}}, stepsNamed(s, "create binding a"),
				[]step{{"the set settles", settleSet}}))
			NewWithT(t).Expect(w.bindings()).To(ConsistOf(HaveField("Name", "a")), s.name)
			NewWithT(t).Expect(w.stories["a"].mustRunOn).To(BeTrue(), s.name)
		})
	}
}

func takeoverSteps(s *strategy) (steps weighted) {
	has := func(next step, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(next.name, word) })
	}
	for _, next := range outsideSteps(s) {
		switch {
		case has(next, "CRD", "recreate pool"):
		case has(next, "delete binding a", "delete binding rival", "freeze", "Helm's record", "omitting"):
			steps.add(1, next.name, func(w *world) { w.stories["a"].mustRunOn = false; next.do(w) })
		default:
			steps = append(steps, next)
		}
	}
	steps.add(20, "create binding a", func(w *world) { w.createBinding("a") })
	steps.add(20, "the set looks at a", (*world).runSet)
	return steps
}

func bindBySet(w *world) {
	w.runSet()
	w.run(20 * time.Second)
	w.runProvider("a")
	w.stories["a"].mustRunOn = true
}

// settleSet gives the set its turn each time that all else has settled.
func settleSet(w *world) {
	for range 2 {
		w.settle()
		w.runSet()
	}
	if w.settle(); len(slices.DeleteFunc(w.bindings(), func(b *v1alpha1.ScalerBinding) bool {
		return poolOf[b.Name] != "a" || !w.holds(b)
	})) != 1 {
		w.t.Fatalf("never settles: nothing holds pool a, although a set selects it")
	}
}
