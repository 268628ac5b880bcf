package binding

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// mostNamed is above the number of tags that any group can have, so that in practice every one is named.
const mostNamed = 60

// tagWrite is the last try at a group's tags. It stands for them until a later reading comes.
type tagWrite struct {
	wanted string
	at     time.Time
	err    error
}

// unwritten says that a group's tags are not as wanted yet. It has no problem while a read is awaited.
type unwritten struct{ problem *problem.Problem }

func writeCapacityTags(f *Facts, d *Decision) Action {
	wanted := withScaleDownTags(f, f.entry.Tags)
	plan, pending, next := writeTags(f, d, wanted, "Tagged the group with what a new node offers")
	switch {
	case next != nil:
	case pending != nil:
		d.tagsAwaitRead = pending.problem == nil
		d.fail(v1alpha1.ConditionCapacityPublished, pending.problem)
	default:
		d.published, d.writtenTags = true, plan
		reportTags(f, d, plan)
	}
	return next
}

// writeTags makes these the tags that we keep on the group.
func writeTags(f *Facts, d *Decision, wanted []scalers.Tag, why string) (infra.TagPlan, *unwritten, Action) {
	g, last := &f.group, d.Timers.tags
	plan := g.Spec.Tags.Plan(g.Reading.State.Tags, wanted)
	current := g.Reading.Started.After(last.at) && !g.tagged
	if current && plan.Empty() {
		return plan, nil, nil
	}
	switch fingerprint := digest.Of(g.Reading.State.CloudID, wanted); {
	case current:
		return plan, nil, WriteTags{Group: g, Plan: plan, Why: why, wanted: fingerprint}
	case last.wanted != fingerprint:
		d.RefreshGroup = true
		return plan, &unwritten{}, nil
	case last.err != nil:
		return plan, &unwritten{problem.From(last.err, v1alpha1.ReasonCloudUnavailable)}, nil
	}
	return plan, nil, nil
}

// reportTags fails the condition for a tag that does not fit, for a value that the binding sets to no effect, and for
// one that an empty pool cannot wake without.
func reportTags(f *Facts, d *Decision, plan infra.TagPlan) {
	group := f.group.Spec
	var remarks []string
	if len(plan.Unfit) > 0 {
		remarks = append(remarks, fmt.Sprintf(
			"%s has room for %d tags with keys of up to %d characters, and these do not fit: %s; "+
				"remove some tags or labels, or shorten the keys",
			group.Description, group.Tags.MaxCount, group.Tags.MaxKeyLength, keysOf(plan.Unfit)))
	}
	if len(plan.Foreign) > 0 {
		remedy := "remove them to publish"
		if group.Tags.Advice != nil {
			remedy = "change them to"
		}
		remarks = append(remarks, fmt.Sprintf(
			"these tags of %s are not the operator's and have other values, which the scaler goes by: %s; "+
				"%s those in status.capacity", group.Description, keysOf(plan.Foreign), remedy))
	}
	if len(plan.Clashing) > 0 {
		remarks = append(remarks, fmt.Sprintf(
			"%s ignores case in the keys of tags, so these are left out for others like them: %s; rename one of each pair",
			group.Description, keysOf(plan.Clashing)))
	}
	if len(plan.Missing) > 0 {
		remarks = append(remarks, fmt.Sprintf(
			"the provider deletes others' tags from %s, so for the scaler to know the rest %s",
			group.Description, group.Tags.Advice(plan.Missing)))
	}

	message, asked := strings.Join(remarks, "\n"), func(tag scalers.Tag) bool { return tag.Need == scalers.Asked }
	required := func(tag scalers.Tag) bool { return tag.Need == scalers.Required }
	switch {
	case len(plan.Unfit) > 0:
		d.fail(v1alpha1.ConditionCapacityPublished, problem.New(v1alpha1.ReasonTagLimitExceeded, "%s", message))
	case slices.ContainsFunc(slices.Concat(plan.Foreign, plan.Clashing, plan.Missing), asked),
		slices.ContainsFunc(plan.Missing, required):
		d.fail(v1alpha1.ConditionCapacityPublished, problem.New(v1alpha1.ReasonTagsRequired, "%s", message))
	case message != "":
		d.succeed(v1alpha1.ConditionCapacityPublished, v1alpha1.ReasonPartlyPublished, "%s", message)
	default:
		d.succeed(v1alpha1.ConditionCapacityPublished, v1alpha1.ReasonPublished,
			"the scaler can see what a new node would look like")
	}
}

func keysOf(tags []scalers.Tag) string {
	keys := make([]string, len(tags))
	for i, tag := range tags {
		keys[i] = tag.Key
	}
	return problem.Some(keys, mostNamed)
}
