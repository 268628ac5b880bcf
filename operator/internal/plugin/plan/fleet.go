package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
)

// Fleet sums up a plan that has cluster-scoped objects. Clusters, pools and bindings are named namespace/name.
type Fleet struct {
	Objects []Object `json:"objects"`
	// Pools leaves out those that stay as their set has them.
	Pools []Pool `json:"pools"`
	// Scalers are in the order in which they would change.
	Scalers []Scaler `json:"scalers"`
	Freezes []Freeze `json:"freezes"`
	// Unusable are the Clusters whose layers could not be used.
	Unusable []Note `json:"unusable"`
	// Unknown are those that could not be planned in full, and Paused those for which nothing would be done yet.
	Unknown []Note `json:"unknown"`
	Paused  []Note `json:"paused"`
}

// Edit is what the Inputs do to an object.
type Edit string

// The Edits.
const (
	New       Edit = "New"
	Edited    Edit = "Edited"
	Unchanged Edit = "Unchanged"
	Deleted   Edit = "Deleted"
)

// Object is a set or a ClusterScalerProfile of the Inputs.
type Object struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Edit Edit   `json:"edit"`
	// Matched counts the pools of a set, and the Clusters of a profile.
	Matched int `json:"matched"`
}

// PoolAction is what a set would do about a pool.
type PoolAction string

// The PoolActions.
const (
	Bound      PoolAction = "Bound"
	Updated    PoolAction = "Updated"
	Kept       PoolAction = "Kept"
	Unbound    PoolAction = "Unbound"
	Overridden PoolAction = "Overridden"
	Waiting    PoolAction = "Waiting"
	Refused    PoolAction = "Refused"
)

// Pool is one that a set of the Inputs selects or has bound.
type Pool struct {
	Cluster string            `json:"cluster"`
	Kind    v1alpha1.PoolKind `json:"kind"`
	Name    string            `json:"name"`
	Set     string            `json:"set"`
	// Binding is in the pool's namespace.
	Binding string     `json:"binding,omitempty"`
	Action  PoolAction `json:"action"`
	Reason  string     `json:"reason,omitempty"`
	Message string     `json:"message,omitempty"`
	// Already is set for a refusal that the Inputs do not cause.
	Already bool `json:"already,omitempty"`
}

// Freeze is a binding that would be asked to hold still.
type Freeze struct {
	Binding string `json:"binding"`
	// Stopped is unset, and the rest says why, if its pool would not be taken out of the scaler.
	Stopped bool   `json:"stopped"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// Note says what is the matter with a Cluster.
type Note struct {
	Cluster string `json:"cluster"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// ReasonNotPlanned is that of a Cluster whose dry run did not end.
const ReasonNotPlanned = "NotPlanned"

// Edited reports whether any of the objects would change.
func (f *Fleet) Edited() bool {
	return slices.ContainsFunc(f.Objects, func(object Object) bool { return object.Edit != Unchanged })
}

// part is one Cluster's share of a plan.
type part struct {
	Plan
	Fleet
	namespace *namespace
	cluster   string
	layers    []*v1alpha1.ClusterScalerProfile
}

// planFleet gives each Cluster a dry run of its own, so that only a few are connected at once, and none holds up or
// fails the others.
func (p *Planner) planFleet(ctx context.Context, s *survey) *Plan {
	var parts []*part
	var workers errgroup.Group
	workers.SetLimit(p.Concurrency)
	for _, n := range s.sortedNamespaces() {
		base := sync.OnceValues(func() (*store, error) { return n.store(ctx, p.Live(), s.profiles) })
		affected := n.affected()
		for _, cluster := range slices.Sorted(maps.Keys(affected)) {
			one := &part{namespace: n, cluster: cluster, layers: s.layersOf(n, cluster)}
			parts = append(parts, one)
			workers.Go(func() error {
				objects, err := base()
				if err == nil {
					err = p.planCluster(ctx, one, objects, affected[cluster])
				}
				if err != nil {
					one.Unknown = []Note{{Cluster: one.name(), Reason: ReasonNotPlanned, Message: err.Error()}}
				}
				return nil
			})
		}
	}
	_ = workers.Wait() // Each error is in its part.
	return sum(s, parts)
}

func (p *Planner) planCluster(ctx context.Context, one *part, base *store, affected []string) error {
	if ctx.Err() != nil {
		return errors.New("the time was up before its turn; try a longer --timeout, or a higher --concurrency")
	}
	ctx, cancel := context.WithTimeout(ctx, p.ClusterTimeout)
	defer cancel()
	bindings, records, err := p.dryRun(ctx, one.namespace, base, affected)
	if err != nil {
		return err
	}
	return one.fill(bindings, records)
}

func (one *part) name() string { return one.namespace.name + "/" + one.cluster }

// fill says what a dry run has come to.
func (one *part) fill(bindings []v1alpha1.ScalerBinding, records []recorded) error {
	for _, record := range records {
		// As text, a fleet's Helm values take a fraction of the memory.
		for _, side := range []*any{&record.Before, &record.After} {
			if *side != nil {
				text, err := json.Marshal(*side)
				if err != nil {
					return err
				}
				*side = json.RawMessage(text)
			}
		}
		one.Changes = append(one.Changes, record.Change)
		if record.Kind == "HelmRelease" {
			one.addScaler(&record)
		}
	}
	for i := range bindings {
		b := &bindings[i]
		unread := one.note(&one.Unknown, b, unreadable...)
		one.note(&one.Unusable, b, v1alpha1.ReasonInvalidProfile, v1alpha1.ReasonProfileNotFound,
			v1alpha1.ReasonProfileNotAllowed)
		if cluster := one.namespace.clusters[one.cluster]; cluster != nil && pool.Paused(cluster) {
			one.note(&one.Paused, b, v1alpha1.ReasonPaused)
		}
		if one.namespace.unbound.Has(b.Name) {
			continue
		}
		if verdict, worthSaying := judge(b, one.namespace); worthSaying {
			if unread && slices.Contains(unreadable, verdict.Reason) {
				verdict.Refused, verdict.Waits = false, true
			}
			one.Verdicts = append(one.Verdicts, verdict)
		}
		one.addFreeze(b)
	}
	return nil
}

// note keeps the first condition, of any of the Cluster's bindings, that has one of the reasons.
func (one *part) note(notes *[]Note, b *v1alpha1.ScalerBinding, reasons ...string) (found bool) {
	condition, found := withReason(b, reasons...)
	if found && len(*notes) == 0 {
		*notes = []Note{{Cluster: one.name(), Reason: condition.Reason, Message: condition.Message}}
	}
	return found
}

func withReason(b *v1alpha1.ScalerBinding, reasons ...string) (metav1.Condition, bool) {
	for _, condition := range b.Status.Conditions {
		if slices.Contains(reasons, condition.Reason) {
			return condition, true
		}
	}
	return metav1.Condition{}, false
}

func (one *part) addFreeze(b *v1alpha1.ScalerBinding) {
	in := profile.Input{ClusterProfiles: one.layers, Name: b.ProfileName()}
	if own := one.namespace.profiles[in.Name]; own != nil {
		in.Profile = &own.Spec
	}
	if _, frozenBy := in.Layers(); len(frozenBy) == 0 && !b.Spec.Freeze {
		return
	}
	freeze := Freeze{Binding: b.Namespace + "/" + b.Name}
	if _, freeze.Stopped = withReason(b, v1alpha1.ReasonFrozen); !freeze.Stopped {
		why, found := withReason(b, v1alpha1.ReasonNotFrozen)
		if !found {
			why = readiness(b)
		}
		freeze.Reason, freeze.Message = why.Reason, why.Message
	}
	one.Freezes = append(one.Freezes, freeze)
}

func sum(s *survey, parts []*part) *Plan {
	fleet := &Fleet{
		Objects: s.objects, Pools: append([]Pool{}, s.pools...), Scalers: []Scaler{}, Freezes: []Freeze{},
		Unusable: []Note{}, Unknown: []Note{}, Paused: []Note{},
	}
	total := &Plan{Changes: append([]Change{}, s.changes...), Verdicts: []Verdict{}, Unseen: s.unseen, Fleet: fleet}
	for _, one := range parts {
		total.Changes, total.Verdicts = append(total.Changes, one.Changes...), append(total.Verdicts, one.Verdicts...)
		fleet.Scalers, fleet.Freezes = append(fleet.Scalers, one.Scalers...), append(fleet.Freezes, one.Freezes...)
		fleet.Unusable, fleet.Unknown = append(fleet.Unusable, one.Unusable...), append(fleet.Unknown, one.Unknown...)
		fleet.Paused = append(fleet.Paused, one.Paused...)
	}
	slices.SortStableFunc(fleet.Scalers, func(a, b Scaler) int {
		return cmp.Or(cmp.Compare(a.Rollout, b.Rollout), cmp.Compare(a.order, b.order))
	})
	// A set can write a binding that the operator then refuses.
	refusals := map[string]Verdict{}
	for _, verdict := range total.Verdicts {
		refusals[verdict.Binding] = verdict
	}
	for i := range fleet.Pools {
		entry := &fleet.Pools[i]
		namespace, _, _ := strings.Cut(entry.Name, "/")
		if verdict := refusals[namespace+"/"+entry.Binding]; verdict.Refused && entry.Action == Bound {
			entry.Action, entry.Reason, entry.Message = Refused, verdict.Reason, verdict.Message
		}
	}
	return total
}
