// Package why says whether a pod would make a bound pool grow, and what stands in the way if not.
package why

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// NotConsidered names the scheduling rules that play no part in an Answer.
const NotConsidered = "affinity between pods, topology spread, host ports, volumes that do not exist yet, " +
	"a StatefulSet's own claims (but see --pod), " +
	"attachment limits, resource claims, priority, and whatever admission adds to a pod in a file"

// builtIn scalers run in the cloud, whatever the binding says.
var builtIn = []v1alpha1.Scaler{v1alpha1.ScalerAKS, v1alpha1.ScalerGKE, v1alpha1.ScalerROSA}

// Verdict says whether a pool could grow for a pod.
type Verdict string

// The verdicts.
const (
	Yes Verdict = "Yes"
	No  Verdict = "No"
	// Unknown is for a pool whose nodes the scaler knows better than the operator does.
	Unknown Verdict = "Unknown"
)

// Answer is one pool's.
type Answer struct {
	Binding   string     `json:"binding"`
	CouldWake Verdict    `json:"couldWake"`
	Obstacles []Obstacle `json:"obstacles,omitempty"`
	Notes     []string   `json:"notes,omitempty"`
	// Autoscaler is the mode of the one that serves the pool, in a cluster that has two.
	Autoscaler v1alpha1.Mode `json:"autoscaler,omitempty"`
}

// Obstacle is one thing that stands in the way.
type Obstacle struct {
	// Kind is label, affinity, volume, taint, resource, tags, maximum, backoff or scaler.
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
}

func (a *Answer) block(kind, format string, args ...any) {
	a.CouldWake, a.Obstacles = No, append(a.Obstacles, Obstacle{Kind: kind, Detail: fmt.Sprintf(format, args...)})
}

func (a *Answer) note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// Explain goes by the binding's status, which is what the operator has told the scaler. The scaler is nil for
// a cloud's own autoscaler.
func Explain(subject *Subject, binding *v1alpha1.ScalerBinding, scaler scalers.Scaler) Answer {
	answer := Answer{Binding: binding.Name, CouldWake: Yes}
	if binding.Status.ObservedGeneration != binding.Generation {
		answer.note("the operator has yet to act on the binding's latest spec")
	}
	if capacity := binding.Status.Capacity; capacity != nil {
		f := newFit(&answer, subject, binding, scaler)
		f.checkLabels()
		f.checkTaints()
		f.checkScalersOwnRules()
		if answer.CouldWake != Yes {
			answer.Notes = append(answer.Notes, capacity.Notes...)
		}
	} else {
		answer.CouldWake = Unknown
		answer.note("the operator has no shape for its nodes, as with a cloud's own autoscaler, which knows them by itself")
	}
	notLooping := []string{v1alpha1.ReasonScalerStarting, v1alpha1.ReasonScalerStale, v1alpha1.ReasonPoolNotSeen}
	if own, ok := scaler.(scalers.BlockingReasoner); ok {
		notLooping = append(notLooping, own.BlockingReasons()...)
	}
	// In this mode it is Cluster API that adds the node.
	if binding.Status.Mode == v1alpha1.ModeClusterAPI {
		notLooping = append(notLooping, v1alpha1.ReasonPaused)
	}
	answer.checkScaler(binding, notLooping)
	return answer
}

func (a *Answer) checkScaler(binding *v1alpha1.ScalerBinding, notLooping []string) {
	status := &binding.Status
	size := status.Replicas
	if status.LinkedGroup != nil {
		size = status.LinkedGroup.Nodes
	}
	// Such a scaler never learns of the binding's maximum.
	unheeded := external(binding) && status.Mode == v1alpha1.ModeCloud && binding.Spec.MaxReplicas != nil
	if size != nil && status.MaxReplicas != nil && *size >= *status.MaxReplicas && !unheeded {
		under := ""
		if status.Schedule != nil && status.Schedule.Active != "" {
			under = " under schedule " + status.Schedule.Active
		}
		a.block("maximum", "it has %d nodes, and its maximum%s is %d", *size, under, *status.MaxReplicas)
	}

	ready, scaler := condition(binding, v1alpha1.ConditionReady), condition(binding, v1alpha1.ConditionScalerReady)
	// The message has a line for each reason but the first.
	said := "\n" + scaler.Reason + ": " + scaler.Message
	if _, rest, expires := strings.Cut(said, "\n"+v1alpha1.ReasonJoinTokenExpires+": "); expires {
		warning, _, _ := strings.Cut(rest, "\n")
		a.note("%s", warning)
	}
	_, backoff, backingOff := strings.Cut(said, "\n"+v1alpha1.ReasonBackingOff+": ")
	switch {
	case backingOff:
		a.block("backoff", "%s", backoff)
	case slices.Contains(notLooping, scaler.Reason):
		a.block("scaler", "%s: %s", scaler.Reason, scaler.Message)
	case external(binding):
		a.note("someone else runs the scaler, so this holds only if that works and reads what is published")
		if ready.Reason != v1alpha1.ReasonReady {
			a.note("the binding says %s: %s", ready.Reason, ready.Message)
		}
	case ready.Status == metav1.ConditionTrue:
	case status.Scaler == nil && !slices.Contains(builtIn, binding.Spec.Scaler):
		a.block("scaler", "%s: %s", ready.Reason, ready.Message)
	default:
		// The pool keeps its last good place in the scaler.
		a.note("the binding is not Ready (%s): %s", ready.Reason, ready.Message)
	}
}

// external counts a binding whose own scaler has yet to take over.
func external(binding *v1alpha1.ScalerBinding) bool {
	return binding.Spec.Scaler == v1alpha1.ScalerExternal || binding.Annotations[v1alpha1.ExternalAnnotation] != ""
}

func condition(binding *v1alpha1.ScalerBinding, kind string) metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(binding.Status.Conditions, kind),
		metav1.Condition{Reason: v1alpha1.ReasonPending, Message: "the operator has not reported on it"})
}
