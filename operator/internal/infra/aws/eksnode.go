package aws

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

var taintEffects = map[string]corev1.TaintEffect{
	"no-schedule": corev1.TaintEffectNoSchedule, "no-execute": corev1.TaintEffectNoExecute,
	"prefer-no-schedule": corev1.TaintEffectPreferNoSchedule,
}

// describeManaged adds what EKS itself puts on a node group's nodes.
func describeManaged(machine *capacity.Machine, infraObject *poolObject, ownImage bool) {
	for _, key := range slices.Sorted(maps.Keys(infraObject.Spec.Labels)) {
		machine.SetLabel(key, infraObject.Spec.Labels[key], v1alpha1.SourceInfrastructure)
	}
	machine.SetLabel("eks.amazonaws.com/nodegroup", infraObject.Spec.NodegroupName, v1alpha1.SourceInfrastructure)
	for _, taint := range infraObject.Spec.Taints {
		machine.AddTaint(taint.Key, taint.Value, taintEffects[taint.Effect], v1alpha1.SourceInfrastructure)
	}
	if ownImage || machine.NetworkPods == 0 {
		return
	}
	// With an image of its own choosing, EKS caps the pod limit.
	ceiling := int64(110)
	if cpu := machine.Resources[corev1.ResourceCPU]; cpu.Value() > 30 {
		ceiling = 250
	}
	machine.NetworkPods = min(machine.NetworkPods, ceiling)
	machine.SetCount(corev1.ResourcePods, machine.NetworkPods, v1alpha1.SourceMachineType)
}
