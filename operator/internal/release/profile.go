package release

import (
	"slices"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

type profiles map[string]*v1alpha1.ScalerProfileSpec

// chooseProfile keeps the deployed profile while any binding agrees with it. Otherwise the oldest binding decides,
// passing over those whose profile is missing so that a typo in one holds up no other.
func chooseProfile(all requests, deployed *Record, existing profiles) string {
	names := all.withoutContested(all.oldestFirst(), existing)
	if deployed != nil && slices.ContainsFunc(names, func(name string) bool {
		return profileOf(all[name]).Name == deployed.ProfileName || passive(all[name])
	}) {
		return deployed.ProfileName
	}
	for _, name := range names {
		if asked := profileOf(all[name]); !passive(all[name]) && (!asked.Required || existing[asked.Name] != nil) {
			return asked.Name
		}
	}
	if deployed != nil {
		return deployed.ProfileName
	}
	return v1alpha1.DefaultProfileName
}

// objections says, for each binding that cannot have its way, why not.
func objections(all requests, chosen string, existing profiles) map[string]*problem.Problem {
	found := map[string]*problem.Problem{}
	for _, name := range all.oldestFirst() {
		switch asked := profileOf(all[name]); {
		case passive(all[name]):
		case asked.Required && existing[asked.Name] == nil:
			found[name] = problem.New(v1alpha1.ReasonProfileNotFound,
				"ScalerProfile %s does not exist; create it, or correct spec.profileRef", asked.Name)
		case asked.Name != chosen:
			found[name] = problem.New(v1alpha1.ReasonProfileConflict,
				"this binding asks for ScalerProfile %s, but the scaler that it shares with other pools uses %s; "+
					"give all the cluster's bindings for this scaler and mode the same profileRef",
				asked.Name, chosen)
		}
	}
	return found
}
