package clusterautoscaler

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	migPrefix = "nvidia.com/mig-"
	// networkPrefix starts the resources of AWS's networking, of which every Windows pod on EKS asks for windowsAddress.
	networkPrefix  = "vpc.amazonaws.com/"
	windowsAddress = corev1.ResourceName(networkPrefix + "PrivateIPv4Address")
)

// gpuLabels tell each of the autoscaler's providers that a node is not ready until it offers a GPU.
var gpuLabels = map[scalers.Cloud]string{
	scalers.AWS:        "k8s.amazonaws.com/accelerator",
	scalers.Azure:      "kubernetes.azure.com/accelerator",
	scalers.ClusterAPI: "cluster-api/accelerator",
}

// deviceNotes warns if the autoscaler would take a new node for ready before its device plugin has started. It then
// finds that the pod does not fit, and adds another.
func deviceNotes(capacity *v1alpha1.Capacity, group *scalers.Group) []string {
	const startupTaint = "have nodes register with a start-up taint that is removed once the device plugin runs"
	offers := func(prefix string) bool {
		for name, amount := range capacity.Resources {
			if strings.HasPrefix(string(name), prefix) && !amount.IsZero() {
				return true
			}
		}
		return false
	}
	label := gpuLabels[group.Cloud]
	source, labelled := capacity.Sources.Labels[label]
	where := "the kubelet's node-labels in the bootstrap config"
	if group.ManagedName != "" {
		where = "the node group's spec.labels"
	}
	if group.Cloud == scalers.Azure {
		where += " (up to 1.31 the autoscaler goes by the label accelerator instead)"
	}
	nvidia, others := offers(string(nvidiaGPU)), offers("amd.com/gpu") || offers("habana.ai/gaudi")

	var note string
	switch {
	case !nvidia && !others && labelled && offers(migPrefix):
		note = fmt.Sprintf("the autoscaler counts a node that has the label %s and offers only MIG slices as never ready; "+
			"remove the label, and %s", label, startupTaint)
	case !nvidia && !others:
		if offers(migPrefix) || offers("aws.amazon.com/neuron") {
			note = "one pod may buy several nodes, since the autoscaler does not wait for this kind of device; " + startupTaint
		}
	case !labelled:
		note = fmt.Sprintf("one GPU pod may buy several nodes, since the autoscaler waits for the device plugin only on a "+
			"node that has the label %s; add it, with the GPU's model as its value, to %s", label, where)
		if !nvidia {
			note += ", but not for an autoscaler before 1.34.3, which would wait for an NVIDIA GPU for ever"
		} else if offers(migPrefix) {
			note += ", but not under the mixed MIG strategy, where it would wait for a whole GPU for ever"
		}
	case source == v1alpha1.SourceOverride || source == v1alpha1.SourceAnnotation:
		note = fmt.Sprintf("publishing the label %s changes no node, and without it one GPU pod may buy several; "+
			"check that it is also in %s", label, where)
	}
	if note == "" {
		return nil
	}
	return []string{note}
}
