// Package plan runs the real controllers against a live cluster with a Writer that records each change and makes none,
// to show what they would do.
package plan

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
)

// Plan is what applying some objects would come to.
type Plan struct {
	Changes  []Change  `json:"changes"`
	Verdicts []Verdict `json:"verdicts"`
	// Unseen says what the user may not read, and what the plan assumes in its place.
	Unseen []string `json:"unseen,omitempty"`
	// Fleet is set if the Inputs have cluster-scoped objects.
	Fleet *Fleet `json:"fleet,omitempty"`
	// AfterUninstall is set if a scaler that the operator did not install holds a binding up.
	AfterUninstall *Preview `json:"afterUninstall,omitempty"`
}

// Change is what would be written to one thing. Before is nil for a thing that is new, and After for one that would go.
type Change struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Before any    `json:"before"`
	After  any    `json:"after"`
	// SecondAutoscaler is the mode of the cluster's second autoscaler, for a write that is that one's.
	SecondAutoscaler v1alpha1.Mode `json:"secondAutoscaler,omitempty"`
}

// Verdict is what a binding would say, if that is anything but Ready.
type Verdict struct {
	Binding string `json:"binding"`
	// Refused is set unless the binding would be served as it asks, now or once something that is under way has happened.
	Refused bool `json:"refused"`
	// Waits is set if it would cause writes that cannot be shown yet.
	Waits   bool   `json:"waits"`
	Reason  string `json:"reason"`
	Message string `json:"message"`

	// migrating is set for a binding that goes on as an external one meanwhile.
	migrating bool
}

// Reader reads the management cluster, and cannot write to it.
type Reader interface {
	client.Client
	// Denied returns a read that was refused, which the controllers would take for something to wait for.
	Denied() error
}

// Planner makes plans. Config must be unable to write.
type Planner struct {
	// Live returns a Reader for one dry run.
	Live    func() Reader
	Config  *rest.Config
	Options *app.Options
	Scope   Scope
	// Concurrency is how many of a fleet's clusters are planned at once, and ClusterTimeout how long each may take.
	Concurrency    int
	ClusterTimeout time.Duration

	// uninstalled has the scalers that the operator did not install count as gone.
	uninstalled bool
}

// Make works out the plan.
func (p *Planner) Make(ctx context.Context, in *Inputs) (*Plan, error) {
	s, err := newSurvey(ctx, p.Live(), p.Scope, in)
	if err != nil {
		return nil, err
	}
	if in.ForFleet() {
		return p.planFleet(ctx, s), nil
	}
	plan := &Plan{Changes: []Change{}, Verdicts: []Verdict{}, Unseen: s.unseen}
	for _, n := range s.sortedNamespaces() {
		base, err := n.store(ctx, p.Live(), s.profiles)
		if err != nil {
			return nil, err
		}
		affected := slices.Concat(slices.Collect(maps.Values(n.affected()))...)
		slices.Sort(affected)
		bindings, records, err := p.dryRun(ctx, n, base, affected)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			plan.Changes = append(plan.Changes, record.Change)
		}
		for i := range bindings {
			if verdict, worthSaying := judge(&bindings[i], n); worthSaying {
				plan.Verdicts = append(plan.Verdicts, verdict)
			}
		}
	}
	return plan, p.preview(ctx, in, plan)
}

// dryRun returns some bindings as they would end up, and the writes on the way.
func (p *Planner) dryRun(
	ctx context.Context, n *namespace, base *store, affected []string,
) ([]v1alpha1.ScalerBinding, []recorded, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	live := p.Live()
	view := &applied{overlay: newOverlay(live, base), namespace: n.name, affected: affected}
	r, err := newDryRun(ctx, live, p.Config, p.Options, view)
	if err != nil {
		return nil, nil, err
	}
	if p.uninstalled {
		hideOtherScalers(r.releases)
	}
	bindings, err := r.run(ctx)
	return bindings, r.recorder.sorted(), cmp.Or(live.Denied(), err)
}

// unreadable are the reasons of a binding for which a plan cannot tell what would change.
var unreadable = []string{v1alpha1.ReasonClusterUnreachable, v1alpha1.ReasonCloudUnavailable}

// passing are the reasons of a binding that is served as it asks, or will be without anyone's help.
var passing = []string{
	v1alpha1.ReasonWaitingForProvider, v1alpha1.ReasonScalerStarting, v1alpha1.ReasonScalerStale,
	v1alpha1.ReasonFrozen, v1alpha1.ReasonSuspended, v1alpha1.ReasonPaused,
}

func judge(binding *v1alpha1.ScalerBinding, files *namespace) (_ Verdict, worthSaying bool) {
	ready := readiness(binding)
	verdict := Verdict{Binding: binding.Namespace + "/" + binding.Name, Reason: ready.Reason, Message: ready.Message}
	verdict.migrating = binding.Annotations[v1alpha1.ExternalAnnotation] != ""
	// One that is not in the files counts only if they would change how it does.
	asBefore := !files.named.Has(binding.Name) && ready.Reason == files.reasons[binding.Name]
	switch {
	case asBefore && slices.Contains(unreadable, ready.Reason) && files.editedProfiles.Has(binding.ProfileName()):
		// The edit is not to blame, and reaches the scaler later.
		verdict.Waits = true
		return verdict, true
	case asBefore || ready.Reason == v1alpha1.ReasonReady:
		return Verdict{}, false
	}
	held := ready.Reason == v1alpha1.ReasonPaused || ready.Reason == v1alpha1.ReasonSuspended
	verdict.Waits = held && files.edited.Has(binding.Name) ||
		!held && !meta.IsStatusConditionTrue(binding.Status.Conditions, v1alpha1.ConditionBound)
	verdict.Refused = ready.Status != metav1.ConditionTrue && !slices.Contains(passing, ready.Reason)
	// Ready has the first failure only, and one that passes can hide one that does not.
	for _, condition := range binding.Status.Conditions {
		if !verdict.Refused && condition.Status == metav1.ConditionFalse && condition.Reason != v1alpha1.ReasonPending &&
			!slices.Contains(passing, condition.Reason) {
			verdict.Refused, verdict.Reason, verdict.Message = true, condition.Reason, condition.Message
		}
	}
	return verdict, true
}

func readiness(binding *v1alpha1.ScalerBinding) metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(binding.Status.Conditions, v1alpha1.ConditionReady),
		metav1.Condition{Reason: v1alpha1.ReasonPending})
}
