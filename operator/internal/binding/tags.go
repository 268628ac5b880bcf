package binding

import (
	"context"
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

// writeTags makes these the tags that we keep on the group, and reports whether they now are.
func (p *pass) writeTags(ctx context.Context, wanted []scalers.Tag) (plan infra.TagPlan, written bool, err error) {
	if !p.marks() {
		return plan, true, nil
	}
	plan = p.group.Tags.Plan(p.reading.State.Tags, wanted)
	last, fingerprint := &p.memory.tags, digest.Of(p.reading.State.CloudID, wanted)
	switch current := p.reading.Started.After(last.at); {
	case current && plan.Empty():
		return plan, true, nil
	case current:
		err := p.applyTags(ctx, p.group, p.reading.State, plan)
		*last = tagWrite{wanted: fingerprint, at: time.Now(), err: err}
	case last.wanted != fingerprint:
		p.Poller.Refresh(p.name)
		return plan, false, nil
	}
	return plan, last.err == nil, last.err
}

func (p *pass) applyTags(ctx context.Context, group *infra.Group, state *infra.State, plan infra.TagPlan) error {
	if err := p.Guard.Check(); err != nil {
		return err
	}
	return group.WriteTags(ctx, state, plan.Remove, plan.Set)
}

// reportTags fails the condition for a tag that does not fit, and for a value that the binding sets to no effect.
func (p *pass) reportTags(plan infra.TagPlan) {
	var remarks []string
	if len(plan.Unfit) > 0 {
		rules := p.group.Tags
		remarks = append(remarks, fmt.Sprintf(
			"%s has room for %d tags with keys of up to %d characters, and these do not fit: %s; remove some tags or labels, or shorten the keys",
			p.group.Description, rules.MaxCount, rules.MaxKeyLength, keysOf(plan.Unfit)))
	}
	if len(plan.Foreign) > 0 {
		remarks = append(remarks, fmt.Sprintf(
			"these tags of %s are not the operator's and have other values, which the scaler goes by: %s; remove them to publish those in status.capacity",
			p.group.Description, keysOf(plan.Foreign)))
	}
	if len(plan.Missing) > 0 {
		remarks = append(remarks, fmt.Sprintf("the provider deletes others' tags from %s, so for the scaler to know the rest %s",
			p.group.Description, p.group.Tags.Advice(plan.Missing)))
	}

	message := strings.Join(remarks, "\n")
	switch {
	case len(plan.Unfit) > 0:
		p.fail(v1alpha1.ConditionCapacityPublished, problem.New(v1alpha1.ReasonTagLimitExceeded, "%s", message))
	case slices.ContainsFunc(slices.Concat(plan.Foreign, plan.Missing), func(tag scalers.Tag) bool { return tag.Need == scalers.Asked }):
		p.fail(v1alpha1.ConditionCapacityPublished, problem.New(v1alpha1.ReasonTagsRequired, "%s", message))
	case message != "":
		p.succeed(v1alpha1.ConditionCapacityPublished, v1alpha1.ReasonPartlyPublished, "%s", message)
	default:
		p.succeed(v1alpha1.ConditionCapacityPublished, v1alpha1.ReasonPublished, "the scaler can see what a new node would look like")
	}
}

func keysOf(tags []scalers.Tag) string {
	keys := make([]string, len(tags))
	for i, tag := range tags {
		keys[i] = tag.Key
	}
	return problem.Some(keys, mostNamed)
}
