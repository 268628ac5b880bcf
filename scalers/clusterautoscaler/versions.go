package clusterautoscaler

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// olderAPI is the last version of Cluster API in which a reference names its own version.
const olderAPI = "v1beta1"

var (
	// From this version on, the autoscaler removes no node of a MachineDeployment that is rolling out.
	waitsForRollouts = version.MustParseGeneric("1.35.0")
	// Before this one, it reads an infrastructure object at its group's preferred version, and waits for ever if the
	// kind lacks that.
	looksKindsUp = version.MustParseGeneric("1.35.1")

	versionTag = regexp.MustCompile(`:v?(1\.\d\d\.\d+)[^/]*$`)
)

// versionOf goes by the profile's tag. An image whose tag says nothing is taken to be the default's version.
func versionOf(release *scalers.Release) *version.Version {
	if tag := versionTag.FindStringSubmatch(release.Profile.ClusterAutoscaler.Image); tag != nil {
		if pinned, err := version.ParseGeneric(tag[1]); err == nil {
			return pinned
		}
	}
	return version.MajorMinor(1, release.Minor).WithPatch(patches[release.Minor])
}

func upsetsRollouts(release *scalers.Release) bool {
	return versionOf(release).LessThan(waitsForRollouts)
}

func readsOlderAPI(release *scalers.Release) bool {
	return versionOf(release).LessThan(looksKindsUp) &&
		slices.Contains(release.APIs.Versions["machinedeployments.cluster.x-k8s.io"], olderAPI)
}

// unreadableKind names a pool's kind that would stop the autoscaler's loop for all pools.
func unreadableKind(release *scalers.Release) *problem.Problem {
	if release.APIs.Versions == nil || versionOf(release).AtLeast(looksKindsUp) || readsOlderAPI(release) {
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
				versionOf(release), pool.Name, pool.Group.Parent, preferred, problem.Some(served, 3), looksKindsUp)
		}
	}
	return nil
}

func versionSkew(release *scalers.Release) *problem.Problem {
	if versionOf(release).Minor() == release.Minor {
		return nil
	}
	return problem.New(v1alpha1.ReasonVersionSkew,
		"the ScalerProfile pins cluster-autoscaler %s and the cluster runs Kubernetes 1.%d, so the two may disagree on "+
			"where a pod fits; "+
			"take the tag off clusterAutoscaler.image, and it follows the cluster", versionOf(release), release.Minor)
}
