package binding

import (
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// limits returns the group's limits as the provider's object asks for them, or else as the cloud has them.
func (p *pass) limits() *infra.Limits {
	if p.group.Limits == nil && p.reading.State != nil {
		return &p.reading.State.Limits
	}
	return p.group.Limits
}

// bounds returns the minimum and maximum in force, or nil while they are not known. They come from the cloud's own
// limits, since it refuses a size outside those.
func (p *pass) bounds() *infra.Limits {
	asked := p.spec
	if p.traits.OwnNodes != "" {
		asked = &v1alpha1.ScalerBindingSpec{}
	}
	switch {
	case p.unlimited() && p.boundsRequired() != nil:
		return nil
	case p.reading.State != nil:
		return narrow(p.reading.State.Limits, asked)
	case p.group != nil && !p.group.Created && p.group.Limits != nil:
		return narrow(*p.group.Limits, asked)
	}
	return nil
}

func narrow(limits infra.Limits, spec *v1alpha1.ScalerBindingSpec) *infra.Limits {
	within := func(asked *int32, fallback int32) int32 {
		return max(limits.Min, min(ptr.Deref(asked, fallback), limits.Max))
	}
	return &infra.Limits{Min: within(spec.MinReplicas, limits.Min), Max: within(spec.MaxReplicas, limits.Max)}
}

func (p *pass) setBounds(patch *pool.Patch) {
	bounds := p.bounds()
	if bounds == nil {
		return
	}
	if patch.SetBounds(bounds.Min, bounds.Max); p.waitsForRollout() {
		patch.SetBounds(max(bounds.Min, patch.Replicas), bounds.Max)
	}
	// Where a scaler has bounds of its own, status gets those that it has.
	started := p.marks() && p.traits.BoundsIn != nil && p.status.Scaler != nil
	if p.traits.OwnNodes == "" && !p.builtIn() && !started {
		p.status.MinReplicas, p.status.MaxReplicas = &bounds.Min, &bounds.Max
	}
}

// setPlainBounds ends the hold of a rollout, for a pool that is let go.
func (p *pass) setPlainBounds(patch *pool.Patch) {
	if spec := &p.binding.Spec; p.mode == v1alpha1.ModeClusterAPI && p.boundsRequired() == nil {
		patch.SetBounds(*spec.MinReplicas, *spec.MaxReplicas)
	}
}

// waitsForRollout reports whether the pool must not shrink just now. A scaler that is not known yet may need that.
func (p *pass) waitsForRollout() bool {
	if !p.pool.RollingOut() {
		return false
	}
	standing := p.Board.Standing(p.releaseKey())
	return standing == nil || standing.UpsetsRollouts
}

// maximum is the most that the scaler may be left with, even while the rest of the pool's entry cannot be worked out.
func (p *pass) maximum() *int32 {
	switch bounds := p.bounds(); {
	case bounds != nil:
		return &bounds.Max
	case p.unread() == nil:
		return nil // The first read is under way.
	case p.group != nil && p.group.Limits != nil:
		return &narrow(*p.group.Limits, p.spec).Max
	}
	return p.spec.MaxReplicas
}

func (p *pass) unlimited() bool { return !p.marks() || p.group != nil && p.group.Unlimited }

func (p *pass) boundsRequired() *problem.Problem {
	if spec := &p.binding.Spec; p.unlimited() && (spec.MinReplicas == nil || spec.MaxReplicas == nil) {
		return problem.New(v1alpha1.ReasonBoundsRequired, "%s has no limits of its own; set both spec.minReplicas and spec.maxReplicas", p.pool)
	}
	if p.group == nil || !p.group.DefaultLimits || p.traits.OwnNodes != "" {
		return nil
	}
	return problem.New(v1alpha1.ReasonBoundsRequired,
		"%s has the default limits of 1 and 1, which leave nothing to scale; set its spec.%s", p.group.Object, p.group.MaxField)
}

// outOfRange names the field to change when the binding asks for more than the group allows.
func (p *pass) outOfRange() *problem.Problem {
	if p.reading.State == nil || p.unlimited() || p.traits.OwnNodes != "" {
		return nil
	}
	limits := p.reading.State.Limits
	type bound struct {
		field string
		asked *int32
	}
	bounds := []bound{{"maxReplicas", p.binding.Spec.MaxReplicas}, {"minReplicas", p.binding.Spec.MinReplicas}}
	// A window that cannot be met is named before it opens.
	for _, window := range p.binding.Spec.Schedules {
		bounds = append(bounds, bound{"maxReplicas of schedule " + window.Name, window.MaxReplicas}, bound{"minReplicas of schedule " + window.Name, window.MinReplicas})
	}
	for _, bound := range bounds {
		switch {
		case bound.asked == nil:
		case *bound.asked > limits.Max:
			return problem.New(v1alpha1.ReasonBoundsOutOfRange,
				"%s is %d, but %s allows at most %d, so the scaler stops there; raise spec.%s of %s",
				bound.field, *bound.asked, p.group.Description, limits.Max, p.group.MaxField, p.group.Object)
		case *bound.asked < limits.Min:
			return problem.New(v1alpha1.ReasonBoundsOutOfRange,
				"%s is %d, but %s keeps at least %d, so the scaler stops there; raise %[1]s, or lower spec.%[5]s of %[6]s",
				bound.field, *bound.asked, p.group.Description, limits.Min, p.group.MinField, p.group.Object)
		}
	}
	return nil
}
