package bindingset

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// State is how a set counts a pool. Those that are not Ready come first, in the order in which status names them.
type State int

const (
	// Stalled lasts until someone acts.
	Stalled State = iota
	// Progressing may pass by itself.
	Progressing
	// Deleting is for a pool that no longer matches, and whose binding has yet to go.
	Deleting
	// Suspended was asked for.
	Suspended
	// Ready is for a pool whose binding is.
	Ready
	// Kept is for a pool that no longer matches, and whose binding stays.
	Kept

	states
)

// Outcome is how one set counts one pool.
type Outcome struct {
	State State
	// Overridden is set if the pool is left to a binding that someone wrote, or to an older set.
	Overridden bool
	// These are set for a pool that is not Ready.
	Binding, Reason, Message string
}

func (d *decision) outcomes(write *Write) map[string]Outcome {
	all := map[string]Outcome{}
	if len(d.matching) > 0 {
		outcome := d.matched(write)
		for i, set := range d.matching {
			outcome.Overridden = i > 0 || d.written != nil
			all[set.Name] = outcome
		}
	}
	if _, counted := all[d.record.Set]; d.own == nil || counted || d.formerSet() == nil {
		return all
	}
	switch {
	// One that another set is about to adopt holds up the deletion of its own until then, but is never deleted.
	case d.doomed() && (d.present() || deleting(d.own) || write != nil):
		outcome := d.readiness(d.own)
		if outcome.State = Deleting; outcome.Reason == "" {
			outcome.Binding, outcome.Reason, outcome.Message = d.own.Name, v1alpha1.ReasonDeleting, "the binding has yet to go"
		}
		all[d.record.Set] = outcome
	case len(d.matching) == 0 && d.present() && !deleting(d.own):
		all[d.record.Set] = Outcome{State: Kept}
	}
	return all
}

// matched is the outcome of a pool that some set selects.
func (d *decision) matched(write *Write) Outcome {
	var name string
	if d.own != nil {
		name = d.own.Name
	}
	switch {
	case d.written != nil:
		outcome := d.readiness(d.written)
		if outcome.State != Ready {
			outcome.Message = "the pool is left to this binding, which someone wrote: " + outcome.Message
		}
		return outcome
	case d.problem != nil:
		return Outcome{State: Stalled, Binding: name, Reason: d.problem.Reason, Message: d.problem.Message}
	case d.own == nil || write != nil:
		return d.pending(name)
	}
	return d.readiness(d.own)
}

func (d *decision) pending(binding string) Outcome {
	if d.Cluster != nil && pool.Paused(d.Cluster) {
		return Outcome{
			State: Suspended, Binding: binding, Reason: v1alpha1.ReasonPaused,
			Message: fmt.Sprintf("Cluster %s is paused, so nothing is changed; unpause it to go on", d.Cluster.Name),
		}
	}
	return Outcome{
		State: Progressing, Binding: binding, Reason: v1alpha1.ReasonPending, Message: "the operator is working on it",
	}
}

func (d *decision) readiness(b *v1alpha1.ScalerBinding) Outcome {
	ready := meta.FindStatusCondition(b.Status.Conditions, v1alpha1.ConditionReady)
	// A paused Cluster's bindings keep their last status, but the template no longer reaches them.
	if ready == nil || b.Status.ObservedGeneration != b.Generation || d.Cluster != nil && pool.Paused(d.Cluster) {
		return d.pending(b.Name)
	}
	if ready.Status == metav1.ConditionTrue {
		return Outcome{State: Ready}
	}
	outcome := Outcome{State: Progressing, Binding: b.Name, Reason: ready.Reason, Message: ready.Message}
	if meta.IsStatusConditionTrue(b.Status.Conditions, v1alpha1.ConditionStalled) {
		outcome.State = Stalled
	} else if slices.Contains(askedFor, ready.Reason) {
		outcome.State = Suspended
	}
	return outcome
}

var askedFor = []string{v1alpha1.ReasonFrozen, v1alpha1.ReasonSuspended, v1alpha1.ReasonPaused}

// Key identifies a pool.
type Key struct {
	Namespace string
	Kind      v1alpha1.PoolKind
	Name      string
}

func (k Key) String() string { return fmt.Sprintf("%s %s/%s", k.Kind, k.Namespace, k.Name) }

// Ref is how a set's binding names the pool.
func (k Key) Ref() v1alpha1.PoolReference { return v1alpha1.PoolReference{Kind: k.Kind, Name: k.Name} }

// KeyOf returns a pool's.
func KeyOf(target *pool.Pool) Key {
	return Key{Namespace: target.GetNamespace(), Kind: target.Kind, Name: target.GetName()}
}

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Namespace, other.Namespace), cmp.Compare(k.Name, other.Name),
		cmp.Compare(k.Kind, other.Kind))
}
