package model

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// These promises hold, beside the usual ones, for as long as someone else's autoscaler scales both pools:
//
//   - two parties: the operator takes no mark off, gives its own scaler no pool, and frees no node.
//   - lapsed: a pool keeps its claim until its binding is deleted, and its capacity and tags unless that was deleted
//     while it said external.

// TestPromisesInAMigration starts with external bindings, and ends with the operator's own autoscaler.
func TestPromisesInAMigration(t *testing.T) {
	suite.Seed(t, 150)
	steps := map[*strategy]*rapid.Generator[step]{}
	for _, s := range []*strategy{cloudMode, clusterAPIMode} {
		outside, passing := rapid.SampledFrom(migrationSteps(s)), rapid.SampledFrom(timeSteps())
		traps := rapid.Custom(func(t *rapid.T) step { return drawTrap(t, outside) })
		steps[s] = rapid.OneOf(outside, outside, passing, passing, traps)
	}
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom([]*strategy{cloudMode, clusterAPIMode, cloudMode}).Draw(t, "strategy")
		script := slices.Concat(rapid.SliceOfN(rapid.SliceOf(steps[s]), 8, 8).Draw(t, "steps")...)
		rapid.SyncTest(t, func(t *rapid.T) {
			m := &migration{world: newWorld(t, s), released: sets.New[string](), tagged: sets.New[string]()}
			m.play(nil, slices.Concat([]step{{"the old scaler runs", m.begin}}, script,
				[]step{{"uninstall the old scaler", (*world).uninstallOldScaler}}))
		})
	})
}

func migrationSteps(s *strategy) weighted {
	// The API refuses a freeze, and the others would put the old scaler or the bindings out of the picture.
	steps := slices.DeleteFunc(outsideSteps(s), func(next step) bool {
		return slices.ContainsFunc([]string{"create ", "freeze", "CRD"}, func(word string) bool {
			return strings.Contains(next.name, word)
		})
	})
	for _, name := range slices.Sorted(maps.Keys(poolOf)) {
		weight := map[string]int{"a": 8, "b": 4, "rival": 1}[name]
		steps.add(weight, "create external binding "+name, func(w *world) { w.createExternalBinding(name) })
		steps.add(weight, "change the scaler of binding "+name, func(w *world) { w.changeScaler(name) })
	}
	steps.add(2, "uninstall the old scaler", (*world).uninstallOldScaler)
	return steps
}

func oldScaler() *appsv1.Deployment {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "theirs"}}
	deployment.Spec.Template.Spec.Containers = []corev1.Container{{Image: "example.com/cluster-autoscaler:v1.34.0"}}
	return deployment
}

func (w *world) oldScalerRuns() bool { return w.workload.objects.get(keyOf(oldScaler())) != nil }

func (w *world) createExternalBinding(name string) {
	if w.oldScalerRuns() && named[*v1alpha1.ScalerBinding](w.management.objects, name) == nil {
		created := &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
		created.Spec.PoolRef = v1alpha1.PoolReference{Kind: w.strategy.poolKind, Name: poolOf[name]}
		created.Spec.Scaler = v1alpha1.ScalerExternal
		if w.strategy == clusterAPIMode {
			created.Spec.MinReplicas, created.Spec.MaxReplicas = new(int32(0)), new(int32(largestGroup))
		}
		w.management.put(user, created)
	}
}

func (w *world) changeScaler(name string) {
	w.editBinding(name, func(spec *v1alpha1.ScalerBindingSpec) { spec.Scaler = w.strategy.scaler })
}

// uninstallOldScaler first changes every binding, since one that stayed external would rightly say Ready.
func (w *world) uninstallOldScaler() {
	for _, name := range slices.Sorted(maps.Keys(poolOf)) {
		w.changeScaler(name)
	}
	for _, name := range poolNames {
		w.cloud.groups[name].autoscaling = nil
	}
	w.workload.remove(user, oldScaler())
}

// migration is a world with the promises above.
type migration struct {
	*world
	// released are the pools of the bindings that were deleted while external, and tagged those that have had our tags.
	released, tagged sets.Set[string]
}

func (m *migration) begin(w *world) {
	w.management.changed, w.workload.changed = m.changed, m.changed
	w.workload.put(user, oldScaler())
	for _, name := range poolNames {
		w.cloud.groups[name].autoscaling = &bounds{Max: largestGroup}
		w.createExternalBinding(name)
	}
	w.run(5 * time.Second)
}

func (m *migration) changed(manager string, before, after client.Object) {
	if b, ok := after.(*v1alpha1.ScalerBinding); ok && !b.DeletionTimestamp.IsZero() &&
		b.Spec.Scaler == v1alpha1.ScalerExternal {
		m.released.Insert(poolOf[b.Name])
	}
	if m.oldScalerRuns() {
		m.judgeBesideOldScaler(manager, before, after)
	}
	then, now := asPool(before), asPool(after)
	if manager != theOperator || now == nil || now.claimed() || !keepsMark(then) {
		m.world.changed(manager, before, after)
		return
	}
	// This unbind is not one that hands the pool back.
	if m.stories[now.Name].orphaned = true; m.strategy == cloudMode && then.marked() && !now.marked() {
		m.t.Fatalf("two parties: pool %s lost a mark that an external scaler may need", now.Name)
	}
	m.operator.events = append(m.operator.events, [2]client.Object{before, after})
}

// keepsMark reports a claim for an external scaler, or one that has adopted the mark that was left for it.
func keepsMark(target *anyPool) bool {
	var claim struct {
		External    bool
		AdoptedMark string
	}
	err := json.Unmarshal([]byte(target.Annotations[v1alpha1.ClaimAnnotation]), &claim)
	return err == nil && (claim.External || claim.AdoptedMark != "")
}

func (m *migration) judgeBesideOldScaler(manager string, before, after client.Object) {
	for _, name := range poolNames {
		var tagged bool
		m.cloud.with(func() { tagged = len(m.cloud.groups[name].tags) > len(usersTags) })
		switch {
		case m.knows(name):
			m.t.Fatalf("two parties: the operator's scaler knows pool %s while the old one runs", name)
		case tagged:
			m.tagged.Insert(name)
		case m.tagged.Has(name) && !m.released.Has(name):
			m.t.Fatalf("lapsed: the tags of pool %s", name)
		}
	}
	if manager != theOperator {
		return
	}
	if node, ok := after.(*corev1.Node); ok {
		m.t.Fatalf("two parties: the operator freed node %s, which the old scaler is removing", node.Name)
	}
	then, now := asPool(before), asPool(after)
	if now == nil {
		return
	}
	const cpu = "capacity.cluster-autoscaler.kubernetes.io/cpu"
	switch holder := named[*v1alpha1.ScalerBinding](m.management.objects, then.holder()); {
	case then.marked() && !now.marked():
		m.t.Fatalf("two parties: the operator unmarked pool %s while the old scaler runs", now.Name)
	case then.claimed() && !now.claimed() && holder != nil && holder.DeletionTimestamp.IsZero():
		m.t.Fatalf("lapsed: the claim of pool %s", now.Name)
	case then.Annotations[cpu] != "" && now.Annotations[cpu] == "" && !m.released.Has(now.Name):
		m.t.Fatalf("lapsed: the capacity of pool %s", now.Name)
	}
}
