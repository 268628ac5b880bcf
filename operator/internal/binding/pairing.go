package binding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/cloud"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// pairing is a scaler in a mode. A cloud's own autoscaler has none.
type pairing struct {
	scaler v1alpha1.Scaler
	mode   v1alpha1.Mode
}

func (p pairing) String() string {
	if p.scaler == v1alpha1.ScalerClusterAutoscaler {
		return fmt.Sprintf("%s (mode %s)", p.scaler, p.mode)
	}
	return string(p.scaler)
}

// pairings returns all that can serve a pool, with each scaler's default mode first.
func (c *Controller) pairings(poolKind v1alpha1.PoolKind, kind cloud.Kind) (all []pairing) {
	if kind.BuiltIn != "" && poolKind == v1alpha1.PoolKindMachinePool {
		return []pairing{{scaler: kind.BuiltIn}}
	}
	for name, scaler := range c.Scalers {
		clouds := scaler.Traits().Clouds
		if poolKind == v1alpha1.PoolKindMachinePool && slices.Contains(clouds, kind.Cloud) {
			all = append(all, pairing{name, v1alpha1.ModeCloud})
		}
		if kind.ClusterAPI && slices.Contains(clouds, scalers.ClusterAPI) {
			all = append(all, pairing{name, v1alpha1.ModeClusterAPI})
		}
	}
	slices.SortStableFunc(all, func(a, b pairing) int { return strings.Compare(string(a.scaler), string(b.scaler)) })
	return all
}

// pair settles the mode, or says what would work instead.
func (p *pass) pair() {
	ref, spec := p.pool.Template.Spec.InfrastructureRef, &p.binding.Spec
	kind, provider := p.Providers.Lookup(ref.GroupKind())
	var others []string
	for _, possible := range p.pairings(p.pool.Kind, kind) {
		if possible.scaler == spec.Scaler && (spec.Mode == "" || spec.Mode == possible.mode) {
			p.provider, p.mode, p.status.Mode = provider, possible.mode, possible.mode
			return
		}
		others = append(others, possible.String())
	}
	remedy := "no scaler can"
	if len(others) > 0 {
		remedy = "create the binding with " + strings.Join(others, " or ")
	}
	p.unsupported = problem.New(v1alpha1.ReasonUnsupportedPool,
		"%s is backed by kind %s, which this scaler and mode cannot serve; %s", p.pool, ref.Kind, remedy)
}

// marks reports whether the binding keeps the mark on the pool, and mirrors its size.
func (p *pass) marks() bool { return p.mode == v1alpha1.ModeCloud }

// foreignManager reports a mark that is at odds with the binding.
func (p *pass) foreignManager() *problem.Problem {
	switch {
	case p.marks():
		return p.pool.ForeignManager()
	case p.mode == v1alpha1.ModeClusterAPI && p.pool.Marked():
		return problem.New(v1alpha1.ReasonForeignManager,
			"%s is marked as externally managed, so its provider would undo what the scaler writes to spec.replicas; "+
				"once that equals its real size, remove the annotation %s", p.pool, pool.MarkAnnotation)
	}
	return nil
}
