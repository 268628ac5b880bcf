package clusterautoscaler

import (
	"fmt"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	repository  = "registry.k8s.io/autoscaling/cluster-autoscaler"
	oldestMinor = 30
)

// patches has the newest known patch release for each Kubernetes minor. A newer minor gets its first release.
var patches = map[uint]uint{30: 7, 31: 5, 32: 7, 33: 6, 34: 5, 35: 2, 36: 1}

// defaultImage matches the cluster's minor, because the autoscaler embeds that version's scheduler.
func defaultImage(minor uint, override string) (scalers.Image, error) {
	if minor < oldestMinor && !scalers.Pinned(override) {
		return scalers.Image{}, problem.New(v1alpha1.ReasonUnsupportedVersion,
			"the workload cluster runs Kubernetes 1.%d, and the oldest supported is 1.%d; upgrade it, "+
				"or set a tagged clusterAutoscaler.image in the ScalerProfile",
			minor, oldestMinor)
	}
	return scalers.Image{
		Variable:  fmt.Sprintf("%sCLUSTER_AUTOSCALER_1_%d", scalers.RelatedImagePrefix, minor),
		Reference: fmt.Sprintf("%s:v1.%d.%d", repository, minor, patches[minor]),
	}, nil
}
