package binding

import (
	"fmt"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// Where a group has SizeMustFit, the cloud refuses new limits until the size is within them. On a marked pool the
// provider leaves the size alone, so only the scaler can get it there.

// wantedLimits returns those that the provider is to give such a group, and nil for any other.
func wantedLimits(f *Facts) *infra.Limits {
	if group := f.group.Spec; group != nil && group.SizeMustFit {
		return group.Limits
	}
	return nil
}

// takesBounds is false for a scaler that reads the group's limits itself, or does not resize the group.
func takesBounds(f *Facts) bool { return f.Traits.BoundsIn != nil }

// withinWanted narrows bounds to the wanted limits, as far as the cloud's allow. It never raises the maximum.
func withinWanted(f *Facts, in infra.Limits) infra.Limits {
	if wanted := wantedLimits(f); wanted != nil && takesBounds(f) {
		in.Max = min(in.Max, max(wanted.Max, f.group.Reading.State.Limits.Min, 1))
		in.Min = min(max(in.Min, wanted.Min), in.Max)
	}
	return in
}

// updatesRefused reports a group whose size keeps the cloud from taking the wanted limits.
func updatesRefused(f *Facts) bool {
	wanted, state := wantedLimits(f), f.group.Reading.State
	return wanted != nil && state != nil && !state.Updating && state.Limits != *wanted &&
		wanted.Clamp(state.Size) != state.Size
}

// untilSizeFits ends the message about a size that is outside its bounds.
func untilSizeFits(f *Facts) string {
	if !updatesRefused(f) {
		return ""
	}
	return "; until the size is within its limits, the cloud refuses every update of " + f.group.Spec.Object
}

// stuckLimits names the field to change when the scaler cannot bring the size within the wanted limits.
func stuckLimits(f *Facts) *problem.Problem {
	if invalid := zeroMaximum(f); invalid != nil || !updatesRefused(f) {
		return invalid
	}
	group, state, wanted := f.group.Spec, f.group.Reading.State, wantedLimits(f)
	reach := infra.Limits{Min: state.Size, Max: state.Size}
	if takesBounds(f) {
		reach = *bounds(f)
	}
	const firstSet = "first set spec.%s to %d, or set the size and the limits together in the cloud"
	var remedy string
	switch {
	case reach.Min > wanted.Max:
		remedy = fmt.Sprintf(firstSet, group.MaxField, reach.Min)
	case reach.Max >= wanted.Min:
		return nil
	case takesBounds(f) && state.Limits.Max >= wanted.Min:
		remedy = fmt.Sprintf("raise maxReplicas to %d, or lower spec.%s", wanted.Min, group.MinField)
	default:
		remedy = fmt.Sprintf(firstSet, group.MinField, reach.Max)
	}
	return problem.New(v1alpha1.ReasonBoundsOutOfRange,
		"%s has a size of %d, which %s cannot bring within the limits of %d and %d in %s, "+
			"so the cloud refuses those and every other update; %s",
		group.Description, state.Size, f.Binding.Spec.Scaler, wanted.Min, wanted.Max, group.Object, remedy)
}

// unfitReplicas reports a count that the provider sends in vain. It does that for a group that is new or unmarked.
func unfitReplicas(f *Facts) *problem.Problem {
	wanted, replicas := wantedLimits(f), f.Pool.Replicas()
	if invalid := zeroMaximum(f); invalid != nil || wanted == nil || wanted.Clamp(replicas) == replicas {
		return invalid
	}
	return problem.New(v1alpha1.ReasonBoundsOutOfRange,
		"%s has %d replicas, outside the limits of %d and %d in %s, so the cloud refuses to create or update %s; "+
			"set spec.replicas to %d, or change the limits",
		f.Pool, replicas, wanted.Min, wanted.Max, f.group.Spec.Object, f.group.Spec.Description, wanted.Clamp(replicas))
}

// stuckOnceMarked refuses a pool that the mark would leave with nobody to resize it into its limits.
func stuckOnceMarked(f *Facts) *problem.Problem {
	if f.Pool.Marked() || stuckLimits(f) == nil {
		return nil
	}
	return unfitReplicas(f)
}

func zeroMaximum(f *Facts) *problem.Problem {
	if wanted := wantedLimits(f); wanted == nil || wanted.Max > 0 {
		return nil
	}
	return problem.New(v1alpha1.ReasonBoundsOutOfRange,
		"spec.%s of %s is 0, which the cloud refuses; set it to at least 1", f.group.Spec.MaxField, f.group.Spec.Object)
}
