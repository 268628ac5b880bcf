package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// step is one thing that happens. Its name is all that is printed of it.
type step struct {
	name string
	do   func(*world)
}

func (s step) GoString() string { return s.name }

// weighted is a list in which a step comes as often as it is to be drawn.
type weighted []step

func (l *weighted) add(weight int, name string, do func(*world)) {
	*l = append(*l, slices.Repeat([]step{{name, do}}, weight)...)
}

func (w *world) editBinding(name string, change func(*v1alpha1.ScalerBindingSpec)) {
	edit(w.management, user, name, func(b *v1alpha1.ScalerBinding) { change(&b.Spec) })
}

func (w *world) createBinding(name string) {
	if named[*v1alpha1.ScalerBinding](w.management.objects, name) == nil {
		w.management.put(user, &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: v1alpha1.ScalerBindingSpec{
			PoolRef: v1alpha1.PoolReference{Kind: v1alpha1.PoolKindMachinePool, Name: poolOf[name]}, Scaler: v1alpha1.ScalerClusterAutoscaler,
		}})
	}
}

func (w *world) deleteBinding(name string) {
	w.management.remove(user, &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}})
}

func (w *world) pause(paused bool) {
	edit(w.management, user, clusterName, func(c *clusterv1.Cluster) { c.Spec.Paused = &paused })
}

func (w *world) setReach(to reach) {
	if w.reach != to && w.operator != nil {
		w.operator.enqueue(theRelease, 0)
	}
	w.reach = to
}

// chooseSize writes replicas as someone who means it, so that what follows is not the operator's doing.
func (w *world) chooseSize(name string, replace bool) {
	w.stories[name].handedBack = false
	w.editPool(git, name, func(p *clusterv1.MachinePool) {
		if p.Spec.Replicas = new(int32(2)); replace {
			p.Annotations = nil
		}
	})
}

func userSteps() (steps weighted) {
	for _, name := range slices.Sorted(maps.Keys(poolOf)) {
		weight := map[string]int{"a": 4, "b": 2, "rival": 1}[name]
		steps.add(2*weight, "create binding "+name, func(w *world) { w.createBinding(name) })
		steps.add(2*weight, "delete binding "+name, func(w *world) { w.deleteBinding(name) })
	}
	change := func(what string, edit func(*v1alpha1.ScalerBindingSpec)) {
		steps.add(1, what+" binding a", func(w *world) { w.editBinding("a", edit) })
	}
	change("freeze or thaw", func(spec *v1alpha1.ScalerBindingSpec) { spec.Freeze = !spec.Freeze })
	change("suspend or resume", func(spec *v1alpha1.ScalerBindingSpec) { spec.Suspend = !spec.Suspend })
	change("set deletionPolicy Orphan on", func(spec *v1alpha1.ScalerBindingSpec) { spec.DeletionPolicy = v1alpha1.DeletionPolicyOrphan })
	change("lower the maximum of", func(spec *v1alpha1.ScalerBindingSpec) { spec.MaxReplicas = new(int32(2)) })
	steps.add(1, "pause the Cluster", func(w *world) { w.pause(true) })
	steps.add(2, "unpause the Cluster", func(w *world) { w.pause(false) })
	steps.add(1, "recreate pool a", func(w *world) { w.createPool("a") })
	steps.add(1, "lose the status of binding a", func(w *world) {
		edit(w.management, user, "a", func(b *v1alpha1.ScalerBinding) { b.Status = v1alpha1.ScalerBindingStatus{} })
	})
	steps.add(1, "delete the Deployment", func(w *world) {
		if deployment := w.deployment(); deployment != nil {
			w.workload.remove(user, deployment)
		}
	})
	steps.add(1, "delete Helm's record", func(w *world) {
		for _, secret := range all[*corev1.Secret](w.workload.objects) {
			w.workload.remove(user, secret)
		}
	})
	return steps
}

func poolSteps() (steps weighted) {
	for _, name := range poolNames {
		weight := map[string]int{"a": 2, "b": 1}[name]
		steps.add(4*weight, "the scaler grows "+name, func(w *world) { w.scale(name, 2) })
		steps.add(weight, "the scaler shrinks "+name, func(w *world) { w.scale(name, -1) })
		steps.add(2*weight, "the provider reads "+name, func(w *world) { w.beginProviderPass(name) })
		steps.add(2*weight, "the provider acts on "+name, func(w *world) { w.beginProviderPass(name); w.finishProviderPass(name) })
		steps.add(weight, "Git sets the replicas of "+name, func(w *world) { w.chooseSize(name, false) })
		steps.add(weight, "Git drops the replicas of "+name, func(w *world) { w.editPool(git, name, dropReplicas) })
		steps.add(weight, "Git replaces "+name, func(w *world) { w.chooseSize(name, true) })
	}
	return steps
}

func troubleSteps() (steps weighted) {
	for _, to := range []weather{fair, fair, fair, throttling, omitting, stale, slow} {
		steps.add(1, "the cloud is "+string(to), func(w *world) { w.cloud.with(func() { w.cloud.weather = to }) })
	}
	for _, to := range []reach{up, up, up, down, knownDown} {
		steps.add(1, "the workload cluster is "+string(to), func(w *world) { w.setReach(to) })
	}
	for _, lasting := range []time.Duration{2 * time.Second, 25 * time.Second} {
		for _, kind := range []string{"MachinePool", "ScalerBinding", "Deployment"} {
			steps.add(1, "the watch of "+kind+" sticks for "+lasting.String(), func(w *world) { w.watchStuckUntil[kind] = time.Now().Add(lasting) })
		}
		steps.add(2, "the kubelet sticks for "+lasting.String(), func(w *world) { w.podsStuckUntil = time.Now().Add(lasting) })
	}
	steps.add(1, "a new pod starts beside the old", (*world).startPod)
	return steps
}

// outside are the steps that can also come in the middle of one of the operator's passes.
var outside = rapid.SampledFrom(slices.Concat(userSteps(), poolSteps(), troubleSteps()))

var reconciled = rapid.SampledFrom([]string{"a", "b", "rival", theRelease})

func timeSteps() (steps weighted) {
	for _, duration := range []time.Duration{0, 150 * time.Millisecond, 600 * time.Millisecond, 3 * time.Second, 9 * time.Second, 15 * time.Second, 40 * time.Second} {
		steps.add(2, duration.String()+" passes", func(w *world) { w.run(duration) })
	}
	for _, outage := range []time.Duration{0, 20 * time.Second} {
		steps.add(1, "the operator is down for "+outage.String(), func(w *world) {
			w.kill()
			w.restartAt = time.Now().Add(outage)
		})
	}
	return steps
}

// traps arm something to happen at one of the operator's requests.
var traps = rapid.Custom(func(t *rapid.T) step {
	var name string
	var failure error
	meanwhile := func(*world) {}
	switch rapid.IntRange(0, 3).Draw(t, "kind") {
	case 0:
		name, failure = "a failure", errInjected
	case 1:
		name, meanwhile = "a crash", func(*world) { panic(crash{}) }
	case 2:
		other := outside.Draw(t, "step")
		name, meanwhile = other.name, other.do
	default:
		other := reconciled.Draw(t, "pass")
		name, meanwhile = "a pass of "+other, func(w *world) { w.operator.catchUp(); w.operator.reconcile(other) }
	}
	after, writesOnly, skip := rapid.Bool().Draw(t, "after"), rapid.Bool().Draw(t, "writesOnly"), rapid.IntRange(0, 12).Draw(t, "skip")
	when := map[bool]string{false: "before", true: "after"}[after] + map[bool]string{false: " request", true: " write"}[writesOnly]
	return step{fmt.Sprintf("%s %d from now: %s", when, skip+1, name), func(w *world) {
		w.trap = &trap{writesOnly: writesOnly, skip: skip, spring: func(request func() error) error {
			if after {
				err := request()
				meanwhile(w)
				return cmp.Or(failure, err)
			}
			if meanwhile(w); failure != nil {
				return failure
			}
			return request()
		}}
	}}
})

var passing = rapid.SampledFrom(timeSteps())

var steps = rapid.OneOf(outside, outside, passing, passing, traps)
