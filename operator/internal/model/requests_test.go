package model

import (
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"
)

func TestASettledBindingMakesNoRequest(t *testing.T) {
	frozen := []string{"the scaler cordons a node of a", "freeze or thaw binding a"}
	for _, c := range []struct {
		name     string
		strategy *strategy
		steps    []string
	}{
		{"in Cloud mode", cloudMode, nil},
		{"in ClusterAPI mode", clusterAPIMode, nil},
		{"with aks", aks, nil},
		{"frozen in Cloud mode", cloudMode, frozen},
		{"frozen in ClusterAPI mode", clusterAPIMode, frozen},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				requests := 0
				reconcileSettled := step{"a pass once all has settled", func(w *world) {
					w.settle()
					w.trap = &trap{spring: func(request func() error) error {
						requests++
						return request()
					}}
					w.reconcile("a")
				}}
				newWorld(t, c.strategy).play(poolNames, append(stepsNamed(c.strategy, c.steps...), reconcileSettled))
				NewWithT(t).Expect(requests).To(BeZero())
			})
		})
	}
}
