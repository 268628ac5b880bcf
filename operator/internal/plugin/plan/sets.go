package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/config/crd"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// mostWrites is more than a pool needs: a refused write and its fallback, or a deletion and a creation.
const mostWrites = 5

// decidePools asks the operator's own decision about each pool that a planned set selects or has bound.
func (s *survey) decidePools(n *namespace, planned sets.Set[string], matched map[string]int) error {
	if planned.Len() == 0 {
		return nil
	}
	byRef := map[v1alpha1.PoolReference][]v1alpha1.ScalerBinding{}
	for _, b := range n.bindings {
		byRef[b.Spec.PoolRef] = append(byRef[b.Spec.PoolRef], *b)
	}
	for _, target := range n.pools {
		f := &bindingset.Facts{
			Sets: s.sets, Pool: target, Cluster: n.clusters[target.ClusterName], NamespaceLabels: n.labels,
			Refused: map[string]string{},
		}
		for _, ref := range target.References() {
			f.Bindings = append(f.Bindings, byRef[ref]...)
		}
		entry := Pool{
			Cluster: n.name + "/" + target.ClusterName, Kind: target.Kind, Name: n.name + "/" + target.GetName(),
		}
		own := n.bindings[bindingset.Name(target.References()[0])]
		if own != nil && bindingset.Made(own) {
			entry.Set = bindingset.SetOf(own)
		}
		owner, outcomes := entry.Set, bindingset.Decide(f).Outcomes
		for _, name := range sets.List(planned) {
			outcome, counted := outcomes[name]
			if counted && outcome.State != bindingset.Kept && outcome.State != bindingset.Deleting {
				matched[name]++
			}
			// The set that has its way explains the pool best.
			if counted && (!planned.Has(entry.Set) || outcomes[entry.Set].Overridden && !outcome.Overridden) {
				entry.Set = name
			}
		}
		switch {
		case !planned.Has(entry.Set):
			continue
		case s.setsHidden && owner != "" && !planned.Has(owner) && own.Labels[v1alpha1.SetLabel] != "":
			entry.Binding, entry.Action = own.Name, Overridden
			entry.Message = fmt.Sprintf("it follows %s %s, which you may not read", bindingset.Kind, owner)
		default:
			if err := s.decidePool(n, f, &entry); err != nil {
				return err
			}
		}
		if entry.Action != "" {
			s.pools = append(s.pools, entry)
		}
	}
	return nil
}

func (s *survey) decidePool(n *namespace, f *bindingset.Facts, entry *Pool) error {
	now := *f
	now.Sets, now.Bindings = s.liveSets, slices.Clone(f.Bindings)
	var d bindingset.Decision
	for range mostWrites {
		if d = bindingset.Decide(f); d.Write == nil {
			break
		}
		write := d.Write
		if write.After != nil {
			faults, err := crd.ValidateSpec("ScalerBinding", &write.After.Spec)
			if err != nil {
				return err
			}
			if len(faults) > 0 {
				f.Refused[write.Digest()] = faults.ToAggregate().Error()
				continue
			}
		}
		s.perform(n, f, write, entry)
	}

	switch outcome, counted := d.Outcomes[entry.Set]; {
	case entry.Action == Unbound || entry.Action == Kept:
	case outcome.Overridden:
		entry.Action = Overridden
		entry.Binding, entry.Message = overrider(f, &d)
	case counted && slices.Contains(setsOwnReasons, outcome.Reason):
		entry.Action, entry.Binding, entry.Reason, entry.Message = Refused, outcome.Binding, outcome.Reason, outcome.Message
		entry.Already = bindingset.Decide(&now).Outcomes[entry.Set].Reason == entry.Reason
	case entry.Action == "" && f.Cluster != nil && pool.Paused(f.Cluster):
		resumed := *f
		resumed.Cluster = f.Cluster.DeepCopy()
		resumed.Cluster.Spec.Paused, resumed.Cluster.Annotations = nil, nil
		if write := bindingset.Decide(&resumed).Write; write != nil {
			entry.Action, entry.Binding = Waiting, cmp.Or(write.After, write.Before).Name
			entry.Reason, entry.Message = v1alpha1.ReasonPaused, "its Cluster is paused, so nothing is changed until that ends"
		}
	}
	return nil
}

var setsOwnReasons = []string{
	v1alpha1.ReasonInvalidAnnotation, v1alpha1.ReasonImmutableField, v1alpha1.ReasonBindingRefused,
}

// RefusedBySet reports a pool whose binding the Inputs would keep its set from writing.
func (p *Pool) RefusedBySet() bool { return !p.Already && slices.Contains(setsOwnReasons, p.Reason) }

// perform makes a set's write in the namespace, as the API server would.
func (s *survey) perform(n *namespace, f *bindingset.Facts, write *bindingset.Write, entry *Pool) {
	// Before points into the Facts, which change here.
	before, after := write.Before.DeepCopy(), write.After
	entry.Binding = cmp.Or(after, before).Name
	s.changes = append(s.changes, Change{
		Kind: "ScalerBinding", Name: n.name + "/" + entry.Binding, Before: written(before), After: written(after),
	})
	f.Bindings = slices.DeleteFunc(f.Bindings, func(b v1alpha1.ScalerBinding) bool { return b.Name == entry.Binding })
	switch {
	case after == nil:
		entry.Action = Unbound
		_, entry.Message, _ = strings.Cut(write.Why, ", since ")
		if len(before.Finalizers) == 0 {
			delete(n.bindings, before.Name)
			return
		}
		n.unbound.Insert(before.Name)
		before.DeletionTimestamp = new(metav1.Now())
		f.Bindings = append(f.Bindings, *before)
		return
	case before == nil:
		entry.Action, entry.Message = Bound, ""
	case !bindingset.Made(after):
		entry.Action, entry.Message = Overridden, "someone has applied their own manifest over its binding"
	case after.Labels[v1alpha1.SetLabel] == "":
		entry.Action, entry.Message = Kept, "no set selects it any more, and its binding goes on as it is"
		// Nothing changes for its scaler.
		f.Bindings, n.bindings[after.Name] = append(f.Bindings, *after), after
		return
	case before.Labels[v1alpha1.SetLabel] != after.Labels[v1alpha1.SetLabel]:
		entry.Action, entry.Message = Updated, fmt.Sprintf("%s %s adopts its binding", bindingset.Kind, write.Set)
	default:
		entry.Action = Updated
		entry.Message = cmp.Or(strings.Join(change.Diff(before.Spec, after.Spec), ", "), "its labels or annotations")
	}
	n.write(after)
	f.Bindings = append(f.Bindings, *after)
}

// written returns the parts of a binding that a set writes, or nil.
func written(b *v1alpha1.ScalerBinding) any {
	if b == nil {
		return nil
	}
	fields := change.Fields{Spec: b.Spec}
	fields.Metadata.Labels, fields.Metadata.Annotations = b.Labels, maps.Clone(b.Annotations)
	delete(fields.Metadata.Annotations, corev1.LastAppliedConfigAnnotation)
	return fields
}

// overrider says who has a pool in a set's place.
func overrider(f *bindingset.Facts, d *bindingset.Decision) (binding, why string) {
	var theirs []string
	for i := range f.Bindings {
		if !bindingset.Made(&f.Bindings[i]) {
			theirs = append(theirs, f.Bindings[i].Name)
		}
	}
	if len(theirs) > 0 {
		return slices.Min(theirs), fmt.Sprintf("ScalerBinding %s, which someone wrote, has it", slices.Min(theirs))
	}
	for name, outcome := range d.Outcomes {
		if !outcome.Overridden && outcome.State != bindingset.Deleting {
			why = fmt.Sprintf("the older %s %s has it", bindingset.Kind, name)
		}
	}
	return bindingset.Name(f.Pool.References()[0]), why
}
