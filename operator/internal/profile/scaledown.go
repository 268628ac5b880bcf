package profile

import (
	"slices"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Settings leaves out freeze and scaleDown. Each binding sees to those itself, so they restart no scaler and wait for
// no rollout.
func Settings(spec v1alpha1.ScalerProfileSpec) v1alpha1.ScalerProfileSpec {
	spec.Freeze, spec.ClusterAutoscaler.ScaleDown = false, ""
	return spec
}

// ScaleDown returns that of the last layer which sets it, if any does. That holds even if they cannot be resolved.
func (in Input) ScaleDown() v1alpha1.ScaleDownStatus {
	if own := in.Profile; own != nil && own.ClusterAutoscaler.ScaleDown != "" {
		return v1alpha1.ScaleDownStatus{
			State: own.ClusterAutoscaler.ScaleDown, SetBy: Layer{namespacedKind, in.Name}.String(),
		}
	}
	for _, p := range slices.Backward(in.ClusterProfiles) {
		if state := p.Spec.Profile.ClusterAutoscaler.ScaleDown; state != "" {
			return v1alpha1.ScaleDownStatus{State: state, SetBy: Layer{clusterKind, p.Name}.String()}
		}
	}
	return v1alpha1.ScaleDownStatus{}
}

// ScaleDownSince is ScaleDown for a binding that has a status. Disabled outlasts its layer for as long as the scaler's
// other settings do, since a slip in a label or a restore that is not over must cost no node.
func (in Input) ScaleDownSince(status *v1alpha1.ScalerBindingStatus) v1alpha1.ScaleDownStatus {
	now, last := in.ScaleDown(), status.ScaleDown
	if last == nil || last.State != v1alpha1.ScaleDownDisabled {
		return now
	}
	own := Layer{namespacedKind, in.Name}.String()
	slipped := slices.ContainsFunc(in.Missing(status.InstalledWith.ClusterProfiles), func(name string) bool {
		return Layer{clusterKind, name}.String() == last.SetBy
	})
	if slipped && now.SetBy != own || in.Profile == nil && last.SetBy == own {
		return v1alpha1.ScaleDownStatus{State: last.State, SetBy: last.SetBy}
	}
	return now
}
