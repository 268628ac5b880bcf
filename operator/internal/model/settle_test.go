package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// settle ends all trouble, and expects the operator to finish its work and then fall silent.
func (w *world) settle() {
	w.logf("all trouble ends")
	w.trap, w.restartAt, w.podsStuckUntil = nil, time.Time{}, time.Time{}
	clear(w.watchStuckUntil)
	w.cloud.with(func() { w.cloud.weather = fair })
	// The CRD must go without these.
	if !w.uninstalling() {
		w.setReach(up)
		w.pause(false)
		for _, name := range slices.Sorted(maps.Keys(poolOf)) {
			w.editBinding(name, func(spec *v1alpha1.ScalerBindingSpec) { spec.Suspend = false })
		}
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
			// On a bound pool in Cloud mode the provider would do the operator's work for it.
			bound := slices.ContainsFunc(w.bindings(), func(b *v1alpha1.ScalerBinding) bool {
				return poolOf[b.Name] == name && w.holds(b)
			})
			if w.strategy != cloudMode || !w.pool(name).marked() || !bound {
				w.runProvider(name)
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
	for _, b := range w.bindings() {
		name := poolOf[b.Name]
		expected := []string{v1alpha1.ReasonReady, v1alpha1.ReasonAboveMaximum}
		switch {
		case !w.holds(b):
			expected = []string{v1alpha1.ReasonPoolAlreadyBound}
		case w.frozen(b):
			expected = []string{v1alpha1.ReasonFrozen}
			if bound.Insert(name); w.cordoned(name) != "" {
				return fmt.Sprintf("node %s of frozen pool %s is cordoned", w.cordoned(name), name)
			}
		default:
			bound.Insert(name)
			scaled.Insert(name)
			if wanted, got := w.wantedBounds(b), w.scaledWithin(name); !ptr.Equal(got, &wanted) {
				return fmt.Sprintf("pool %s is scaled within %v rather than %v", name, got, wanted)
			}
		}
		says := ptr.Deref(meta.FindStatusCondition(b.Status.Conditions, v1alpha1.ConditionReady), metav1.Condition{})
		if deleted := !b.DeletionTimestamp.IsZero(); deleted || !slices.Contains(expected, says.Reason) {
			return fmt.Sprintf("binding %s (deleted: %t) says %s: %s", b.Name, deleted, says.Reason, says.Message)
		}
	}
	if w.uninstalling() {
		return ""
	}
	for _, name := range poolNames {
		story, target := w.stories[name], w.pool(name)
		forgotten := story.noteErased && story.orphanedBy != w.operator && len(bound) == 0
		// Deleting the CRD leaves the scaler, and in a paused Cluster the claim too.
		left := story.leftRunning && !bound.Has(name)
		switch {
		case !w.strategy.builtIn && w.knows(name) != scaled.Has(name) && !forgotten && !left:
			return fmt.Sprintf("the scaler knows pool %s: %t", name, w.knows(name))
		// Nothing but a binding makes the two agree on GKE.
		case *target.replicas != w.cloud.size(name) && (w.strategy != gke || bound.Has(name)):
			return fmt.Sprintf("pool %s has %d replicas, and its group %d", name, *target.replicas, w.cloud.size(name))
		case bound.Has(name) && target.marked() == (w.strategy == clusterAPIMode),
			bound.Has(name) != target.claimed() && !left, target.noted():
			return fmt.Sprintf("pool %s (bound: %t) has the annotations %v", name, bound.Has(name), target.Annotations)
		}
	}
	return ""
}

// wantedBounds are the binding's. Where a maximum under the size would cost nodes, it is raised to the size.
func (w *world) wantedBounds(b *v1alpha1.ScalerBinding) bounds {
	wanted := bounds{Max: ptr.Deref(b.Spec.MaxReplicas, largestGroup)}
	if w.strategy != cloudMode {
		wanted.Max = max(wanted.Max, w.cloud.size(poolOf[b.Name]))
	}
	return wanted
}
