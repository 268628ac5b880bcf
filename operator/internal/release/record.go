package release

import (
	"slices"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Values are a release's Helm values.
type Values struct {
	scalers.Values
	// Record is not read by any template.
	Record *Record `json:"record"`
}

// Record is what a release was rendered from. With it, one pool can leave while the profile is missing, and another
// keep its entry while its binding is in trouble. It is stored in the release, so its JSON must stay readable.
//
// The workload cluster's admins can edit it. So it never decides where a scaler runs or which Secret is copied.
type Record struct {
	Pools []scalers.Pool `json:"pools"`
	Settings
	// Ran has the last settings with which a pod worked, if those were others when this was deployed.
	Ran     *Settings `json:"ran,omitempty"`
	Staging Staging   `json:"rollout,omitzero"`
}

// trustedAt returns nil for a record that cannot have been written at a location.
func (r *Record) trustedAt(at Location) *Record {
	// Such a pool would take the scaler to the management cluster.
	inClusterAPIMode := func(pool scalers.Pool) bool { return pool.Group.Cloud == scalers.ClusterAPI }
	if r == nil || !at.InManagement() && slices.ContainsFunc(r.Pools, inClusterAPIMode) {
		return nil
	}
	return r
}

// Settings are all of a Record but its pools.
type Settings struct {
	ProfileName string `json:"profileName"`
	// Profile is the merge of the layers. It is nil when there was none.
	Profile *v1alpha1.ScalerProfileSpec `json:"profile,omitempty"`
	// ClusterProfiles are those that went into it. With any, NoProfile says that no ScalerProfile did.
	ClusterProfiles []string `json:"clusterProfiles,omitempty"`
	NoProfile       bool     `json:"noProfile,omitempty"`
	// Admin is the merge of those alone, which the scaler keeps while a change of them waits.
	Admin *v1alpha1.ScalerProfileSpec `json:"admin,omitempty"`
	// Credentials is a digest of the copied keys, if there are any.
	Credentials string `json:"credentials,omitempty"`
	Minor       uint   `json:"minor"`
	// CABundle has the certificates that the profile names.
	CABundle string `json:"caBundle,omitempty"`
	// Kubeconfig and its digest are set when the scaler runs in the management cluster.
	Kubeconfig       *scalers.Kubeconfig `json:"kubeconfig,omitempty"`
	KubeconfigDigest string              `json:"kubeconfigDigest,omitempty"`
}

func (s *Settings) spec() *v1alpha1.ScalerProfileSpec {
	if s.Profile == nil {
		return &v1alpha1.ScalerProfileSpec{}
	}
	return s.Profile
}

func (r *Record) pool(binding string) (scalers.Pool, bool) {
	if r != nil {
		for _, pool := range r.Pools {
			if pool.Binding == binding {
				return pool, true
			}
		}
	}
	return scalers.Pool{}, false
}

// has reports whether any binding has the named pool in the release.
func (r *Record) has(pool string) bool {
	return r != nil && slices.ContainsFunc(r.Pools, func(member scalers.Pool) bool { return member.Name == pool })
}
