package scalers

import (
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// ChosenLabels returns the labels that someone chose for a pool's nodes, as opposed to those that describe any node.
func ChosenLabels(capacity *v1alpha1.Capacity) map[string]string {
	chosen := map[string]string{}
	for key, value := range capacity.Labels {
		domain, _, _ := strings.Cut(key, "/")
		describes := strings.HasSuffix(domain, "kubernetes.io") || domain == "eks.amazonaws.com" ||
			domain == "topology.ebs.csi.aws.com"
		switch capacity.Sources.Labels[key] {
		case v1alpha1.SourceOverride, v1alpha1.SourceBootstrap, v1alpha1.SourceMachineTemplate:
			chosen[key] = value
		case v1alpha1.SourceInfrastructure:
			if !describes {
				chosen[key] = value
			}
		default:
		}
	}
	return chosen
}
