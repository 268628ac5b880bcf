package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// unreported is the state of a cluster whose bindings have yet to say anything of the current revision.
const unreported v1alpha1.RolloutState = "Unreported"

// precedence says which of its bindings' states a cluster has.
var precedence = []v1alpha1.RolloutState{
	v1alpha1.RolloutFailed, v1alpha1.RolloutUpdating, v1alpha1.RolloutWaiting, unreported, v1alpha1.RolloutSoaking,
	v1alpha1.RolloutUpdated, v1alpha1.RolloutPassedOver,
}

// outOfReach are the reasons of a binding whose scaler can neither be updated nor judged.
var outOfReach = []string{v1alpha1.ReasonClusterUnreachable, v1alpha1.ReasonUnsafeKubeconfig, v1alpha1.ReasonFrozen}

// member is a cluster that a rollout governs.
type member struct {
	*Cluster
	name   string
	stage  int
	layers string
	// reports has one for each binding.
	reports []v1alpha1.BindingRollout
	// BindingRollout is the report that speaks for the cluster.
	v1alpha1.BindingRollout
}

// hear sums up the bindings. With an operator given, only its word counts that a cluster is up to date.
func (m *member) hear(profile, operator string) {
	m.reports = make([]v1alpha1.BindingRollout, len(m.Bindings))
	for i, binding := range m.Bindings {
		m.reports[i] = m.reportOf(binding, profile, operator)
	}
	m.BindingRollout = slices.MinFunc(m.reports, func(a, b v1alpha1.BindingRollout) int {
		return cmp.Compare(slices.Index(precedence, a.State), slices.Index(precedence, b.State))
	})
	// One scaler, which the edit may not affect, does not speak for another that was passed over in this rollout.
	for i, binding := range m.Bindings {
		given := binding.Status.Rollout
		if m.State == v1alpha1.RolloutUpdated && !binding.Spec.Suspend && given != nil && given.Layers == m.layers &&
			!m.updated(binding.Spec.Scaler) {
			m.BindingRollout = m.reports[i]
		}
	}
}

func (m *member) updated(scaler v1alpha1.Scaler) bool {
	for i, binding := range m.Bindings {
		if binding.Spec.Scaler == scaler && m.reports[i].State == v1alpha1.RolloutUpdated {
			return true
		}
	}
	return false
}

func (m *member) reportOf(binding *v1alpha1.ScalerBinding, profile, operator string) v1alpha1.BindingRollout {
	report := v1alpha1.BindingRollout{State: unreported}
	if given := binding.Status.Rollout; given != nil && given.Profile == profile {
		upToDate := given.State == v1alpha1.RolloutUpdated || given.State == v1alpha1.RolloutSoaking
		current := given.Layers == m.layers && (!upToDate || operator == "" || given.Operator == operator)
		// One that is being updated takes up a turn, whatever it is being updated to.
		if current || given.State == v1alpha1.RolloutUpdating {
			report = *given
		}
	}
	switch trouble := troubleOf(binding); {
	case binding.Spec.Suspend:
		return passedOver(v1alpha1.ReasonSuspended, "its bindings are suspended")
	case report.State == v1alpha1.RolloutFailed || report.State == v1alpha1.RolloutUpdated:
		// What it has shown stands.
	case pool.Paused(m.Cluster.Cluster):
		return passedOver(v1alpha1.ReasonPaused, "the Cluster is paused")
	case trouble != nil:
		return passedOver(trouble.Reason, fmt.Sprintf("see ScalerBinding %s", binding.Name))
	}
	return report
}

// troubleOf returns the condition that keeps a binding from having a scaler that can be updated, or nil.
func troubleOf(binding *v1alpha1.ScalerBinding) *metav1.Condition {
	for _, kind := range []string{v1alpha1.ConditionBound, v1alpha1.ConditionScalerReady} {
		found := meta.FindStatusCondition(binding.Status.Conditions, kind)
		switch {
		// These two are about to change.
		case found == nil || found.Status != metav1.ConditionFalse || found.Reason == v1alpha1.ReasonPaused ||
			found.Reason == v1alpha1.ReasonSuspended:
		case slices.Contains(outOfReach, found.Reason) || binding.Status.Scaler == nil:
			return found
		}
	}
	return nil
}

// uninstalled reports whether a binding is frozen, or has its pool and has yet to get a scaler again.
func uninstalled(binding *v1alpha1.ScalerBinding) bool {
	trouble := troubleOf(binding)
	return trouble != nil && trouble.Type == v1alpha1.ConditionScalerReady &&
		(trouble.Reason == v1alpha1.ReasonFrozen || binding.Status.Scaler == nil)
}

func passedOver(reason, message string) v1alpha1.BindingRollout {
	return v1alpha1.BindingRollout{State: v1alpha1.RolloutPassedOver, Reason: reason, Message: message}
}

func (m *member) note() v1alpha1.ClusterNote {
	return v1alpha1.ClusterNote{Cluster: m.name, Reason: m.Reason, Message: m.Message}
}

// behind reports whether the rollout has anything left to do for the cluster.
func (m *member) behind() bool {
	return m.State != v1alpha1.RolloutUpdated && m.State != v1alpha1.RolloutPassedOver
}

// newest returns the latest report of the members that match, or one that is empty.
func newest(members []*member, matches func(*member) bool) (found v1alpha1.BindingRollout) {
	for _, m := range members {
		if matches(m) && m.Since.After(found.Since.Time) {
			found = m.BindingRollout
		}
	}
	return found
}

// lastNews is when the clusters that are heard from learned of the change.
func lastNews(members []*member) time.Time {
	waiting := newest(members, func(m *member) bool { return m.State == v1alpha1.RolloutWaiting })
	return cmp.Or(waiting.Since.Time, newest(members, func(*member) bool { return true }).Since.Time)
}
