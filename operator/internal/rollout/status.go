package rollout

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

func statusOf(
	f *Fleet, profile *v1alpha1.ClusterScalerProfile, reaches map[string]*reach, rolledOut string,
) *v1alpha1.ClusterScalerProfileStatus {
	r := reaches[profile.Name]
	status := &v1alpha1.ClusterScalerProfileStatus{
		ObservedGeneration: profile.Generation, Conditions: slices.Clone(profile.Status.Conditions), RolledOut: rolledOut,
	}
	for _, cluster := range r.clusters {
		status.MatchedClusters++
		if note := unusable(cluster); note != nil {
			status.Unusable = addNote(status.Unusable, *note)
		}
	}
	verdict := problem.New(v1alpha1.ReasonReady, "the profile is in force")
	if r.progress != nil {
		status.Rollout, verdict = &r.progress.status, r.progress.verdict()
	}
	if verdict.Reason == v1alpha1.ReasonReady && rolledOut != r.settings {
		if at := slices.IndexFunc(r.members, (*member).behind); at >= 0 {
			governing := Governing(r.members[at].Layers).Name
			theirs := reaches[governing].progress.verdict()
			verdict = problem.New(theirs.Reason, "ClusterScalerProfile %s paces this change: %s", governing, theirs.Message)
		}
	}
	switch {
	case len(status.Unusable) > 0 && verdict.Reason != v1alpha1.ReasonRolloutHalted:
		first := status.Unusable[0]
		verdict = problem.New(first.Reason, "in Cluster %s, %s", first.Cluster, first.Message)
	case status.MatchedClusters == 0:
		verdict = problem.New(v1alpha1.ReasonReady, "the selectors match no Cluster")
	}
	setConditions(f, status, verdict)
	return status
}

// unusable says why a cluster's layers cannot be used, if they cannot.
func unusable(cluster *Cluster) *v1alpha1.ClusterNote {
	for _, binding := range cluster.Bindings {
		// Under a rollout it stays Ready, on the layers that it has.
		if held := binding.Status.Rollout; held != nil && held.Reason == v1alpha1.ReasonInvalidProfile {
			return &v1alpha1.ClusterNote{Cluster: nameOf(cluster.Cluster), Reason: held.Reason, Message: held.Message}
		}
		for _, found := range binding.Status.Conditions {
			if found.Status == metav1.ConditionFalse && found.Reason == v1alpha1.ReasonInvalidProfile {
				return &v1alpha1.ClusterNote{
					Cluster: nameOf(cluster.Cluster), Reason: found.Reason, Message: fmt.Sprintf("%.1000s", found.Message),
				}
			}
		}
	}
	return nil
}

func (p *progress) verdict() *problem.Problem {
	var all, updated, passedOver int32
	var empty []string
	for i, stage := range p.status.Stages {
		all, updated, passedOver = all+stage.Clusters, updated+stage.Updated, passedOver+stage.PassedOver
		if stage.Clusters == 0 && i < len(p.Stages) {
			empty = append(empty, stage.Name)
		}
	}
	counts := fmt.Sprintf("%d of %d clusters are up to date", updated, all)
	if passedOver > 0 {
		counts += fmt.Sprintf(", and %d passed over", passedOver)
	}
	if empty != nil {
		counts += fmt.Sprintf("; stage %s has no cluster, and so tests nothing", problem.Some(empty, 3))
	}
	switch {
	case len(p.status.Failed) > 0:
		first := p.status.Failed[0]
		return problem.New(v1alpha1.ReasonRolloutHalted,
			"the rollout has halted at Cluster %s; mend or revert the change, or change the annotation %s to try again: %s",
			first.Cluster, v1alpha1.RetryAnnotation, first.Message)
	case p.unproven:
		first := p.members[slices.IndexFunc(p.members, func(m *member) bool { return m.stage == p.current })]
		return problem.New(v1alpha1.ReasonStageUnproven,
			"no cluster of stage %s can show that the change works, so the later stages wait; see to Cluster %s (%s: %s), "+
				"give the stage another cluster, or remove the stage",
			p.status.Stage, first.name, first.Reason, first.Message)
	case p.status.Stage != "":
		return problem.New(v1alpha1.ReasonRollingOut, "at stage %s; %s", p.status.Stage, counts)
	}
	return problem.New(v1alpha1.ReasonReady, "%s", counts)
}

func setConditions(f *Fleet, status *v1alpha1.ClusterScalerProfileStatus, verdict *problem.Problem) {
	ready, moving := verdict.Reason == v1alpha1.ReasonReady, verdict.Reason == v1alpha1.ReasonRollingOut
	set := func(kind string, state metav1.ConditionStatus) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: kind, Status: state, Reason: verdict.Reason, Message: verdict.Message,
			ObservedGeneration: status.ObservedGeneration, LastTransitionTime: metav1.NewTime(f.Now),
		})
	}
	if ready {
		set(v1alpha1.ConditionReady, metav1.ConditionTrue)
	} else {
		set(v1alpha1.ConditionReady, metav1.ConditionFalse)
	}
	for kind, present := range map[string]bool{
		v1alpha1.ConditionReconciling: moving, v1alpha1.ConditionStalled: !ready && !moving,
	} {
		if present {
			set(kind, metav1.ConditionTrue)
		} else {
			meta.RemoveStatusCondition(&status.Conditions, kind)
		}
	}
}

// eventsFor tells of a new reason or a new stage, and not of each cluster.
func eventsFor(before, after *v1alpha1.ClusterScalerProfileStatus) []Event {
	old := meta.FindStatusCondition(before.Conditions, v1alpha1.ConditionReady)
	ready := meta.FindStatusCondition(after.Conditions, v1alpha1.ConditionReady)
	newStage := before.Rollout != nil && after.Rollout != nil && before.Rollout.Stage != after.Rollout.Stage
	if old != nil && old.Reason == ready.Reason && (!newStage || ready.Reason != v1alpha1.ReasonRollingOut) {
		return nil
	}
	event := Event{Type: corev1.EventTypeNormal, Reason: ready.Reason, Message: ready.Message}
	// The API allows a note of 1,024 bytes.
	event.Message = strings.ToValidUTF8(event.Message[:min(len(event.Message), 1024)], "")
	if meta.IsStatusConditionTrue(after.Conditions, v1alpha1.ConditionStalled) {
		event.Type = corev1.EventTypeWarning
	}
	return []Event{event}
}
