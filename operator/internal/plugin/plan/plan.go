// Package plan runs the real controllers against a live cluster with a Writer that records each change and makes none,
// to show what they would do.
package plan

import (
	"context"
	"slices"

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
}

// Make works out the plan. Live and config must both be unable to write.
func Make(
	ctx context.Context, live client.Client, config *rest.Config, options *app.Options, in *Inputs,
) (*Plan, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r, err := newDryRun(ctx, live, config, options, in)
	if err != nil {
		return nil, err
	}
	bindings, err := r.run(ctx)
	if err != nil {
		return nil, err
	}

	plan := &Plan{Changes: r.recorder.sorted(), Verdicts: []Verdict{}}
	for i := range bindings {
		if verdict, worthSaying := judge(&bindings[i], r.applied, in); worthSaying {
			plan.Verdicts = append(plan.Verdicts, verdict)
		}
	}
	return plan, nil
}

// passing are the reasons of a binding that is served as it asks, or will be without anyone's help.
var passing = []string{
	v1alpha1.ReasonWaitingForProvider, v1alpha1.ReasonScalerStarting, v1alpha1.ReasonScalerStale,
	v1alpha1.ReasonFrozen, v1alpha1.ReasonSuspended, v1alpha1.ReasonPaused,
}

func judge(binding *v1alpha1.ScalerBinding, files *applied, in *Inputs) (_ Verdict, worthSaying bool) {
	ready := readiness(binding)
	// One that is not in the files counts only if they would change how it does.
	bystander := !slices.ContainsFunc(in.Bindings, func(given v1alpha1.ScalerBinding) bool {
		return given.Name == binding.Name
	})
	if ready.Reason == v1alpha1.ReasonReady || bystander && ready.Reason == files.reasons[binding.Name] {
		return Verdict{}, false
	}
	verdict := Verdict{Binding: binding.Namespace + "/" + binding.Name, Reason: ready.Reason, Message: ready.Message}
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
