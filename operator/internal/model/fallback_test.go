package model

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

const (
	provisionTimeAnnotation = "cluster.x-k8s.io/autoscaling-options-maxnodeprovisiontime"
	usualProvisionTime      = 15 * time.Minute
	launchFailed, launching = "InstanceProvisionFailed", "InstanceProvisionStarted"
)

// TestPromisesInAFallback gives pool a Machines that fail or are slow. Beside the usual promises, "machine lost" holds:
// the operator writes no Machine, and the autoscaler can remove none sooner than it would have without the operator.
func TestPromisesInAFallback(t *testing.T) {
	suite.Seed(t, 60)
	outside, passing := rapid.SampledFrom(fallbackSteps()), rapid.SampledFrom(timeSteps())
	traps := rapid.Custom(func(t *rapid.T) step { return drawTrap(t, outside) })
	steps := rapid.OneOf(outside, outside, passing, passing, traps)
	rapid.Check(t, func(t *rapid.T) {
		script := slices.Concat(rapid.SliceOfN(rapid.SliceOf(steps), 6, 6).Draw(t, "steps")...)
		rapid.SyncTest(t, func(t *rapid.T) { newWorld(t, clusterAPIMode).playFallback(script...) })
	})
}

func TestAFallbackSparesASlowMachineBesideAFailedOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		newWorld(t, clusterAPIMode).playFallback(step{"the pool is held", func(w *world) {
			w.addWaiting(launching)
			w.run(time.Minute)
			w.removeUnregistered()
			NewWithT(t).Expect(w.pool("a").Annotations).To(HaveKeyWithValue(provisionTimeAnnotation, "10s"))
			NewWithT(t).Expect(w.waiting("a")).To(HaveLen(2))
		}})
	})
}

// playFallback starts with a Machine that has just failed.
func (w *world) playFallback(script ...step) {
	w.management.changed = func(manager string, before, after client.Object) {
		if w.changed(manager, before, after); manager == theOperator {
			w.judgeFallback(before, after)
		}
	}
	whole := []step{{"a Machine fails", func(w *world) { w.askForFallback(); w.addWaiting(launchFailed) }}}
	for _, next := range script {
		whole = append(whole, step{next.name, func(w *world) { next.do(w); w.removeUnregistered() }})
	}
	w.play(poolNames, append(whole, step{"all instances come", func(w *world) {
		w.trap = nil
		w.endWaiting(len(w.waiting("a")))
		w.setRollingOut(metav1.ConditionFalse)
		w.settle()
		if target := w.pool("a"); target.Annotations[provisionTimeAnnotation] != "" && !w.stories["a"].leftRunning {
			w.t.Fatalf("not restored: pool a has the annotations %v", target.Annotations)
		}
	}}))
}

func (w *world) judgeFallback(before, after client.Object) {
	if _, machine := before.(*clusterv1.Machine); machine {
		w.t.Fatalf("machine lost: the operator wrote Machine %s", before.GetName())
	}
	if target := asPool(after); target != nil && target.Annotations[provisionTimeAnnotation] != "" &&
		target.bounds().Min < *target.replicas {
		w.t.Fatalf("machine lost: pool %s has a short provision time, and room to shrink", target.Name)
	}
}

func fallbackSteps() (steps weighted) {
	for _, next := range outsideSteps(clusterAPIMode) {
		if strings.HasPrefix(next.name, "Git") || strings.HasPrefix(next.name, "recreate") {
			// Cluster API removes these first from a pool that someone resizes.
			steps.add(1, next.name, func(w *world) { w.endWaiting(len(w.waiting("a"))); next.do(w) })
		} else {
			steps = append(steps, next)
		}
	}
	steps.add(8, "binding a gets a failedMachineTimeout", (*world).askForFallback)
	steps.add(10, "a Machine fails", func(w *world) { w.addWaiting(launchFailed) })
	steps.add(10, "a Machine is slow", func(w *world) { w.addWaiting(launching) })
	steps.add(5, "a Machine gets its instance", func(w *world) { w.endWaiting(1) })
	steps.add(5, "the provider tries again", func(w *world) {
		for _, waiting := range w.waiting("a") {
			edit(w.management, provider, waiting.Name, func(m *clusterv1.Machine) { m.Status.Conditions[0].Reason = launching })
		}
	})
	steps.add(3, "a rollout begins", func(w *world) { w.setRollingOut(metav1.ConditionTrue) })
	steps.add(5, "the rollout ends", func(w *world) { w.setRollingOut(metav1.ConditionFalse) })
	return steps
}

func (w *world) askForFallback() {
	w.editBinding("a", func(spec *v1alpha1.ScalerBindingSpec) {
		spec.ClusterAutoscaler = &v1alpha1.ClusterAutoscalerOptions{FailedMachineTimeout: "10s"}
	})
}

func (w *world) setRollingOut(status metav1.ConditionStatus) {
	edit(w.management, provider, "a", func(deployment *clusterv1.MachineDeployment) {
		deployment.Status.Conditions = []metav1.Condition{{Type: clusterv1.RollingOutCondition, Status: status}}
	})
}

// waiting returns a pool's Machines that have no instance.
func (w *world) waiting(name string) []*clusterv1.Machine {
	return slices.DeleteFunc(all[*clusterv1.Machine](w.management.objects), func(m *clusterv1.Machine) bool {
		return m.Spec.ProviderID != "" || m.Labels[clusterv1.MachineDeploymentNameLabel] != name
	})
}

// addWaiting has the scaler grow pool a by a Machine that gets no instance.
func (w *world) addWaiting(reason string) {
	if within := w.scaledWithin("a"); within == nil || *w.pool("a").replicas >= within.Max {
		return
	}
	w.editPool(theScaler, "a", func(p *anyPool) { *p.replicas++ })
	added := &clusterv1.Machine{ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: fmt.Sprint("waiting-", w.management.version),
		Labels: map[string]string{clusterv1.ClusterNameLabel: clusterName, clusterv1.MachineDeploymentNameLabel: "a"},
	}}
	added.Status.Conditions = []metav1.Condition{
		{Type: clusterv1.MachineInfrastructureReadyCondition, Status: metav1.ConditionFalse, Reason: reason},
	}
	w.management.put(provider, added)
}

// endWaiting lets the provider put running machines in the place of the first few.
func (w *world) endWaiting(count int) {
	waiting := w.waiting("a")
	for _, m := range waiting[:min(count, len(waiting))] {
		w.management.remove(provider, m)
	}
}

// removeUnregistered does as the autoscaler, which cannot tell a failed Machine from a slow one.
func (w *world) removeUnregistered() {
	for _, m := range w.waiting("a") {
		target, within, age := w.pool("a"), w.scaledWithin("a"), time.Since(m.CreationTimestamp.Time)
		if within == nil || *target.replicas <= within.Min ||
			age <= v1alpha1.Duration(target.Annotations[provisionTimeAnnotation]).Or(usualProvisionTime) {
			continue
		}
		if age <= usualProvisionTime {
			w.t.Fatalf("machine lost: the autoscaler removes Machine %s after only %s", m.Name, age)
		}
		w.management.remove(theScaler, m)
		w.editPool(theScaler, "a", func(p *anyPool) { *p.replicas-- })
	}
}
