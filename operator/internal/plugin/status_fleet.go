package plugin

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fatih/color"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
)

// fleetStatus is a List of bindings. The cluster-scoped kinds are beside its items, which scripts take for bindings.
type fleetStatus struct {
	v1alpha1.ScalerBindingList
	Sets            []v1alpha1.ScalerBindingSet     `json:"sets,omitempty"`
	ClusterProfiles []v1alpha1.ClusterScalerProfile `json:"clusterProfiles,omitempty"`
	Unseen          []string                        `json:"unseen,omitempty"`
}

// readFleet adds all sets and ClusterScalerProfiles, or else those that the bindings have to do with.
func readFleet(
	ctx context.Context, live client.Reader, bindings []v1alpha1.ScalerBinding, everywhere bool,
) (*fleetStatus, error) {
	all := &fleetStatus{}
	all.APIVersion, all.Kind, all.Items = "v1", "List", bindings
	used := map[string]sets.Set[string]{bindingset.Kind: {}, plan.ClusterProfileKind: {}}
	for i := range bindings {
		b := asItem(&bindings[i])
		if name := b.Labels[v1alpha1.SetLabel]; name != "" {
			used[bindingset.Kind].Insert(name)
		}
		for _, layer := range b.Status.Profiles {
			if name, shared := strings.CutPrefix(layer, plan.ClusterProfileKind+"/"); shared {
				used[plan.ClusterProfileKind].Insert(name)
			}
		}
	}
	list := func(kind string, into client.ObjectList) error {
		if !everywhere && used[kind].Len() == 0 {
			return nil
		}
		err := live.List(ctx, into)
		if apierrors.IsForbidden(err) {
			all.Unseen = append(all.Unseen, fmt.Sprintf("you may not list %ss, so their status is not shown", kind))
		} else if !meta.IsNoMatchError(err) {
			return err
		}
		return nil
	}
	shown := func(kind string, object client.Object) bool {
		object.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
		object.SetManagedFields(nil)
		return everywhere || used[kind].Has(object.GetName())
	}
	var allSets v1alpha1.ScalerBindingSetList
	var profiles v1alpha1.ClusterScalerProfileList
	if err := errors.Join(list(bindingset.Kind, &allSets), list(plan.ClusterProfileKind, &profiles)); err != nil {
		return nil, err
	}
	for _, set := range allSets.Items {
		if shown(bindingset.Kind, &set) {
			all.Sets = append(all.Sets, set)
		}
	}
	for _, p := range profiles.Items {
		if shown(plan.ClusterProfileKind, &p) {
			all.ClusterProfiles = append(all.ClusterProfiles, p)
		}
	}
	return all, nil
}

func (p *page) fleet(all *fleetStatus) {
	for i := range all.Sets {
		p.set(&all.Sets[i])
	}
	for i := range all.ClusterProfiles {
		p.clusterProfile(&all.ClusterProfiles[i])
	}
}

// headline prints an object's name, its counts and its Ready condition, which it returns.
func (p *page) headline(
	object client.Object, counts string, observed int64, conditions []metav1.Condition,
) *metav1.Condition {
	p.paint(color.Bold, "%s %s", object.GetObjectKind().GroupVersionKind().Kind, object.GetName())
	p.printf("   %s   ", counts)
	ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady)
	if ready == nil || observed != object.GetGeneration() {
		ready = &metav1.Condition{Reason: v1alpha1.ReasonPending, Message: "the operator has yet to act on this spec"}
	}
	colour := color.FgYellow
	if ready.Reason == v1alpha1.ReasonReady {
		colour = color.FgGreen
	} else if ready.Reason != v1alpha1.ReasonPending && meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionStalled) {
		colour = color.FgRed
	}
	p.paint(colour, "%s", ready.Reason)
	p.printf("\n")
	return ready
}

type tally struct {
	count int32
	word  string
}

// spell leaves out those that are zero.
func spell(tallies ...tally) (text string) {
	for _, one := range tallies {
		if one.count > 0 {
			text += fmt.Sprintf(", %d %s", one.count, one.word)
		}
	}
	return text
}

func (p *page) set(set *v1alpha1.ScalerBindingSet) {
	status := &set.Status
	counts := fmt.Sprintf("%d of %d pools Ready", status.Ready, status.Matched) + spell(
		tally{status.Stalled, "stalled"}, tally{status.Suspended, "suspended"}, tally{status.Overridden, "overridden"},
		tally{status.Kept, "kept"}, tally{status.Deleting, "deleting"})
	ready := p.headline(set, counts, status.ObservedGeneration, status.Conditions)
	if ready.Reason != v1alpha1.ReasonReady && (len(status.NotReady) == 0 || ready.Reason == v1alpha1.ReasonPending) {
		p.indented("  ", ready.Message)
	}
	for _, entry := range status.NotReady[:min(len(status.NotReady), fewNames)] {
		p.printf("  %s %s: %s\n", entry.Kind, path.Join(entry.Namespace, entry.Name), entry.Reason)
		p.indented("    ", entry.Message)
	}
	p.printf("\n")
}

func (p *page) clusterProfile(profile *v1alpha1.ClusterScalerProfile) {
	status := &profile.Status
	counts := counted(int(status.MatchedClusters), "Cluster")
	if profile.Spec.Profile.Freeze {
		counts += ", freeze"
	}
	if ready := p.headline(profile, counts, status.ObservedGeneration, status.Conditions); ready.Reason !=
		v1alpha1.ReasonReady {
		p.indented("  ", ready.Message)
	}
	if rollout := status.Rollout; rollout != nil {
		width := 0
		for _, stage := range rollout.Stages {
			width = max(width, len(stage.Name))
		}
		for _, stage := range rollout.Stages {
			mark := map[bool]string{true: "▶", false: " "}[stage.Name == rollout.Stage]
			p.printf("%s %-*s   %d of %d updated%s\n", mark, width, stage.Name, stage.Updated, stage.Clusters, spell(
				tally{stage.Soaking, "soaking"}, tally{stage.Updating, "updating"}, tally{stage.Waiting, "waiting"},
				tally{stage.Failed, "failed"}, tally{stage.PassedOver, "passed over"}))
		}
		var inFlight []string
		for _, turn := range rollout.InFlight {
			inFlight = append(inFlight, turn.Cluster)
		}
		if len(inFlight) > 0 {
			p.printf("  In flight: %s\n", problem.Some(inFlight, 2*fewNames))
		}
		p.notes("Failed", rollout.Failed)
		p.notes("Passed over", rollout.PassedOver)
	}
	p.notes("Layers cannot be used", status.Unusable)
	p.printf("\n")
}

func (p *page) notes(what string, notes []v1alpha1.ClusterNote) {
	for _, note := range notes {
		if p.printf("  %s: %s: %s\n", what, note.Cluster, note.Reason); note.Message != "" {
			p.indented("    ", note.Message)
		}
	}
}

// turnOf says where a scaler is in a rollout, unless it runs the current settings.
func turnOf(pools []v1alpha1.ScalerBinding) string {
	at := slices.IndexFunc(pools, func(b v1alpha1.ScalerBinding) bool {
		return b.Status.Rollout != nil && b.Status.Rollout.State != v1alpha1.RolloutUpdated
	})
	if at < 0 {
		return ""
	}
	return " (" + stateOf(pools[at].Status.Rollout) + ")"
}

func stateOf(rollout *v1alpha1.BindingRollout) string {
	state := strings.ToLower(string(rollout.State))
	switch rollout.State {
	case v1alpha1.RolloutWaiting:
		state = "a change waits"
	case v1alpha1.RolloutPassedOver:
		state = "passed over"
	default:
	}
	if rollout.Profile == "" {
		return state + " in the operator's upgrade"
	}
	return fmt.Sprintf("%s in stage %s of %s", state, rollout.Stage, rollout.Profile)
}

func rolloutOf(rollout *v1alpha1.BindingRollout) string {
	if rollout == nil {
		return ""
	}
	return strings.TrimSuffix(stateOf(rollout)+": "+strings.ReplaceAll(rollout.Message, "\n", " "), ": ")
}

func setOf(b *v1alpha1.ScalerBinding) string {
	name := bindingset.SetOf(b)
	if name != "" && b.Labels[v1alpha1.SetLabel] == "" {
		return name + ", which it no longer follows"
	}
	return name
}
