package binding

import (
	"slices"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// mostProfiles is the bound of status.profiles.
const mostProfiles = 64

// frozen reports whether the pool is to be out of its scaler. It does not wait for the release to resolve the profiles,
// so one that cannot be used, or that a rollout holds back, still freezes.
func (f *Facts) frozen() bool {
	return f.Binding.Spec.Freeze || len(f.FrozenBy) > 0 && !f.BuiltIn && !f.External && f.LinkedService == ""
}

func whyFrozen(f *Facts) *problem.Problem {
	if len(f.FrozenBy) == 0 {
		return problem.New(v1alpha1.ReasonFrozen,
			"spec.freeze is set, so no scaler knows the pool and its size holds still; unset it to go on")
	}
	places := f.FrozenBy
	if f.Binding.Spec.Freeze {
		places = slices.Concat([]string{"this binding"}, places)
	}
	return problem.New(v1alpha1.ReasonFrozen,
		"freeze is set in %s, so no scaler knows the pool and its size holds still; unset it there to go on",
		problem.Some(places, 5))
}

// reportProfiles names the binding's layers, and warns of a freeze in them that does not hold its pool.
func reportProfiles(f *Facts, d *Decision) {
	if f.BuiltIn || f.Binding.Spec.Scaler == v1alpha1.ScalerExternal {
		d.status.Profiles, d.status.InstalledWith = nil, v1alpha1.InstalledWith{}
	} else {
		d.status.Profiles = f.Profiles[max(len(f.Profiles)-mostProfiles, 0):]
		if deployed := f.Release.Deployed; deployed != nil && deployed.InstalledWith != nil {
			d.status.InstalledWith = *deployed.InstalledWith
		}
	}
	if len(f.FrozenBy) == 0 || f.deleting() {
		return
	}
	by := problem.Some(f.FrozenBy, 5)
	switch {
	case !f.frozen():
		d.notice(v1alpha1.ConditionScalerReady, problem.New(v1alpha1.ReasonNotFrozen,
			"freeze is set in %s, but the scaler %s cannot be frozen from here, so the pool goes on scaling; "+
				"to hold it, set its minimum and maximum to its size", by, f.Scaler()))
	case f.Binding.Spec.Suspend && f.deployed():
		// This is the condition that explains Ready then.
		d.notice(v1alpha1.ConditionReplicasSynced, problem.New(v1alpha1.ReasonNotFrozen,
			"freeze is set in %s, but the pool goes on scaling while the binding is suspended", by))
	}
}
