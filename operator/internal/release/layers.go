package release

import (
	"cmp"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
)

// resolveLayers returns the settings that the Cluster's ClusterScalerProfiles and the named ScalerProfile come to.
// While a change of the first waits for its turn, they are taken as they were.
func resolveLayers(f *Facts, d *Decision, name string) (Settings, Action) {
	own := f.config.Profiles[name]
	wanted := profile.Resolve(profile.Input{
		Cluster: f.Cluster, Scaler: f.Key.Scaler, ClusterProfiles: f.config.ClusterProfiles, Name: name, Profile: own,
		Valid: d.validLayers,
	})
	if len(wanted.ClusterProfiles) > 0 && wanted.Problem == nil {
		d.validLayers = wanted.Spec
	}
	chosen, next := paceLayers(f, d, wanted)
	if d.layers = chosen; d.pacing.fromRecord {
		d.layers.Admin = wanted.Admin // The record grants nothing.
	}
	return Settings{
		ProfileName: name, Profile: chosen.Spec, ClusterProfiles: chosen.ClusterProfiles, Admin: chosen.Admin,
		NoProfile: len(chosen.ClusterProfiles) > 0 && own == nil,
	}, next
}

// checkLayers says why the layers must not take the place of the deployed settings.
func checkLayers(f *Facts, d *Decision) *problem.Problem {
	deployed, name := d.record, d.setup.ProfileName
	switch {
	case deployed != nil && deployed.ProfileName == name && deployed.Profile != nil && !deployed.NoProfile &&
		f.config.Profiles[name] == nil:
		return problem.New(v1alpha1.ReasonProfileNotFound,
			"ScalerProfile %s, which the scaler was installed with, is gone, so its settings stay as they are; "+
				"create it again (with an empty spec for the defaults)", name)
	case deployed == nil:
		return cmp.Or(d.layers.Problem, d.layers.Missed(d.requests.hadLayers()))
	case d.layers.Problem != nil || d.pacing.held:
		return d.layers.Problem
	}
	running := d.running()
	return d.layers.Departed(running.ClusterProfiles, running.Profile, d.setup.Profile)
}
