package release

import (
	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
)

// resolveLayers returns the settings that the Cluster's ClusterScalerProfiles and the named ScalerProfile come to.
func resolveLayers(f *Facts, d *Decision, name string) Settings {
	own := f.config.Profiles[name]
	d.layers = profile.Resolve(profile.Input{
		Cluster: f.Cluster, Scaler: f.Key.Scaler, ClusterProfiles: f.config.ClusterProfiles, Name: name, Profile: own,
		Valid: d.validLayers,
	})
	merged := len(d.layers.ClusterProfiles) > 0
	if merged && d.layers.Problem == nil {
		d.validLayers = d.layers.Spec
	}
	return Settings{
		ProfileName: name, Profile: d.layers.Spec, ClusterProfiles: d.layers.ClusterProfiles, NoProfile: merged && own == nil,
	}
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
	case deployed == nil || d.layers.Problem != nil:
		return d.layers.Problem
	}
	return d.layers.Departed(deployed.ClusterProfiles, deployed.Profile, d.setup.Profile)
}
