package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// The promises that hold at every moment, by the words that start a failure:
//
//   - nodes lost: nothing that the operator writes makes a provider or a cloud remove a node.
//   - two parties: a scaler knows a pool only while the provider leaves its size alone, and not after an unbind.
//   - falsely Ready: a binding does not go on saying Ready while nothing scales its pool.
//   - wrongly uncordoned: a node keeps its cordon if the scaler has terminated it, or the user has cordoned it.
//   - cordon left: an unbind frees every running node that the scaler was removing.
//   - not restored: an unbind leaves the user's annotations, labels, tags and autoscaling, and nothing else but bounds.
//   - scaling stopped: deleting the CRD leaves each pool that was Ready with its scaler.

// story is what must be remembered of a pool to say whose fault something is.
type story struct {
	providerPass *providerPass
	// synced is when the provider last saw to the agent pool.
	synced time.Time

	// stripped is set from when someone else takes the mark off until it is back, or no scaler knows the pool.
	stripped bool
	// handedBack is set from when the operator takes the mark off until someone chooses a size.
	handedBack bool
	// floor is how many nodes the operator's last edit of the agent pool had to keep, until someone chooses a size.
	floor int32
	// chosen is the world's moment when someone last did.
	chosen int

	// orphanedBy has left the note that the scaler is to let go of the pool. Once someone erases that, only it knows.
	orphanedBy *operator
	noteErased bool
	// orphaned is set once a binding has gone without an unbind, and left its annotations.
	orphaned bool
	// scalingBefore is the agent pool's when the pool was last claimed.
	scalingBefore *bounds
	// switchedOff is set once the operator has since turned autoscaling off.
	switchedOff bool

	// leftRunning is set once the CRD has been deleted, and mustRunOn while that must change nothing for the pool.
	leftRunning, mustRunOn bool
}

// judge sees every write.
func (w *world) judge(manager string, before, after client.Object) {
	switch object := cmp.Or(after, before).(type) {
	case *clusterv1.MachinePool, *clusterv1.MachineDeployment:
		if before != nil && after != nil {
			w.judgePool(manager, asPool(before), asPool(after))
		}
	case *agentPool:
		if then, _ := before.(*agentPool); manager == theOperator {
			w.judgeAutoscaling(then, object)
		}
	case *corev1.Node:
		if then, _ := before.(*corev1.Node); manager == theOperator {
			w.judgeNode(then, object)
		}
	case *appsv1.Deployment:
		w.checkScalerKnowsOnlyMarkedPools()
		if then, _ := before.(*appsv1.Deployment); manager == theOperator && then != nil {
			w.judgeUpgrade(then)
		}
	case *v1alpha1.ScalerBinding:
		w.noteBinding(object)
	case *v1alpha1.ClusterScalerProfile:
		for _, b := range w.bindings() {
			w.noteBinding(b)
		}
	}
}

func (w *world) noteBinding(b *v1alpha1.ScalerBinding) {
	if w.frozen(b) && w.holds(b) {
		w.stories[poolOf[b.Name]].mustRunOn = false
	}
}

func (w *world) holds(b *v1alpha1.ScalerBinding) bool {
	return w.pool(poolOf[b.Name]).holder() == b.Name
}

func (w *world) judgePool(manager string, before, after *anyPool) {
	name, story := after.Name, w.stories[after.Name]
	w.logf("  %s writes pool %s: replicas %d of %d, marked %t, claim %t",
		manager, name, *after.replicas, w.cloud.size(name), after.marked(), after.claimed())
	switch {
	case after.noted() && !before.noted():
		story.orphanedBy, story.noteErased = w.operator, false
	case before.noted() && !after.noted():
		story.noteErased = manager != theOperator
	}
	if w.strategy == cloudMode {
		w.judgeMark(manager, before, after)
	}
	if manager != theOperator {
		story.mustRunOn = story.mustRunOn && (after.claimed() || !before.claimed())
		return
	}

	managed := w.strategy == gke || w.strategy == rosa
	if managed {
		w.judgeManagedPool(before, after)
	}
	switch within := after.bounds(); {
	case w.strategy != cloudMode && !managed && before.marked() != after.marked():
		w.t.Fatalf("two parties: the operator changed the mark of pool %s, which is not its to keep", name)
	case w.strategy == clusterAPIMode && *before.replicas != *after.replicas:
		w.t.Fatalf("nodes lost: the operator set the replicas of pool %s, which are the scaler's", name)
	case !ptr.Equal(within, before.bounds()) && (within == nil || within.Max < *after.replicas):
		w.t.Fatalf("nodes lost: the operator gave pool %s the bounds %v, which do not hold its %d replicas",
			name, within, *after.replicas)
	case story.mustRunOn && (before.marked() && !after.marked() || before.labelled() && !after.labelled()):
		w.t.Fatalf("scaling stopped: pool %s lost its mark or its label with the CRD", name)
	case after.claimed() && !before.claimed() && w.strategy.builtIn:
		story.scalingBefore, story.switchedOff, story.handedBack = w.agentPool(name).Scaling, false, false
	case before.claimed() && !after.claimed():
		holder := named[*v1alpha1.ScalerBinding](w.management.objects, before.holder())
		if w.uninstalling() || holder == nil || holder.Spec.DeletionPolicy == v1alpha1.DeletionPolicyOrphan {
			story.orphaned = true
		} else {
			w.judgeUnbind(after)
		}
	}
}

func (w *world) judgeMark(manager string, before, after *anyPool) {
	name, story := after.Name, w.stories[after.Name]
	unmarked := before.marked() && !after.marked()
	switch {
	case after.marked():
		story.stripped, story.handedBack = false, false
	case manager != theOperator:
		story.stripped = story.stripped || unmarked
	case *before.replicas != *after.replicas:
		w.t.Fatalf("nodes lost: the operator set the replicas of unmarked pool %s", name)
	case unmarked && *after.replicas < w.cloud.size(name):
		w.t.Fatalf("nodes lost: the operator unmarked pool %s with %d replicas, and its group has %d",
			name, *after.replicas, w.cloud.size(name))
	case unmarked:
		story.handedBack = true
	}
	w.checkScalerKnowsOnlyMarkedPools()
}

func (w *world) checkScalerKnowsOnlyMarkedPools() {
	for _, name := range poolNames {
		if w.strategy == cloudMode && !w.pool(name).marked() && !w.stories[name].stripped && w.knows(name) {
			w.t.Fatalf("two parties: the scaler knows pool %s, which is not marked", name)
		}
	}
}

// judgeAutoscaling holds the operator to the nodes that were there when its pass began. It cannot count later ones.
func (w *world) judgeAutoscaling(before, after *agentPool) {
	name, story := after.Name, w.stories[after.Name]
	w.logf("  %s sets the autoscaling of %s to %v, with %d nodes", theOperator, name, after.Scaling, w.cloud.size(name))
	story.switchedOff = after.Scaling == nil
	allowed := func(by *agentPool) int32 {
		if w.strategy == gke && by.Scaling == nil {
			return keptBy(*w.pool(name).replicas, w.inZones(name, w.moment))
		}
		return ptr.Deref(by.Scaling, bounds{Max: *w.pool(name).replicas}).Max
	}
	counted := count(w.cloud.groups[name].machines, func(m machine) bool { return m.running() && m.born < w.moment })
	if story.floor = min(counted, allowed(before)); story.chosen == w.moment {
		story.floor = 0
	}
	switch {
	case allowed(after) < story.floor:
		w.t.Fatalf("nodes lost: the operator set the autoscaling of pool %s to %v, which keeps %d of its %d nodes",
			name, after.Scaling, allowed(after), story.floor)
	case story.mustRunOn && after.Scaling == nil:
		w.t.Fatalf("scaling stopped: the autoscaling of pool %s was turned off with the CRD", name)
	}
}

func (w *world) judgeResize(name string, pass *providerPass, to int32) {
	if size := w.cloud.size(name); to < size && (pass.handedBack || to < pass.floor) {
		w.t.Fatalf("nodes lost: the provider shrank pool %s from %d to %d after the operator handed it back", name, size, to)
	}
}

func (w *world) judgeNode(before, after *corev1.Node) {
	w.logf("  %s frees node %s", theOperator, after.Name)
	drained := func(m machine) bool { return m.name == after.Name && m.drained }
	switch {
	case slices.ContainsFunc(w.cloud.groups[after.Labels[poolLabel]].machines, drained):
		w.t.Fatalf("wrongly uncordoned: node %s is shutting down", after.Name)
	case tainted(before, usersTaint.Key) && (!tainted(after, usersTaint.Key) || !after.Spec.Unschedulable):
		w.t.Fatalf("wrongly uncordoned: node %s has lost the user's cordon or taint", after.Name)
	}
}

// cordoned names a running node that has a taint or a cordon of the scaler's, if the pool has one.
func (w *world) cordoned(name string) string {
	for _, m := range w.cloud.groups[name].machines {
		node := w.node(m.name)
		if m.running() &&
			(tainted(node, deletionTaint, candidateTaint) || node.Spec.Unschedulable && !tainted(node, usersTaint.Key)) {
			return m.name
		}
	}
	return ""
}

func (w *world) judgeUnbind(target *anyPool) {
	name, story, behind := target.Name, w.stories[target.Name], w.cloud.groups[target.Name]
	annotations := maps.Clone(target.Annotations)
	for _, staying := range []string{
		clusterv1.AutoscalerMinSizeAnnotation, clusterv1.AutoscalerMaxSizeAnnotation, clusterv1.ReplicasManagedByAnnotation,
	} {
		delete(annotations, staying)
	}
	switch {
	case w.knows(name):
		w.t.Fatalf("two parties: the scaler still knows pool %s after its unbind", name)
	// The store keeps no owners of annotations, which is how a later binding knows those that an orphaned one left.
	case !story.orphaned && !maps.Equal(annotations, usersAnnotations), !maps.Equal(target.Labels, usersLabels):
		w.t.Fatalf("not restored: pool %s has the annotations %v and the labels %v", name, annotations, target.Labels)
	case target.marked() && (w.strategy == gke || w.strategy == rosa && story.switchedOff):
		w.t.Fatalf("not restored: pool %s is still marked", name)
	case w.strategy.builtIn:
		// The floor is 0 if someone has chosen a size since.
		story.handedBack = w.strategy != aks && story.switchedOff && story.floor > 0
		w.judgeRestoredAutoscaling(name)
	case target.marked() && behind.omitted:
		// A group that seems to have vanished is left as it is.
	case target.marked(), !maps.Equal(behind.tags, usersTags):
		w.t.Fatalf("not restored: pool %s (marked: %t) has the tags %v", name, target.marked(), behind.tags)
	case w.cordoned(name) != "":
		w.t.Fatalf("cordon left: on node %s, after the unbind of pool %s", w.cordoned(name), name)
	}
}

// judgeRestoredAutoscaling allows a maximum that was raised to hold the nodes.
func (w *world) judgeRestoredAutoscaling(name string) {
	then, now := w.stories[name].scalingBefore, w.agentPool(name).Scaling
	widened := then != nil && now != nil && now.Min == then.Min && now.Max > then.Max &&
		now.Max <= w.cloud.groups[name].most
	if !ptr.Equal(then, now) && !widened {
		w.t.Fatalf("not restored: pool %s had the autoscaling %v, and has %v", name, then, now)
	}
}

func (w *world) judgeUpgrade(before *appsv1.Deployment) {
	after := w.deployment()
	dropped := slices.DeleteFunc(slices.Clone(poolNames), func(name string) bool {
		return argumentFor(&before.Spec.Template.Spec, name) == "" ||
			after != nil && argumentFor(&after.Spec.Template.Spec, name) != ""
	})
	// With no record, one pool can be taken out only along with any that no binding describes.
	if w.recordDeleted && slices.ContainsFunc(dropped, func(name string) bool { return !w.stories[name].mustRunOn }) {
		return
	}
	for _, name := range dropped {
		if w.stories[name].mustRunOn {
			w.t.Fatalf("scaling stopped: pool %s left the scaler with the CRD", name)
		}
	}
}

// checkReady gives the operator a period in which it runs and can see everything.
func (w *world) checkReady() {
	informed := w.operator != nil && len(w.operator.events) == 0 && w.reach == up && !w.paused()
	for _, b := range w.bindings() {
		name := poolOf[b.Name]
		switch since, known := w.falselyReadySince[b.UID]; {
		case !informed || !ready(b) || w.scaledWithin(name) != nil && (w.strategy != cloudMode || w.pool(name).marked()):
			delete(w.falselyReadySince, b.UID)
		case !known:
			w.falselyReadySince[b.UID] = time.Now()
		case time.Since(since) > syncPeriod:
			w.t.Fatalf("falsely Ready: binding %s says so, and no scaler is in charge of pool %s", b.Name, name)
		}
	}
}
