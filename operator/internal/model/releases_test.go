package model

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// bothBound starts a world in which pools a and b are in the scaler.
func bothBound(t *testing.T, story func(Gomega, *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, cloudMode)
		defer w.kill()
		w.createBinding("a")
		w.createBinding("b")
		w.run(5 * time.Second)
		story(NewWithT(t), w)
	})
}

// TestDeletingTheCRD has its bindings go one at a time, as they do on a busy API server.
func TestDeletingTheCRD(t *testing.T) {
	for name, before := range map[string]func(*world){
		"beside a bound pool": func(*world) {},
		"beside a frozen pool": func(w *world) {
			w.editBinding("b", func(spec *v1alpha1.ScalerBindingSpec) { spec.Freeze = true })
			w.run(syncPeriod)
		},
		"while the operator is down": (*world).kill,
	} {
		t.Run(name, func(t *testing.T) {
			bothBound(t, func(g Gomega, w *world) {
				before(w)
				deployed := w.deployment()
				w.deleteCRD()
				for _, binding := range poolNames {
					w.run(deletionPace)
					g.Expect(named[*v1alpha1.ScalerBinding](w.management.objects, binding)).To(BeNil())
					g.Expect(w.deployment()).To(Equal(deployed))
				}
			})
		})
	}
}

func TestAFailedReadIsReturned(t *testing.T) {
	bothBound(t, func(g Gomega, w *world) {
		w.editBinding("b", func(spec *v1alpha1.ScalerBindingSpec) { spec.Freeze = true })
		w.operator.catchUp()
		w.reconcile("b")
		w.reach = down
		g.Expect(w.operator.reconcile(theRelease)).To(MatchError(errInjected))
	})
}
