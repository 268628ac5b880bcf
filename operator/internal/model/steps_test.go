package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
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

// freezeOrThawFleet creates or deletes a profile that freezes every binding.
func (w *world) freezeOrThawFleet() {
	if found := named[*v1alpha1.ClusterScalerProfile](w.management.objects, "incident"); found != nil {
		w.management.remove(user, found)
		return
	}
	created := &v1alpha1.ClusterScalerProfile{ObjectMeta: metav1.ObjectMeta{Name: "incident"}}
	created.Spec.Profile.Freeze = true
	w.management.put(user, created)
}

func (w *world) frozen(b *v1alpha1.ScalerBinding) bool {
	return b.Spec.Freeze || named[*v1alpha1.ClusterScalerProfile](w.management.objects, "incident") != nil
}

func (w *world) createBinding(name string) {
	if named[*v1alpha1.ScalerBinding](w.management.objects, name) != nil || w.uninstalling() {
		return
	}
	created := &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	created.Spec.PoolRef = v1alpha1.PoolReference{Kind: w.strategy.poolKind, Name: poolOf[name]}
	if created.Spec.Scaler = w.strategy.scaler; w.strategy != cloudMode {
		created.Spec.MinReplicas, created.Spec.MaxReplicas = new(int32(0)), new(int32(largestGroup))
	}
	w.management.put(user, created)
}

func (w *world) deleteBinding(name string) {
	w.management.remove(user, &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}})
}

func (w *world) pause(paused bool) {
	edit(w.management, user, clusterName, func(c *clusterv1.Cluster) { c.Spec.Paused = &paused })
}

func (w *world) paused() bool {
	return ptr.Deref(named[*clusterv1.Cluster](w.management.objects, clusterName).Spec.Paused, false)
}

func (w *world) setReach(to reach) {
	if w.reach != to && w.operator != nil {
		w.operator.enqueue(theRelease, 0)
	}
	w.reach = to
}

func userSteps(s *strategy) (steps weighted) {
	for _, name := range slices.Sorted(maps.Keys(poolOf)) {
		weight := map[string]int{"a": 4, "b": 2, "rival": 1}[name]
		steps.add(2*weight, "create binding "+name, func(w *world) { w.createBinding(name) })
		steps.add(2*weight, "delete binding "+name, func(w *world) { w.deleteBinding(name) })
	}
	change := func(what string, edit func(*v1alpha1.ScalerBindingSpec)) {
		steps.add(1, what+" binding a", func(w *world) { w.editBinding("a", edit) })
	}
	if !s.builtIn {
		change("freeze or thaw", func(spec *v1alpha1.ScalerBindingSpec) { spec.Freeze = !spec.Freeze })
		steps.add(1, "freeze or thaw the fleet", (*world).freezeOrThawFleet)
	}
	change("suspend or resume", func(spec *v1alpha1.ScalerBindingSpec) { spec.Suspend = !spec.Suspend })
	change("set deletionPolicy Orphan on", func(spec *v1alpha1.ScalerBindingSpec) {
		spec.DeletionPolicy = v1alpha1.DeletionPolicyOrphan
	})
	// Only a cloud's own autoscaler removes nodes to meet a maximum.
	steps.add(map[bool]int{false: 1, true: 5}[s.builtIn], "lower the maximum of binding a", func(w *world) {
		w.editBinding("a", func(spec *v1alpha1.ScalerBindingSpec) { spec.MaxReplicas = new(int32(2)) })
	})
	steps.add(1, "pause the Cluster", func(w *world) { w.pause(true) })
	steps.add(2, "unpause the Cluster", func(w *world) { w.pause(false) })
	steps.add(1, "recreate pool a", func(w *world) { w.createPool("a") })
	steps.add(1, "lose the status of binding a", func(w *world) {
		edit(w.management, user, "a", func(b *v1alpha1.ScalerBinding) { b.Status = v1alpha1.ScalerBindingStatus{} })
	})
	steps.add(1, "delete the CRD", (*world).deleteCRD)
	steps.add(4, "install the CRD", (*world).installCRD)
	if s.builtIn {
		return steps
	}
	steps.add(1, "delete the Deployment", func(w *world) {
		if deployment := w.deployment(); deployment != nil {
			w.scalerHost().remove(user, deployment)
		}
	})
	steps.add(1, "delete Helm's record", func(w *world) {
		w.recordDeleted = true
		for _, secret := range all[*corev1.Secret](w.scalerHost().objects) {
			w.scalerHost().remove(user, secret)
		}
	})
	return steps
}

func poolSteps(s *strategy) (steps weighted) {
	for _, name := range poolNames {
		weight := map[string]int{"a": 2, "b": 1}[name]
		steps.add(4*weight, "the scaler grows "+name, func(w *world) { w.grow(name) })
		steps.add(2*weight, "the scaler shrinks "+name, func(w *world) { w.shrink(name) })
		if !s.builtIn {
			steps.add(2*weight, "the scaler cordons a node of "+name, func(w *world) { w.cordon(name) })
		}
		if s != clusterAPIMode {
			steps.add(2*weight, "the provider reads "+name, func(w *world) { w.beginProviderPass(name) })
			steps.add(2*weight, "the provider acts on "+name, func(w *world) { w.runProvider(name) })
		}
		if s == cloudMode {
			// The handover period is there for this, which single steps seldom add up to.
			steps.add(3*weight, "the provider reads "+name+" between two scale-ups", func(w *world) {
				w.grow(name)
				w.beginProviderPass(name)
				w.grow(name)
			})
		}
		steps.add(weight, "Git sets the replicas of "+name, func(w *world) { w.chooseSize(name, false) })
		steps.add(weight, "Git drops the replicas of "+name, func(w *world) { w.dropReplicas(name) })
		steps.add(weight, "Git replaces "+name, func(w *world) { w.chooseSize(name, true) })
	}
	return steps
}

func troubleSteps(s *strategy) (steps weighted) {
	if s == cloudMode {
		for _, to := range []weather{fair, fair, fair, throttling, omitting, stale, slow} {
			steps.add(1, "the cloud is "+string(to), func(w *world) { w.cloud.with(func() { w.cloud.weather = to }) })
		}
	}
	for _, to := range []reach{up, up, up, down, knownDown} {
		steps.add(1, "the workload cluster is "+string(to), func(w *world) { w.setReach(to) })
	}
	for _, lasting := range []time.Duration{2 * time.Second, 25 * time.Second} {
		for _, kind := range append([]string{string(s.poolKind), "ScalerBinding"}, s.watched...) {
			steps.add(1, "the watch of "+kind+" sticks for "+lasting.String(), func(w *world) {
				w.watchStuckUntil[kind] = time.Now().Add(lasting)
			})
		}
		if !s.builtIn {
			steps.add(2, "the kubelet sticks for "+lasting.String(), func(w *world) {
				w.podsStuckUntil = time.Now().Add(lasting)
			})
		}
	}
	if !s.builtIn {
		steps.add(1, "a new pod starts beside the old", (*world).startPod)
	}
	return steps
}

// outsideSteps can also come in the middle of one of the operator's passes.
func outsideSteps(s *strategy) weighted {
	return slices.Concat(userSteps(s), poolSteps(s), troubleSteps(s))
}

var reconciled = rapid.SampledFrom([]string{"a", "b", "rival", theRelease})

func timeSteps() (steps weighted) {
	for _, duration := range []time.Duration{
		0, 150 * time.Millisecond, 600 * time.Millisecond,
		3 * time.Second, 9 * time.Second, 15 * time.Second, 40 * time.Second,
	} {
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

// drawTrap arms something to happen at one of the operator's requests.
func drawTrap(t *rapid.T, outside *rapid.Generator[step]) step {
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
		name, meanwhile = "a pass of "+other, func(w *world) { w.operator.catchUp(); _ = w.operator.reconcile(other) }
	}
	after, writesOnly := rapid.Bool().Draw(t, "after"), rapid.Bool().Draw(t, "writesOnly")
	skip := rapid.IntRange(0, 12).Draw(t, "skip")
	when := map[bool]string{false: "before", true: "after"}[after] +
		map[bool]string{false: " request", true: " write"}[writesOnly]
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
}

func anyStep(s *strategy) *rapid.Generator[step] {
	outside, passing := rapid.SampledFrom(outsideSteps(s)), rapid.SampledFrom(timeSteps())
	traps := rapid.Custom(func(t *rapid.T) step { return drawTrap(t, outside) })
	return rapid.OneOf(outside, outside, passing, passing, traps)
}

// stepsNamed returns steps as a failure prints them, but for traps.
func stepsNamed(s *strategy, names ...string) (script []step) {
	known := slices.Concat(outsideSteps(s), timeSteps())
	for _, name := range names {
		script = append(script, known[slices.IndexFunc(known, func(s step) bool { return s.name == name })])
	}
	return script
}
