// Package model drives the real controllers through random interleavings of all that can act on a pool, on a simulated
// clock. Everything around them is a stand-in that lives in memory.
package model

import (
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestPromises(t *testing.T) {
	suite.Seed(t, 500)
	// Little is ever live, so the usual pace would spend much of the time collecting.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	rapid.Check(t, func(t *rapid.T) {
		bound := rapid.SliceOfNDistinct(rapid.SampledFrom(poolNames), 0, len(poolNames), rapid.ID).Draw(t, "bound")
		// rapid favours short lists, and the deep states need long ones.
		script := slices.Concat(rapid.SliceOfN(rapid.SliceOf(steps), 8, 8).Draw(t, "steps")...)
		play(t, bound, script)
	})
}

// TestPromisesInRareSequences plays those that only the soak is likely to draw.
func TestPromisesInRareSequences(t *testing.T) {
	known := slices.Concat(userSteps(), poolSteps(), timeSteps())
	for _, names := range [][]string{
		{"delete binding a", "set deletionPolicy Orphan on binding a", "Git replaces a", "0s passes", "the operator is down for 0s"},
		{"delete binding a", "set deletionPolicy Orphan on binding a", "recreate pool a", "0s passes", "the operator is down for 0s"},
		{
			"create binding b", "create binding rival", "9s passes", "delete binding a", "set deletionPolicy Orphan on binding a", "0s passes",
			"the operator is down for 0s", "150ms passes", "create binding a", "delete binding rival",
		},
	} {
		var script []step
		for _, name := range names {
			script = append(script, known[slices.IndexFunc(known, func(s step) bool { return s.name == name })])
		}
		rapid.MakeFuzz(func(t *rapid.T) { play(t, []string{"a"}, script) })(t, make([]byte, 1024))
	}
}

func play(t *rapid.T, bound []string, script []step) {
	rapid.SyncTest(t, func(t *rapid.T) {
		w := newWorld(t)
		defer w.kill()
		for _, name := range bound {
			w.createBinding(name)
		}
		w.run(5 * time.Second)
		for _, next := range script {
			w.logf("%s", next.name)
			next.do(w)
		}
		w.settle()
	})
}
