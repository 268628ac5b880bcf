// Package clusterautoscaler runs Kubernetes' cluster-autoscaler. It is not public Go API.
package clusterautoscaler

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	program      = "cluster-autoscaler"
	deletionMark = "ToBeDeletedByClusterAutoscaler"
)

// Scaler is cluster-autoscaler.
type Scaler struct{}

// Traits implements scalers.Scaler.
func (Scaler) Traits() scalers.Traits {
	return scalers.Traits{
		Name:        v1alpha1.ScalerClusterAutoscaler,
		Release:     program,
		Clouds:      []scalers.Cloud{scalers.AWS, scalers.Azure, scalers.ClusterAPI},
		Excludes:    []v1alpha1.Scaler{v1alpha1.ScalerSpot},
		Lease:       program,
		Heartbeat:   &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: statusConfigMap}},
		Taints:      []string{deletionMark, "DeletionCandidateOfClusterAutoscaler"},
		CordonTaint: deletionMark,
		ScaleDown:   scaleDownSwitch{},

		PlansWithResources: true,
		Annotate:           capacityAnnotations,
		BoundsIn:           boundsIn,
		UpsetsRollouts:     upsetsRollouts,
		ReadsProvisionTime: readsProvisionTime,
	}
}

// Container implements scalers.Scaler.
func (Scaler) Container(profile *v1alpha1.ScalerProfileSpec) v1alpha1.Container {
	return profile.ClusterAutoscaler.Container
}

// Recognizes implements scalers.Scaler. Two autoscalers would both answer the same pending pod.
func (Scaler) Recognizes(container *corev1.Container, cluster types.NamespacedName) bool {
	return scalers.Runs(container, program) && !discoversOthersOnly(container, cluster)
}

// BuildEntry implements scalers.Scaler.
func (Scaler) BuildEntry(_ context.Context, candidate scalers.Candidate) (scalers.Entry, error) {
	entry := scalers.Entry{Pool: candidate.Pool, Annotations: capacityAnnotations(candidate.Capacity)}
	keepSpelling(entry.Annotations, candidate.Authored)
	if set := candidate.Spec.ClusterAutoscaler; set != nil {
		entry.Pool.Priority = set.Priority
		entry.Pool.OptionFields = slices.Sorted(maps.Keys(optionFields(set)))
		if set.FailedMachineTimeout != "" {
			entry.Pool.OptionFields = append(entry.Pool.OptionFields, failedMachineTimeout)
		}
	}
	entry.Notes = deviceNotes(candidate.Capacity, &candidate.Pool.Group)
	if candidate.Pool.Group.Cloud != scalers.ClusterAPI {
		var notes []string
		entry.Tags, notes = tags(candidate)
		entry.Notes = append(entry.Notes, notes...)
		return entry, nil
	}
	for name, value := range options(candidate.Spec.ClusterAutoscaler) {
		entry.Annotations[optionPrefix+name] = value
	}
	entry.Notes = append(entry.Notes, unannotated(candidate.Capacity)...)
	return entry, nil
}
