package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Pairing is a scaler in a mode. A cloud's own autoscaler has none.
type Pairing struct {
	Scaler v1alpha1.Scaler
	Mode   v1alpha1.Mode
	// StaleBootstrap is set if the machines that it adds can start from old bootstrap data.
	StaleBootstrap bool
	// ofSeveral is set for a scaler that has more than one mode.
	ofSeveral bool
	// wasClusterAPI is set for a cloud's own autoscaler whose pools may still be bound in ClusterAPI mode.
	wasClusterAPI bool
}

func (p Pairing) String() string {
	if p.ofSeveral {
		return fmt.Sprintf("%s (mode %s)", p.Scaler, p.Mode)
	}
	return string(p.Scaler)
}

// Pairings returns all that can serve a pool, with each scaler's default mode first.
func Pairings(byName map[v1alpha1.Scaler]scalers.Scaler, poolKind v1alpha1.PoolKind, kind infra.Kind) (all []Pairing) {
	if kind.BuiltIn != "" && poolKind == v1alpha1.PoolKindMachinePool {
		return []Pairing{{Scaler: kind.BuiltIn, wasClusterAPI: kind.WasClusterAPI}}
	}
	for name, scaler := range byName {
		clouds := scaler.Traits().Clouds
		several := len(clouds) > 1 && slices.Contains(clouds, scalers.ClusterAPI)
		if poolKind == v1alpha1.PoolKindMachinePool && slices.Contains(clouds, kind.Cloud) {
			all = append(all, Pairing{
				Scaler: name, Mode: v1alpha1.ModeCloud, StaleBootstrap: kind.StaleBootstrap, ofSeveral: several,
			})
		}
		if kind.ClusterAPI && slices.Contains(clouds, scalers.ClusterAPI) {
			all = append(all, Pairing{Scaler: name, Mode: v1alpha1.ModeClusterAPI, ofSeveral: several})
		}
	}
	slices.SortStableFunc(all, func(a, b Pairing) int { return strings.Compare(string(a.Scaler), string(b.Scaler)) })
	return all
}

// Pick returns the pairing that a binding with this scaler and mode gets. The mode may be unset. An external scaler has
// those of the scaler that capacity is published for.
func Pick(possible []Pairing, scaler v1alpha1.Scaler, mode v1alpha1.Mode) (Pairing, bool) {
	for _, pairing := range possible {
		if pairing.Scaler == scalers.PublishedFor(scaler) && (mode == "" || mode == pairing.Mode) {
			pairing.Scaler = scaler
			return pairing, true
		}
	}
	return Pairing{}, false
}

// chooseMode settles the mode, or says what would work instead.
func chooseMode(f *Facts) (v1alpha1.Mode, *problem.Problem) {
	ref, bound := f.Pool.Template.Spec.InfrastructureRef, boundMode(f)
	if picked, found := Pick(f.Pairings, f.Scaler(), cmp.Or(f.Binding.Spec.Mode, bound, inheritedMode(f))); found {
		return picked.Mode, nil
	}
	if bound == v1alpha1.ModeClusterAPI && len(f.Pairings) > 0 && f.Pairings[0].wasClusterAPI {
		return bound, nil
	}
	var others []string
	for _, other := range f.Pairings {
		others = append(others, other.String())
	}
	remedy := "no scaler can"
	if len(others) > 0 {
		remedy = "create the binding with " + strings.Join(others, " or ")
	}
	if bound != "" {
		remedy = fmt.Sprintf("it was bound in mode %s, so point it back, or delete this binding, and then %s", bound, remedy)
	}
	return bound, problem.New(v1alpha1.ReasonUnsupportedPool,
		"%s is backed by kind %s, which this scaler and mode cannot serve; %s", f.Pool, ref.Kind, remedy)
}

// needsBuiltIn is the warning for a pool that stays in ClusterAPI mode although only its cloud's own autoscaler can
// serve it.
func needsBuiltIn(f *Facts, group *infra.Group) *problem.Problem {
	return problem.New(v1alpha1.ReasonUnsupportedPool,
		"%s has no Machines, so the scaler could never shrink it, and it ignores spec.replicas while its cloud autoscales "+
			"it; delete the binding, and create it again with scaler %s", group.Object, f.Pairings[0].Scaler)
}

// boundMode is the mode in which the binding holds its pool, if it does. A change of kind must not change that.
func boundMode(f *Facts) v1alpha1.Mode {
	claim := f.Pool.Claim()
	switch {
	case f.BuiltIn && !f.External:
	case claim == nil && f.wasHeld():
		return f.Binding.Status.Mode
	case claim == nil || claim.Binding != f.Binding.Name:
	case claim.Mode != "":
		return claim.Mode
	// Format 1 recorded no mode, but each left its own sign.
	case f.Pool.GetLabels()[v1alpha1.PoolLabel] != "":
		return v1alpha1.ModeClusterAPI
	case f.Pool.Kind == v1alpha1.PoolKindMachinePool && f.Pool.Marked():
		return v1alpha1.ModeCloud
	}
	return ""
}
