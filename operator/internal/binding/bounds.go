package binding

import (
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// bounds returns the minimum and maximum in force, or nil while they are not known. They come from the cloud's own
// limits, since it refuses a size outside those.
func bounds(f *Facts) *infra.Limits {
	g, asked := &f.group, f.spec
	if f.LinkedService != "" {
		asked = &v1alpha1.ScalerBindingSpec{}
	}
	switch {
	case unlimited(f) && (boundsRequired(f) != nil || !keepsBounds(f)):
		return nil
	case g.Reading.State != nil:
		return new(withinWanted(f, *narrow(g.Reading.State.Limits, asked)))
	case g.Spec != nil && !g.Spec.Created && g.Spec.Limits != nil:
		return narrow(*g.Spec.Limits, asked)
	}
	return nil
}

func narrow(limits infra.Limits, spec *v1alpha1.ScalerBindingSpec) *infra.Limits {
	return &infra.Limits{
		Min: limits.Clamp(ptr.Deref(spec.MinReplicas, limits.Min)),
		Max: limits.Clamp(ptr.Deref(spec.MaxReplicas, limits.Max)),
	}
}

func setBounds(f *Facts, patch *pool.Patch) {
	if in := bounds(f); in != nil && keepsBounds(f) {
		patch.SetBounds(in.Min, in.Max)
	}
}

// maximum is the most that the scaler may be left with, even while the rest of the pool's entry cannot be worked out.
func maximum(f *Facts, d *Decision) *int32 {
	switch in, group := bounds(f), f.group.Spec; {
	case in != nil:
		return &in.Max
	case sizeUnknown(f, d) == nil:
		return nil // The first read is under way.
	case group != nil && group.Limits != nil:
		return &narrow(*group.Limits, f.spec).Max
	}
	return f.spec.MaxReplicas
}

func unlimited(f *Facts) bool {
	return f.Mode != v1alpha1.ModeCloud || f.group.Spec != nil && f.group.Spec.Unlimited
}

func boundsRequired(f *Facts) *problem.Problem {
	missing := missingBounds(f.Pool, &f.Binding.Spec, unlimited(f) && (!f.External || hasBounds(f)))
	if missing != nil || f.group.Spec == nil || f.LinkedService != "" {
		return missing
	}
	return defaultLimits(f.group.Spec)
}

func missingBounds(target *pool.Pool, spec *v1alpha1.ScalerBindingSpec, unlimited bool) *problem.Problem {
	if !unlimited || spec.MinReplicas != nil && spec.MaxReplicas != nil {
		return nil
	}
	return problem.New(v1alpha1.ReasonBoundsRequired,
		"%s has no limits of its own; set both spec.minReplicas and spec.maxReplicas", target)
}

func defaultLimits(group *infra.Group) *problem.Problem {
	if !group.DefaultLimits {
		return nil
	}
	return problem.New(v1alpha1.ReasonBoundsRequired,
		"%s has the default limits of 1 and 1, which leave nothing to scale; set its spec.%s", group.Object, group.MaxField)
}

// outOfRange names the field to change when the binding asks for more than the group allows.
func outOfRange(f *Facts) *problem.Problem {
	if f.group.Reading.State == nil || unlimited(f) {
		return nil
	}
	if stuck := stuckLimits(f); stuck != nil || f.LinkedService != "" {
		return stuck
	}
	group, limits, spec := f.group.Spec, withinWanted(f, f.group.Reading.State.Limits), &f.Binding.Spec
	type bound struct {
		field string
		asked *int32
	}
	all := []bound{{"maxReplicas", spec.MaxReplicas}, {"minReplicas", spec.MinReplicas}}
	// A window that cannot be met is named before it opens.
	for _, window := range spec.Schedules {
		all = append(all,
			bound{"maxReplicas of schedule " + window.Name, window.MaxReplicas},
			bound{"minReplicas of schedule " + window.Name, window.MinReplicas})
	}
	for _, bound := range all {
		switch {
		case bound.asked == nil:
		case *bound.asked > limits.Max:
			return problem.New(v1alpha1.ReasonBoundsOutOfRange,
				"%s is %d, but %s allows at most %d, so the scaler stops there; raise spec.%s of %s",
				bound.field, *bound.asked, group.Description, limits.Max, group.MaxField, group.Object)
		case *bound.asked < limits.Min:
			return problem.New(v1alpha1.ReasonBoundsOutOfRange,
				"%s is %d, but %s keeps at least %d, so the scaler stops there; raise %[1]s, or lower spec.%[5]s of %[6]s",
				bound.field, *bound.asked, group.Description, limits.Min, group.MinField, group.Object)
		}
	}
	return nil
}
