package capacity

import (
	"maps"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// FromTemplate returns what Cluster API copies from a pool's Machine template to its nodes, which it does only
// through Machines.
func FromTemplate(machines *clusterv1.MachineTemplateSpec, pool string, hasMachines bool) Shape {
	var template Shape
	for _, key := range slices.Sorted(maps.Keys(machines.Labels)) {
		switch {
		case !reachesNodes(key):
		case hasMachines:
			template.SetLabel(key, machines.Labels[key], v1alpha1.SourceMachineTemplate)
		default:
			template.Note("the Machine template's label %s is skipped: it reaches no node, because %s has no Machines", key,
				pool)
		}
	}
	for _, taint := range machines.Spec.Taints {
		template.AddTaint(taint.Key, taint.Value, taint.Effect, v1alpha1.SourceMachineTemplate)
	}
	return template
}

func reachesNodes(label string) bool {
	domain, _, _ := strings.Cut(label, "/")
	return domain == clusterv1.NodeRoleLabelPrefix ||
		strings.HasSuffix("."+domain, "."+clusterv1.NodeRestrictionLabelDomain) ||
		strings.HasSuffix("."+domain, "."+clusterv1.ManagedNodeLabelDomain)
}
