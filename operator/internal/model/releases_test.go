package model

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// bothBound starts a world in which pools a and b are in the scaler.
func bothBound(t *testing.T, story func(Gomega, *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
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
				edit(w.management, user, "scalerbindings.scalerbinding.dev", func(crd *metav1.PartialObjectMetadata) {
					crd.Finalizers, crd.DeletionTimestamp = []string{"customresourcecleanup.apiextensions.k8s.io"}, new(metav1.Now())
				})
				for _, binding := range poolNames {
					w.deleteBinding(binding)
					w.run(syncPeriod)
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
		g.Expect(w.operator.releases.Reconcile(context.Background(), releaseKey)).Error().To(MatchError(errInjected))
	})
}
