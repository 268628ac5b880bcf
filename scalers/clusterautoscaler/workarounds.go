package clusterautoscaler

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// olderAPI is the last version of Cluster API in which a reference names its own version.
const olderAPI = "v1beta1"

func upsetsRollouts(release *scalers.Release) bool { return !buildOf(release).has(waitsForRollouts) }

// readsOlderAPI is for an autoscaler that would otherwise read an infrastructure object at its group's preferred
// version, and wait for ever if the kind lacks that.
func readsOlderAPI(release *scalers.Release) bool {
	return !buildOf(release).has(looksKindsUp) &&
		slices.Contains(release.APIs.Versions["machinedeployments.cluster.x-k8s.io"], olderAPI)
}

// unreadableKind names a pool's kind that would stop the autoscaler's loop for all pools.
func unreadableKind(release *scalers.Release) *problem.Problem {
	if release.APIs.Versions == nil || buildOf(release).has(looksKindsUp) || readsOlderAPI(release) {
		return nil
	}
	for _, pool := range release.Pools {
		served, preferred := release.APIs.Versions[pool.Group.Parent],
			release.APIs.Preferred[schema.ParseGroupResource(pool.Group.Parent).Group]
		if len(served) > 0 && !slices.Contains(served, preferred) {
			return problem.New(v1alpha1.ReasonUnsupportedVersion,
				"cluster-autoscaler %s stops looping once it needs the template of %s, because it reads %s at %s and only %s is "+
					"served; "+
					"set clusterAutoscaler.image in the ScalerProfile to %s or later",
				buildOf(release), pool.Name, pool.Group.Parent, preferred, problem.Some(served, 3), features[looksKindsUp].from)
		}
	}
	return nil
}

// learnsTaintFromEKS reports whether the autoscaler needs no tag for a node group's own taint. Early ones keep EKS's
// spelling of the effect, which repels no pod, and all pass over a taint that EKS reports without a value.
func learnsTaintFromEKS(running string, taint v1alpha1.Taint) bool {
	v, known := parseVersion(running)
	return taint.Value != "" && (!known || v.has(nodeGroupTaints))
}

func versionSkew(release *scalers.Release) *problem.Problem {
	running := buildOf(release)
	if running.minor == release.Minor {
		return nil
	}
	setting, remedy := "the ScalerProfile", "take the tag off clusterAutoscaler.image, and it follows the cluster"
	if release.Profile.ClusterAutoscaler.Image == "" {
		setting, remedy = "the operator's "+imageFor(release.Minor).Variable, "give it an image of the cluster's version"
	}
	return problem.New(v1alpha1.ReasonVersionSkew,
		"%s pins cluster-autoscaler %s and the cluster runs Kubernetes 1.%d, so the two may disagree on where a pod fits; %s",
		setting, running, release.Minor, remedy)
}
