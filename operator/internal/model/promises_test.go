package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// story is what must be remembered of a pool to say whose fault something is.
type story struct {
	// stripped is set from when someone else takes the mark off until it is back, or no scaler knows the pool.
	stripped bool
	// handedBack is set from when the operator takes the mark off until someone chooses a size.
	handedBack   bool
	providerPass *providerPass
	// orphanedBy has left the note that the scaler is to let go of the pool. Once someone erases that, only it knows.
	orphanedBy *operator
	noteErased bool
}

func noted(target *pool.Pool) bool { return target.GetAnnotations()[v1alpha1.OrphanedAnnotation] != "" }

func (w *world) judgeWrite(manager string, before, after *pool.Pool) {
	name, story := after.GetName(), w.stories[after.GetName()]
	w.logf("  %s writes pool %s: replicas %d of %d, marked %t, claim %t", manager, name, after.Replicas(), w.cloud.size(name), after.Marked(), after.Claim() != nil)
	switch {
	case noted(after) && !noted(before):
		story.orphanedBy, story.noteErased = w.operator, false
	case noted(before) && !noted(after):
		story.noteErased = manager != pool.FieldManager
	}
	unmarked := before.Marked() && !after.Marked()
	switch {
	case after.Marked():
		story.stripped, story.handedBack = false, false
	case manager != pool.FieldManager:
		story.stripped = story.stripped || unmarked
	case before.Replicas() != after.Replicas():
		w.t.Fatalf("nodes lost: the operator set the replicas of unmarked pool %s", name)
	case unmarked && after.Replicas() < w.cloud.size(name):
		w.t.Fatalf("nodes lost: the operator unmarked pool %s with %d replicas, and its group has %d", name, after.Replicas(), w.cloud.size(name))
	case unmarked:
		story.handedBack = true
	}
}

func (w *world) judgeResize(name string, pass *providerPass) {
	if size := w.cloud.size(name); pass.handedBack && pass.replicas < size {
		w.t.Fatalf("nodes lost: the provider shrank pool %s from %d to %d after the operator handed it back", name, size, pass.replicas)
	}
}

// known returns the pools that a scaler knows, or will know when its pod starts.
func (w *world) known() sets.Set[string] {
	known := sets.New[string]()
	if deployment := w.deployment(); deployment != nil {
		known = sets.KeySet(maximaOf(&deployment.Spec.Template.Spec))
	}
	for _, pod := range all[*corev1.Pod](w.workload.objects) {
		known = known.Union(sets.KeySet(maximaOf(&pod.Spec)))
	}
	return known
}

func (w *world) checkScalerKnowsOnlyMarkedPools() {
	known := w.known()
	for _, target := range all[*clusterv1.MachinePool](w.management.objects) {
		if known.Has(target.Name) && !pool.From(target).Marked() && !w.stories[target.Name].stripped {
			w.t.Fatalf("two parties: the scaler knows pool %s, which is not marked", target.Name)
		}
	}
}

// settle ends all trouble, and expects the operator to finish its work and then fall silent.
func (w *world) settle() {
	w.logf("all trouble ends")
	w.trap, w.restartAt, w.podsStuckUntil = nil, time.Time{}, time.Time{}
	clear(w.watchStuckUntil)
	w.setReach(up)
	w.cloud.with(func() { w.cloud.weather = fair })
	w.pause(false)
	for _, name := range slices.Sorted(maps.Keys(poolOf)) {
		w.editBinding(name, func(spec *v1alpha1.ScalerBindingSpec) { spec.Suspend = false })
	}

	// Backing off, and waiting for a competing writer to stop, each take a good many periods.
	const patience, quiet = 80, 2
	var unfinished string
	for period, quietFor := 0, 0; quietFor < quiet; period++ {
		if period == patience {
			w.t.Fatalf("never settles: %s", cmp.Or(unfinished, "the operator keeps writing"))
		}
		writes := w.writes
		w.run(syncPeriod)
		for _, name := range poolNames {
			w.finishProviderPass(name)
			// On a marked pool the provider would do the operator's work for it.
			if !w.pool(name).Marked() || w.pool(name).Claim() == nil {
				w.beginProviderPass(name)
				w.finishProviderPass(name)
			}
		}
		if quietFor++; w.unfinished() != "" || w.writes != writes {
			quietFor, unfinished = 0, w.unfinished()
		}
	}
}

// unfinished says what is left to do, if anything is.
func (w *world) unfinished() string {
	bound, scaled := sets.New[string](), sets.New[string]()
	for _, b := range all[*v1alpha1.ScalerBinding](w.management.objects) {
		target := w.pool(poolOf[b.Name])
		expected := []string{v1alpha1.ReasonReady, v1alpha1.ReasonAboveMaximum}
		switch {
		case !target.HeldBy(b.Name):
			expected = []string{v1alpha1.ReasonPoolAlreadyBound}
		case b.Spec.Freeze:
			expected = []string{v1alpha1.ReasonFrozen}
			bound.Insert(target.GetName())
		default:
			bound.Insert(target.GetName())
			scaled.Insert(target.GetName())
		}
		ready := ptr.Deref(meta.FindStatusCondition(b.Status.Conditions, v1alpha1.ConditionReady), metav1.Condition{})
		if !slices.Contains(expected, ready.Reason) || !b.DeletionTimestamp.IsZero() {
			return fmt.Sprintf("binding %s (deleted: %t) says %s: %s", b.Name, !b.DeletionTimestamp.IsZero(), ready.Reason, ready.Message)
		}
	}
	known := w.known()
	for name, story := range w.stories {
		if story.noteErased && story.orphanedBy != w.operator && len(bound) == 0 {
			known.Delete(name)
		}
	}
	if !known.Equal(scaled) {
		return fmt.Sprintf("the scaler knows %v rather than %v", sets.List(known), sets.List(scaled))
	}
	for _, name := range poolNames {
		switch target := w.pool(name); {
		case target.Replicas() != w.cloud.size(name):
			return fmt.Sprintf("pool %s has %d replicas, and its group %d", name, target.Replicas(), w.cloud.size(name))
		case bound.Has(name) && !target.Marked(), bound.Has(name) != (target.Claim() != nil), noted(target):
			return fmt.Sprintf("pool %s (bound: %t) has the annotations %v", name, bound.Has(name), target.GetAnnotations())
		}
	}
	return ""
}
