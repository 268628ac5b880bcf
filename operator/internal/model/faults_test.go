package model

import (
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"
)

// knownFault is a way in which the operator breaks a promise today. The model excuses it, so that it can find others.
type knownFault struct {
	name     string
	strategy *strategy
	// steps are the shortest that show it, with both pools bound.
	steps   []string
	verdict string
}

var (
	restartDuringUninstall = &knownFault{
		name: "a restart forgets the pools whose bindings went with the CRD", strategy: cloudMode, verdict: "scaling stopped",
		steps: []string{"delete the CRD", "0s passes", "the operator is down for 0s"},
	}
	lateBindingDuringUninstall = &knownFault{
		name:     "a binding that has yet to join drops the pools whose bindings went with the CRD",
		strategy: clusterAPIMode, verdict: "scaling stopped",
		steps: []string{"delete binding b", "3s passes", "create binding rival", "delete the CRD"},
	}
)

// excuses reports whether a promise may be broken, given whether the fault's cause is present.
func (w *world) excuses(fault *knownFault, present bool) bool { return present && w.exposed != fault }

// verdictOf keeps a failure from the test.
type verdictOf struct {
	*testing.T
	verdict string
}

func (v *verdictOf) Fatalf(format string, args ...any) {
	v.verdict = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// TestKnownFaults fails once a fault is mended, so that its excuse goes with it.
func TestKnownFaults(t *testing.T) {
	for _, fault := range []*knownFault{
		restartDuringUninstall, lateBindingDuringUninstall,
	} {
		t.Run(fault.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				outcome, done := &verdictOf{T: t}, make(chan struct{})
				go func() {
					defer close(done)
					w := newWorld(outcome, fault.strategy)
					w.exposed = fault
					w.play(poolNames, stepsNamed(fault.strategy, fault.steps...))
				}()
				<-done
				NewWithT(t).Expect(outcome.verdict).To(HavePrefix(fault.verdict),
					"if this is mended, remove its excuse and move its steps to the rare sequences")
			})
		})
	}
}
