package release

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	maxReleaseName = 53
	keysSuffix     = "-cloud-keys"
)

// Location is where a release is installed.
type Location struct {
	Placement       v1alpha1.Placement
	Namespace, Name string
}

func (l Location) String() string { return l.Namespace + "/" + l.Name }

// InManagement reports whether it is in the management cluster.
func (l Location) InManagement() bool { return l.Placement == v1alpha1.PlacementManagement }

// KeysSecret names the copy of the profile's keys.
func (l Location) KeysSecret() string { return l.Name + keysSuffix }

// locationFor returns where a profile puts a release.
// Two autoscalers never meet in a workload cluster, so there a second one has the name that an IAM role trusts.
func locationFor(
	key membership.Key, release string, profile *v1alpha1.ScalerProfileSpec, cloud scalers.Cloud,
) Location {
	if profile.Placement == v1alpha1.PlacementWorkload || profile.Placement == "" && cloud != scalers.ClusterAPI {
		return Location{Placement: v1alpha1.PlacementWorkload, Namespace: workloadNamespace(profile), Name: release}
	}
	cluster, release := key.Cluster, release+key.Suffix()
	name := cluster.Name + "-" + release
	if len(name) > maxReleaseName {
		suffix := "-" + digest.Of(cluster.Name)[:8] + "-" + release
		name = strings.TrimRight(cluster.Name[:maxReleaseName-len(suffix)], ".-") + suffix
	}
	return Location{Placement: v1alpha1.PlacementManagement, Namespace: cluster.Namespace, Name: name}
}

func workloadNamespace(profile *v1alpha1.ScalerProfileSpec) string {
	return cmp.Or(profile.Namespace, metav1.NamespaceSystem)
}

// Locations finds a release by its Deployments and by the Secrets that have its labels, since either may have been
// deleted without the other.
func Locations(f *Facts, pods *ScalerPods, secrets map[v1alpha1.Placement][]metav1.PartialObjectMetadata) []Location {
	found := sets.KeySet(pods.deployments)
	for placement, listed := range secrets {
		for _, secret := range listed {
			// Helm names the release in a label. The copy of the profile's keys has it in its own name.
			name, isKeys := strings.CutSuffix(secret.Name, keysSuffix)
			if !isKeys {
				name = secret.Labels["name"]
			}
			found.Insert(Location{Placement: placement, Namespace: secret.Namespace, Name: name})
		}
	}
	// A management cluster may be its own workload cluster, and then only the name tells the two apart.
	all := slices.DeleteFunc(found.UnsortedList(), func(at Location) bool {
		return at.Name == "" || (at.Name == f.traits.Release) == at.InManagement()
	})
	slices.SortFunc(all, func(a, b Location) int {
		return cmp.Or(cmp.Compare(a.Placement, b.Placement), cmp.Compare(a.String(), b.String()))
	})
	return all
}
