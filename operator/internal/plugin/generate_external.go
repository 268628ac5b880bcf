package plugin

import (
	"fmt"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
)

// generateExternal writes no bounds, so that those which the scaler has now stay in force.
func (i *poolInfo) generateExternal(cluster *clusterv1.Cluster) (one generated, _ error) {
	paired, found := i.pairing(v1alpha1.ScalerExternal, "")
	// Only a scaler that writes spec.replicas needs the annotations, and only the other kind needs the mark.
	if _, annotated := i.AnnotatedBounds(); !i.Marked() && (annotated || i.neverJoins(paired)) {
		if other, possible := i.pairing(v1alpha1.ScalerExternal, v1alpha1.ModeClusterAPI); possible {
			paired = other
		}
	}
	switch {
	case len(i.bindings) > 0:
		return one, fmt.Errorf("ScalerBinding %s names it already", i.bindings[0].Name)
	case !found:
		return one, fmt.Errorf("no external scaler can serve kind %s", i.Template.Spec.InfrastructureRef.Kind)
	case i.unlocated != nil:
		return one, i.unlocated
	}
	one = i.bindingFor(paired)
	one.remark = map[v1alpha1.Mode]string{
		v1alpha1.ModeCloud:      "This is for a scaler that resizes the cloud's group.",
		v1alpha1.ModeClusterAPI: "This is for a scaler that writes spec.replicas.",
	}[paired.Mode]
	if refusal := binding.Validate(cluster, i.Pool, i.group, paired.Mode, &one.Spec); refusal != nil {
		return one, refusal
	}
	return one, nil
}
