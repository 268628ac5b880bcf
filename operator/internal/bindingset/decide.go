// Package bindingset decides what ScalerBindingSets do. It is pure: it holds no client and reads no clock.
//
// Decide looks at one pool, with all the sets, and returns at most one write of a binding. A Tally adds up its
// outcomes, and Status turns those into a set's status.
package bindingset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Kind is a set's.
const Kind = "ScalerBindingSet"

// Facts are all that a decision goes by. It changes none of them, so they may be shared with a cache.
type Facts struct {
	// Sets are all that exist.
	Sets []v1alpha1.ScalerBindingSet
	// Pool and Cluster are nil when they do not exist.
	Pool    *pool.Pool
	Cluster *clusterv1.Cluster
	// NamespaceLabels are needed only if some set has a namespaceSelector.
	NamespaceLabels map[string]string
	// Bindings are all that name the pool, in either way.
	Bindings []v1alpha1.ScalerBinding
	// Refused has the API server's answer to each write that it would refuse again, by the write's Digest.
	Refused map[string]string
	// Uninstalling is set while the sets' CRD is being deleted. It is needed only while a set is.
	Uninstalling bool
}

// Decision is what to do about one pool.
type Decision struct {
	// Write is nil when there is nothing to do.
	Write *Write
	// Outcomes are by the name of each set that counts the pool.
	Outcomes map[string]Outcome
}

// Write creates a binding if Before is nil, deletes it if After is, and otherwise patches it. It must fail if the
// binding has changed since it was read.
type Write struct {
	Before, After *v1alpha1.ScalerBinding
	Set, Why      string
	// Event, if it has a reason, is for the binding.
	Event Event
}

// Event is a warning.
type Event struct{ Reason, Note string }

// Digest is the same for each try of one write.
func (w *Write) Digest() string {
	if w.After == nil {
		return digest.Of(w.Before.UID)
	}
	return digest.Of(w.After.UID, w.After.Spec, w.After.Labels, w.After.Annotations, w.After.OwnerReferences)
}

// decision is a Decision in the making.
type decision struct {
	*Facts
	// own is the binding that a set made, and written the one that counts of those that someone wrote.
	own, written *v1alpha1.ScalerBinding
	record       record
	matching     []*v1alpha1.ScalerBindingSet
	// problem is why the pool's binding is not as the template has it.
	problem *problem.Problem
}

// Decide returns the next write for a pool, and how the sets are to count it.
func Decide(f *Facts) Decision {
	d := &decision{Facts: f}
	for i := range f.Bindings {
		switch b := &f.Bindings[i]; {
		case Made(b):
			d.own, d.record = b, recordOf(b)
		case d.written == nil || d.holds(b) || !d.holds(d.written) && b.Name < d.written.Name:
			d.written = b
		}
	}
	if d.present() {
		d.matching = matching(f)
	}
	write := d.next()
	if d.refused(write) {
		write = nil
	}
	return Decision{Write: write, Outcomes: d.outcomes(write)}
}

func (d *decision) next() *Write {
	switch {
	// clusterctl pauses a Cluster on both sides of a move, so what is missing meanwhile may be on its way.
	case d.Cluster != nil && (pool.Paused(d.Cluster) || pool.Moved(d.Cluster)):
		return nil
	case d.own == nil:
		return d.create()
	case deleting(d.own) || pool.Moved(d.own):
		return nil
	}
	if write := d.giveAway(); write != nil {
		return write
	}
	switch {
	case d.Pool == nil || d.Pool.Deleting():
		return d.deleteWithPool()
	case !d.present():
		return nil
	case d.written != nil && !d.inUse():
		return d.remove(fmt.Sprintf("ScalerBinding %s, which someone wrote, has its place", d.written.Name))
	case len(d.matching) > 0:
		return d.update()
	}
	return d.unmatched()
}

// present reports a pool that can be given a binding.
func (d *decision) present() bool {
	return d.Pool != nil && !d.Pool.Deleting() && !pool.Gone(d.Cluster)
}

func (d *decision) holds(b *v1alpha1.ScalerBinding) bool {
	return d.Pool != nil && d.Pool.HeldBy(b.Name)
}

// inUse reports whether deleting the set's binding could take the pool from a scaler. It has its finalizer from before
// its claim until a successor has no more need of it.
func (d *decision) inUse() bool {
	return slices.Contains(d.own.Finalizers, v1alpha1.Finalizer) || d.holds(d.own)
}

func deleting(object metav1.Object) bool { return !object.GetDeletionTimestamp().IsZero() }

// formerSet returns the set that the binding follows, if that exists.
func (d *decision) formerSet() *v1alpha1.ScalerBindingSet {
	for i := range d.Sets {
		if d.Sets[i].Name == d.record.Set {
			return &d.Sets[i]
		}
	}
	return nil
}

func (d *decision) refused(write *Write) bool {
	if write == nil || len(d.Refused) == 0 {
		return false
	}
	answer, found := d.Refused[write.Digest()]
	if found {
		d.problem = cmp.Or(d.problem, problem.New(v1alpha1.ReasonBindingRefused,
			"the API server refuses ScalerBinding %s; change the template, the pool's annotations or whatever else it "+
				"names: %s", cmp.Or(write.After, write.Before).Name, answer))
	}
	return found
}

func (d *decision) create() *Write {
	if len(d.matching) == 0 || d.written != nil {
		return nil
	}
	set := d.matching[0]
	spec := templateSpec(set, d.Pool)
	if d.problem = overrideBounds(&spec, d.Pool); d.problem != nil {
		return nil
	}
	empty := &v1alpha1.ScalerBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: d.Pool.GetNamespace(), Name: Name(spec.PoolRef)},
	}
	return &Write{After: d.follow(empty, set, &spec), Set: set.Name, Why: "Created a binding for a pool that matches"}
}

// follow returns a binding as a set wants it. With no spec, it keeps the one that it has but for the safeguards.
func (d *decision) follow(
	live *v1alpha1.ScalerBinding, set *v1alpha1.ScalerBindingSet, spec *v1alpha1.ScalerBindingSpec,
) *v1alpha1.ScalerBinding {
	after, given, metadata := live.DeepCopy(), record{Set: set.Name, Spec: d.record.Spec}, &set.Spec.Template.Metadata
	if spec != nil {
		after.Spec, given.Spec = *spec, specDigest(*spec)
	}
	given.Safeguards = mergeSafeguards(&after.Spec, new(templateSpec(set, d.Pool)), &live.Spec, d.record.Safeguards)
	given.Labels = copyTemplated(&after.Labels, d.record.Labels, metadata.Labels)
	given.Annotations = copyTemplated(&after.Annotations, d.record.Annotations, metadata.Annotations)
	after.Labels[v1alpha1.SetLabel], after.Labels[clusterv1.ClusterNameLabel] = set.Name, d.Pool.ClusterName
	given.writeTo(after)
	setOwners(after, set, d.Pool)
	return after
}

// update brings the binding in line with the oldest set that selects its pool. Where that cannot be done, a freeze
// still reaches it.
func (d *decision) update() *Write {
	set, live := d.matching[0], &d.own.Spec
	spec := templateSpec(set, d.Pool)
	d.problem = overrideBounds(&spec, d.Pool)
	wanted := &spec
	switch fixed := immutableChange(live, &spec); {
	case d.problem != nil:
		wanted = nil
	case fixed == "":
	case !d.inUse():
		return d.remove("it holds no pool, and is made again with " + fixed)
	default:
		d.problem = problem.New(v1alpha1.ReasonImmutableField,
			"the template has %s, which ScalerBinding %s cannot be changed to, so it goes on as it is; put the template "+
				"back, or delete that binding, which hands the pool back, and the set makes a new one", fixed, d.own.Name)
		if spec.Mode = live.Mode; spec.Scaler != live.Scaler {
			wanted = nil
		}
	}
	write := d.patch(d.follow(d.own, set, wanted), set)
	if d.refused(write) {
		return d.patch(d.follow(d.own, set, nil), set)
	}
	return write
}

// immutableChange describes the part of a wanted spec that the API would not let a binding be changed to.
func immutableChange(live, wanted *v1alpha1.ScalerBindingSpec) string {
	fromExternal := live.Scaler == v1alpha1.ScalerExternal && wanted.Scaler != live.Scaler
	switch {
	case live.Scaler != wanted.Scaler && !fromExternal:
		return "scaler " + string(wanted.Scaler)
	case live.Mode == wanted.Mode || fromExternal && wanted.Mode == "":
		return ""
	case wanted.Mode == "":
		return "no mode"
	}
	return "mode " + string(wanted.Mode)
}

func (d *decision) patch(after *v1alpha1.ScalerBinding, set *v1alpha1.ScalerBindingSet) *Write {
	before := d.own
	sameSpec := digest.Of(before.Spec) == digest.Of(after.Spec)
	if sameSpec && maps.Equal(before.Labels, after.Labels) && maps.Equal(before.Annotations, after.Annotations) &&
		slices.EqualFunc(before.OwnerReferences, after.OwnerReferences,
			func(a, b metav1.OwnerReference) bool { return a.UID == b.UID }) {
		return nil
	}
	write := &Write{Before: before, After: after, Set: set.Name, Why: "Brought the binding in line with its set"}
	if d.record.Kept || d.record.Set != set.Name {
		write.Why = "Adopted the binding, since its pool matches"
	}
	live := specDigest(before.Spec)
	unguarded := slices.ContainsFunc(safeguards, func(guard safeguard) bool {
		return slices.Contains(d.record.Safeguards, guard.name) && !guard.on(&before.Spec) && guard.on(&after.Spec)
	})
	if unguarded || live != d.record.Spec && live != specDigest(after.Spec) {
		write.Event = Event{"EditReverted", fmt.Sprintf(
			"%s %s put back its own spec; to give this pool other bounds, annotate %s with %s or %s, and for anything "+
				"else write a ScalerBinding for it, which takes over",
			Kind, set.Name, d.Pool, v1alpha1.MinReplicasAnnotation, v1alpha1.MaxReplicasAnnotation)}
	}
	return write
}

// unmatched serves a binding whose pool no set selects.
func (d *decision) unmatched() *Write {
	if d.record.Kept {
		return nil
	}
	if d.doomed() {
		return d.remove("its pool no longer matches or its set is being deleted, and unmatchedPolicy is Delete")
	}
	after, kept := d.own.DeepCopy(), d.record
	kept.Kept = true
	kept.writeTo(after)
	delete(after.Labels, v1alpha1.SetLabel)
	dropOwners(after)
	write := &Write{Before: d.own, After: after, Set: kept.Set, Why: "Kept the binding, which no set selects any more"}
	if set := d.formerSet(); set != nil && !deleting(set) {
		write.Event = Event{"Unmatched", fmt.Sprintf(
			"%s no longer matches %s %s, and goes on scaling as it is; put its labels back, or delete this binding",
			d.Pool, Kind, set.Name)}
	}
	return write
}

// doomed reports whether unmatchedPolicy has the binding deleted. One that a written binding is to take over from is
// spared, since deleting it would hand the pool back.
func (d *decision) doomed() bool {
	set := d.formerSet()
	return set != nil && set.Spec.UnmatchedPolicy == v1alpha1.UnmatchedPolicyDelete && !d.record.Kept &&
		!d.Uninstalling && d.written == nil
}

// deleteWithPool passes over a binding that was restored before its pool, and so has yet to be adopted.
func (d *decision) deleteWithPool() *Write {
	set := d.formerSet()
	if d.record.Kept || set == nil || !ownedBy(d.own, Kind, set.UID) && (!deleting(set) || !d.doomed()) {
		return nil
	}
	return d.remove("its pool is deleted")
}

func (d *decision) remove(why string) *Write {
	return &Write{Before: d.own, Set: d.record.Set, Why: "Deleted the binding, since " + why}
}

// giveAway makes an ordinary binding of one that someone has applied their own manifest over.
func (d *decision) giveAway() *Write {
	applied := appliedFields(d.own)
	if applied == nil {
		return nil
	}
	after := d.own.DeepCopy()
	keepOnly(after, applied, &d.record)
	delete(after.Labels, v1alpha1.SetLabel)
	delete(after.Annotations, v1alpha1.MadeByAnnotation)
	dropOwners(after)
	return &Write{
		Before: d.own, After: after, Set: d.record.Set, Why: "Let go of the binding, since someone has applied their own",
	}
}
