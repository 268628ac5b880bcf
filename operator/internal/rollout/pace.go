// Package rollout decides whose turn it is to take a change that restarts scalers. It is pure: it holds no client and
// reads no clock.
//
// A release says in its bindings' status that it waits, and gets its turn from the status of the ClusterScalerProfile
// that governs it. Both can be lost: what a cluster runs, and whether that failed, is in its release.
package rollout

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// Layers are the ClusterScalerProfiles that match a Cluster, in name order.
type Layers = []*v1alpha1.ClusterScalerProfile

// Governing returns the profile whose rollout applies, or nil.
func Governing(layers Layers) *v1alpha1.ClusterScalerProfile {
	for _, layer := range slices.Backward(layers) {
		if layer.Spec.Rollout != nil {
			return layer
		}
	}
	return nil
}

// Pace is what one cluster's releases need to know of the rollout.
type Pace struct {
	// Profile is empty where no rollout governs.
	Profile, Stage string
	Soak, Deadline time.Duration
	Revision       v1alpha1.RolloutRevision
	// Retry changes when someone asks for another try.
	Retry string
	// Turn is set while the cluster may take the Revision.
	Turn bool
}

// PaceOf returns a Cluster's pace, under the operator of a fingerprint.
func PaceOf(cluster *clusterv1.Cluster, layers Layers, operator string) Pace {
	pace := Pace{
		Deadline: v1alpha1.DefaultProgressDeadline, Revision: v1alpha1.RolloutRevision{Operator: operator},
		Retry: cluster.Annotations[v1alpha1.RetryAnnotation],
	}
	governing := Governing(layers)
	if governing == nil {
		return pace
	}
	_, stage := governing.Spec.Rollout.StageOf(cluster.Labels)
	pace.Profile, pace.Stage = governing.Name, stage.Name
	pace.Soak, pace.Deadline = stage.Soak.Or(0), governing.Spec.Rollout.Deadline()
	pace.Retry += "/" + governing.Annotations[v1alpha1.RetryAnnotation]
	pace.Revision.Layers = revisionOf(layers)
	if status := governing.Status.Rollout; status != nil {
		name := nameOf(cluster)
		pace.Turn = slices.ContainsFunc(status.InFlight, func(turn v1alpha1.ClusterTurn) bool {
			return turn.Cluster == name && turn.RolloutRevision == pace.Revision
		})
	}
	return pace
}

func nameOf(cluster *clusterv1.Cluster) string { return cluster.Namespace + "/" + cluster.Name }

// revisionOf holds no UID or generation, so that it is the same after a move.
func revisionOf(layers Layers) string {
	parts := make([]string, len(layers))
	for i, layer := range layers {
		parts[i] = settingsOf(layer)
	}
	return digest.Of(parts)
}

// settingsOf leaves out freeze and scaleDown, which never wait.
func settingsOf(layer *v1alpha1.ClusterScalerProfile) string {
	settings := layer.Spec.Profile
	settings.Freeze, settings.ClusterAutoscaler.ScaleDown = false, ""
	encoded, _ := json.Marshal(&settings) // It was read from JSON.
	return string(encoded)
}

// storedOn returns the settings that a profile keeps for new scalers. Status comes first, since an edit may drop the
// annotation or bring an old one. The annotation is what outlives a move.
func storedOn(layer *v1alpha1.ClusterScalerProfile) string {
	return cmp.Or(layer.Status.RolledOut, layer.Annotations[v1alpha1.RolledOutAnnotation])
}

// RolledOut returns the layers as they were when their clusters last all had them, or nil if they are so now. Only an
// admin can have written these, so unlike a release's record they may choose a location and a Secret.
func RolledOut(layers Layers) Layers {
	var earlier Layers
	for i, layer := range layers {
		stored := storedOn(layer)
		var settings v1alpha1.ScalerProfileSpec
		if stored == "" || stored == settingsOf(layer) || json.Unmarshal([]byte(stored), &settings) != nil {
			continue
		}
		if earlier == nil {
			earlier = slices.Clone(layers)
		}
		earlier[i], settings.Freeze = new(*layer), layer.Spec.Profile.Freeze
		earlier[i].Spec.Profile = settings
	}
	return earlier
}
