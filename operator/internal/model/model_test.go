// Package model drives the real controllers through random interleavings of all that can act on a pool, on a simulated
// clock. Everything around them is a stand-in that lives in memory.
package model

import (
	"flag"
	"runtime/debug"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/scalerbinding/scalerbinding/test/suite"
)

var (
	onlyStrategy = flag.String("strategy", "", "play only the strategy of this name")
	onlySecond   = flag.Bool("second", false, "make every cluster-autoscaler its cluster's second")
)

func TestPromises(t *testing.T) {
	suite.Seed(t, 500)
	// Little is ever live, so the usual pace would spend much of the time collecting.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	steps := map[*strategy]*rapid.Generator[step]{}
	for _, s := range strategies {
		steps[s] = anyStep(s)
	}
	drawn := slices.DeleteFunc(slices.Clone(strategies), func(s *strategy) bool {
		return *onlyStrategy != "" && s.name != *onlyStrategy
	})
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(drawn).Draw(t, "strategy")
		bound := rapid.SliceOfNDistinct(rapid.SampledFrom(poolNames), 0, len(poolNames), rapid.ID).Draw(t, "bound")
		// rapid favours short lists, and the deep states need long ones.
		script := slices.Concat(rapid.SliceOfN(rapid.SliceOf(steps[s]), 8, 8).Draw(t, "steps")...)
		second := (s == cloudMode || s == clusterAPIMode) && (*onlySecond || rapid.IntRange(0, 3).Draw(t, "second") == 3)
		rapid.SyncTest(t, func(t *rapid.T) {
			w := newWorld(t, s)
			if second {
				w.comeSecond()
			}
			w.play(bound, script)
		})
	})
}

// TestPromisesInRareSequences plays those that only the soak is likely to draw.
func TestPromisesInRareSequences(t *testing.T) {
	const orphan, restart = "set deletionPolicy Orphan on binding a", "the operator is down for 0s"
	play := func(s *strategy, names ...string) {
		synctest.Test(t, func(t *testing.T) { newWorld(t, s).play([]string{"a"}, stepsNamed(s, names...)) })
	}
	play(cloudMode, "delete binding a", orphan, "Git replaces a", "0s passes", restart)
	play(cloudMode, "delete binding a", orphan, "recreate pool a", "0s passes", restart)
	play(cloudMode, "create binding b", "create binding rival", "9s passes", "delete binding a", orphan, "0s passes",
		restart, "150ms passes", "create binding a", "delete binding rival")
	play(aks, "the scaler grows a", "the provider acts on a", "the scaler shrinks a", "the scaler shrinks a",
		"15s passes", "3s passes", "3s passes", "the provider reads a", "the scaler grows a", "delete binding a")

	playWithBoth := func(s *strategy, names ...string) {
		synctest.Test(t, func(t *testing.T) { newWorld(t, s).play(poolNames, stepsNamed(s, names...)) })
	}
	playWithBoth(aks, "recreate pool a", "the watch of agentPool sticks for 2s", "3s passes", "delete binding a")
	playWithBoth(clusterAPIMode,
		"the watch of Node sticks for 2s", "the scaler cordons a node of a", "delete binding a", "3s passes")
	playWithBoth(clusterAPIMode,
		"the watch of Machine sticks for 2s", "the scaler shrinks a", "delete binding a", "3s passes")
	playWithBoth(cloudMode, "delete the CRD", "0s passes", restart)
	playWithBoth(cloudMode, "delete Helm's record", "delete the CRD", "0s passes", restart)
	playWithBoth(cloudMode, "delete the CRD", "pause the Cluster", "the provider reads b between two scale-ups",
		"40s passes", "install the CRD")
	playWithBoth(clusterAPIMode, "delete binding b", "3s passes", "create binding rival", "delete the CRD")

	bindLate := func(s *strategy, bound []string, names ...string) {
		names = append([]string{"create binding a", "600ms passes", "delete Helm's record"}, names...)
		synctest.Test(t, func(t *testing.T) { newWorld(t, s).play(bound, stepsNamed(s, names...)) })
	}
	bindLate(cloudMode, []string{"b"}, "delete the CRD", restart, "15s passes")
	bindLate(clusterAPIMode, nil, "create binding rival", "delete the CRD", "40s passes")
}

func (w *world) play(bound []string, script []step) {
	defer w.kill()
	for _, name := range bound {
		w.createBinding(name)
	}
	w.run(5 * time.Second)
	for _, name := range poolNames {
		w.runProvider(name)
	}
	for _, next := range script {
		w.logf("%s", next.name)
		next.do(w)
	}
	w.settle()
}
