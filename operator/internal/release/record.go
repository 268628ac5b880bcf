package release

import (
	"slices"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// values are a release's Helm values.
type values struct {
	scalers.Values
	// Record is not read by any template.
	Record *record `json:"record"`
}

// record is what a release was rendered from. With it, one pool can leave while the profile is missing, and another
// keep its place while its binding is in trouble. It is stored in the release, so its JSON must stay readable.
//
// The workload cluster's admins can edit it. So it never decides where a scaler runs or which Secret is copied.
type record struct {
	Pools []scalers.Pool `json:"pools"`
	settings
	// Ran has the last settings with which a pod worked, if those were others when this was deployed.
	Ran *settings `json:"ran,omitempty"`
}

// recordIn returns nil for values that have no record that can be read, or one that cannot have been written there.
func recordIn(given helm.Values, at v1alpha1.Placement) *record {
	var stored values
	if given.Decode(&stored) != nil || stored.Record == nil {
		return nil
	}
	// Such a pool would take the scaler to the management cluster.
	if at == v1alpha1.PlacementWorkload && slices.ContainsFunc(stored.Record.Pools, func(pool scalers.Pool) bool { return pool.Group.Cloud == scalers.ClusterAPI }) {
		return nil
	}
	return stored.Record
}

// settings are all of a record but its pools.
type settings struct {
	ProfileName string `json:"profileName"`
	// Profile is nil when no profile of that name existed.
	Profile *v1alpha1.ScalerProfileSpec `json:"profile,omitempty"`
	// Credentials is a digest of the copied keys, if there are any.
	Credentials string `json:"credentials,omitempty"`
	Minor       uint   `json:"minor"`
	// Kubeconfig and its digest are set when the scaler runs in the management cluster.
	Kubeconfig       *scalers.Kubeconfig `json:"kubeconfig,omitempty"`
	KubeconfigDigest string              `json:"kubeconfigDigest,omitempty"`
}

func (s *settings) spec() *v1alpha1.ScalerProfileSpec {
	if s.Profile == nil {
		return &v1alpha1.ScalerProfileSpec{}
	}
	return s.Profile
}

func (r *record) pool(binding string) (scalers.Pool, bool) {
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
func (r *record) has(pool string) bool {
	return r != nil && slices.ContainsFunc(r.Pools, func(member scalers.Pool) bool { return member.Name == pool })
}
