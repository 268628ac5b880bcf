package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
)

const (
	// fewNames is how many a summary gives under each heading, and fewChanges how many diffs may follow it unasked.
	fewNames   = 5
	fewChanges = 10
)

// printSummary prints a fleet's plan at a length that does not grow with the fleet, unless details are asked for.
func (s *session) printSummary(made *plan.Plan, details bool) error {
	p, fleet := s.page(), made.Fleet
	for _, object := range fleet.Objects {
		p.paint(color.Bold, "%s %s", object.Kind, object.Name)
		unit := map[bool]string{true: "Cluster", false: "pool"}[object.Kind == plan.ClusterProfileKind]
		if p.printf(" is %s", strings.ToLower(string(object.Edit))); object.Edit != plan.Deleted {
			p.printf(", and selects %s", counted(object.Matched, unit))
		}
		p.printf("\n")
	}
	p.section("Pools", poolItems(fleet), details)
	p.section("Scalers", scalerItems(fleet), details)
	p.section("Freeze", freezeItems(fleet), details)
	p.section("Clusters", clusterItems(fleet), details)
	p.section("Bindings", verdictItems(made), details)

	diffs := len(made.Changes) > 0 && (details || len(made.Changes) <= fewChanges)
	switch {
	case diffs:
		p.printf("\n")
	case len(made.Changes) > 0:
		p.printf("\n%d changes. --details shows each, and -n keeps to one namespace.\n", len(made.Changes))
	case len(fleet.Unknown)+len(fleet.Paused) > 0:
		p.printf("\nNothing would change in the other clusters.\n")
	default:
		p.printf("\nNothing would change.\n")
	}
	if err := s.show(p); err != nil || !diffs {
		return err
	}
	return s.printDiff(&plan.Plan{Changes: made.Changes})
}

func counted(count int, unit string) string {
	if count == 1 {
		return "1 " + unit
	}
	return fmt.Sprintf("%d %ss", count, unit)
}

// item is one thing under a heading, with a note if that is its own.
type item struct{ heading, name, note string }

// section counts the items under each heading, in the order in which the headings first come.
func (p *page) section(title string, items []item, details bool) {
	if len(items) == 0 {
		return
	}
	var headings []string
	under := map[string][]item{}
	for _, one := range items {
		if under[one.heading] == nil {
			headings = append(headings, one.heading)
		}
		under[one.heading] = append(under[one.heading], one)
	}
	p.paint(color.Bold, "\n%s", title)
	p.printf("\n")
	const margin = "        "
	for _, heading := range headings {
		all := under[heading]
		p.printf("%5d %s\n", len(all), heading)
		shown := all
		if !details {
			shown = all[:min(len(all), fewNames)]
		}
		for _, one := range shown {
			p.indented(margin, strings.TrimSuffix(one.name+": "+one.note, ": "))
		}
		if len(shown) < len(all) {
			p.printf("%sand %d more\n", margin, len(all)-len(shown))
		}
	}
}

func poolItems(fleet *plan.Fleet) (items []item) {
	for _, action := range []plan.PoolAction{
		plan.Refused, plan.Unbound, plan.Kept, plan.Bound, plan.Updated, plan.Overridden, plan.Waiting,
	} {
		for _, entry := range fleet.Pools {
			if entry.Action != action {
				continue
			}
			one := item{strings.ToLower(string(action)), string(entry.Kind) + " " + entry.Name, entry.Message}
			switch {
			case entry.Already:
				one.heading = "refused already, with " + entry.Reason
			case action == plan.Refused:
				one.heading += ", with " + entry.Reason
			case action == plan.Kept || action == plan.Waiting:
				one.heading, one.note = one.heading+": "+entry.Message, ""
			}
			items = append(items, one)
		}
	}
	return items
}

func scalerItems(fleet *plan.Fleet) (items []item) {
	verbs := map[plan.ScalerAction]string{
		plan.Install: "installed", plan.Restart: "restarted", plan.Update: "updated with no restart",
		plan.Uninstall: "uninstalled",
	}
	for _, scaler := range fleet.Scalers {
		heading := verbs[scaler.Action] + " at once"
		if scaler.Rollout != "" {
			heading = fmt.Sprintf("%s in stage %s of %s", verbs[scaler.Action], scaler.Stage, scaler.Rollout)
		}
		if len(scaler.Causes) > 0 {
			heading += ", for a change of " + problem.Some(scaler.Causes, fewNames)
		}
		items = append(items, item{heading: heading, name: scaler.Cluster + " " + scaler.Scaler})
	}
	return items
}

func freezeItems(fleet *plan.Fleet) []item {
	var going, stopped []item
	for _, freeze := range fleet.Freezes {
		if freeze.Stopped {
			stopped = append(stopped, item{heading: "stopped", name: freeze.Binding})
		} else {
			going = append(going, item{"not stopped, with " + freeze.Reason, freeze.Binding, freeze.Message})
		}
	}
	return append(going, stopped...)
}

func clusterItems(fleet *plan.Fleet) (items []item) {
	for _, note := range fleet.Unknown {
		items = append(items, item{"unknown, with " + note.Reason, note.Cluster, note.Message})
	}
	for _, note := range fleet.Unusable {
		items = append(items, item{"whose layers cannot be used, with " + note.Reason, note.Cluster, note.Message})
	}
	for _, note := range fleet.Paused {
		items = append(items, item{heading: "paused, so nothing is changed or planned there yet", name: note.Cluster})
	}
	return items
}

// verdictItems leaves out what the other sections have said.
func verdictItems(made *plan.Plan) (items []item) {
	said := sets.New[[2]string]()
	add := func(name, message string) {
		namespace, _, _ := strings.Cut(name, "/")
		said.Insert([2]string{namespace, message})
	}
	for _, note := range slices.Concat(made.Fleet.Unknown, made.Fleet.Unusable, made.Fleet.Paused) {
		add(note.Cluster, note.Message)
	}
	for _, entry := range made.Fleet.Pools {
		add(entry.Name, entry.Message)
	}
	for _, freeze := range made.Fleet.Freezes {
		add(freeze.Binding, freeze.Message)
	}
	for _, verdict := range made.Verdicts {
		namespace, _, _ := strings.Cut(verdict.Binding, "/")
		if verdict.Reason != v1alpha1.ReasonFrozen && !said.Has([2]string{namespace, verdict.Message}) {
			heading := map[bool]string{true: "refused, with ", false: "with "}[verdict.Refused]
			items = append(items, item{heading + verdict.Reason, verdict.Binding, verdict.Message})
		}
	}
	return items
}
