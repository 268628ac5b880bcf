package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Pairing is a scaler in a mode. A cloud's own autoscaler has none.
type Pairing struct {
	Scaler v1alpha1.Scaler
	Mode   v1alpha1.Mode
}

func (p Pairing) String() string {
	if p.Scaler == v1alpha1.ScalerClusterAutoscaler {
		return fmt.Sprintf("%s (mode %s)", p.Scaler, p.Mode)
	}
	return string(p.Scaler)
}

// Pairings returns all that can serve a pool, with each scaler's default mode first.
func Pairings(byName map[v1alpha1.Scaler]scalers.Scaler, poolKind v1alpha1.PoolKind, kind infra.Kind) (all []Pairing) {
	if kind.BuiltIn != "" && poolKind == v1alpha1.PoolKindMachinePool {
		return []Pairing{{Scaler: kind.BuiltIn}}
	}
	for name, scaler := range byName {
		clouds := scaler.Traits().Clouds
		if poolKind == v1alpha1.PoolKindMachinePool && slices.Contains(clouds, kind.Cloud) {
			all = append(all, Pairing{name, v1alpha1.ModeCloud})
		}
		if kind.ClusterAPI && slices.Contains(clouds, scalers.ClusterAPI) {
			all = append(all, Pairing{name, v1alpha1.ModeClusterAPI})
		}
	}
	slices.SortStableFunc(all, func(a, b Pairing) int { return strings.Compare(string(a.Scaler), string(b.Scaler)) })
	return all
}

// Pick returns the pairing that a binding with this scaler and mode gets. The mode may be unset.
func Pick(possible []Pairing, scaler v1alpha1.Scaler, mode v1alpha1.Mode) (Pairing, bool) {
	for _, pairing := range possible {
		if pairing.Scaler == scaler && (mode == "" || mode == pairing.Mode) {
			return pairing, true
		}
	}
	return Pairing{}, false
}

// pair settles the mode, or says what would work instead.
func (p *pass) pair() {
	ref, bound := p.pool.Template.Spec.InfrastructureRef, p.boundMode()
	p.infrastructure, p.mode = ref, bound
	kind, provider := p.Providers.Lookup(ref.GroupKind())
	possible := Pairings(p.Scalers, p.pool.Kind, kind)
	if picked, found := Pick(possible, p.binding.Spec.Scaler, cmp.Or(p.binding.Spec.Mode, bound)); found {
		p.provider, p.mode, p.status.Mode = provider, picked.Mode, picked.Mode
		return
	}
	var others []string
	for _, other := range possible {
		others = append(others, other.String())
	}
	remedy := "no scaler can"
	if len(others) > 0 {
		remedy = "create the binding with " + strings.Join(others, " or ")
	}
	if bound != "" {
		remedy = fmt.Sprintf("it was bound in mode %s, so point it back, or delete this binding, and then %s", bound, remedy)
	}
	p.unsupported = problem.New(v1alpha1.ReasonUnsupportedPool,
		"%s is backed by kind %s, which this scaler and mode cannot serve; %s", p.pool, ref.Kind, remedy)
}

// boundMode is the mode in which the binding holds its pool, if it does. A change of kind must not change that.
func (p *pass) boundMode() v1alpha1.Mode {
	claim := p.pool.Claim()
	switch {
	case p.builtIn():
	case claim == nil && p.wasHeld():
		return p.binding.Status.Mode
	case claim == nil || claim.Binding != p.name.Name:
	case claim.Mode != "":
		return claim.Mode
	// Format 1 recorded no mode, but each left its own sign.
	case p.pool.GetLabels()[v1alpha1.PoolLabel] != "":
		return v1alpha1.ModeClusterAPI
	case p.pool.Kind == v1alpha1.PoolKindMachinePool && p.pool.Marked():
		return v1alpha1.ModeCloud
	}
	return ""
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

// lacksMachines reports a pool in ClusterAPI mode from which no chosen node could be removed.
func (p *pass) lacksMachines() *problem.Problem {
	if p.mode != v1alpha1.ModeClusterAPI || p.group == nil || p.pool.Kind != v1alpha1.PoolKindMachinePool || p.group.HasMachines {
		return nil
	}
	return problem.New(v1alpha1.ReasonUnsupportedPool,
		"%s does not set status.infrastructureMachineKind, so %s has no Machines and could grow but never shrink; "+
			"use a MachineDeployment, or turn on the provider's MachinePool Machines", p.group.Object, p.pool)
}

// Unfit says why a pool would be refused if it were given a binding, from what its provider's objects say alone.
func Unfit(cluster *clusterv1.Cluster, target *pool.Pool, group *infra.Group, mode v1alpha1.Mode, spec *v1alpha1.ScalerBindingSpec) *problem.Problem {
	p := &pass{binding: &v1alpha1.ScalerBinding{Spec: *spec}, cluster: cluster, pool: target, group: group, mode: mode}
	refusal := cmp.Or(p.foreignManager(), p.lacksMachines(), p.otherPool(), p.unfit())
	if refusal == nil && group.BuiltIn != nil {
		refusal = cmp.Or(group.BuiltIn.Refuses(*narrow(infra.NoLimits, spec)), p.markedByHand(false))
	}
	return refusal
}
