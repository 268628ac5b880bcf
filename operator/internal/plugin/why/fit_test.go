package why

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = DescribeTable("An empty node group of 8Gi that reserves 2Gi, and lacks the tags that are advised",
	func(limits string, verdict Verdict, said string) {
		p := &pool{subject: *subjectOf(asking(limits))}
		p.Machine.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
		p.Machine.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
		p.Machine.SetBytes(corev1.ResourceEphemeralStorage, 20<<30, v1alpha1.SourceInfrastructure)
		p.Kubelet.Args([]string{"--kube-reserved=memory=1Gi --eviction-hard=memory.available<1Gi --max-pods=29"})
		p.binding.Status.Capacity = new(suite.Must(capacity.Compose(&p.Inputs)).Capacity)
		p.say("Ready", "True", "Ready", "")
		p.say("CapacityPublished", "True", "PartlyPublished", fmt.Sprintf(
			"add:\n %[1]smemory: 6Gi\n %[1]spods: 29\n %[1]sephemeral-storage: 20Gi",
			"k8s.io/cluster-autoscaler/node-template/resources/"))

		answer := Explain(&p.subject, &Pool{Binding: &p.binding}, registered[v1alpha1.ScalerClusterAutoscaler])
		Expect(answer.CouldWake).To(Equal(verdict), "%v", answer)
		Expect(fmt.Sprint(answer.Obstacles, answer.Notes)).To(MatchRegexp(said))
	},
	Entry("wakes for what the scaler has a figure of its own for", "memory: 1Gi", Yes, "may not see all"),
	Entry("but not for a disk", "ephemeral-storage: 1Gi", No, "tags add:"),
	Entry("may wake in vain for nearly all that is left", "memory: 5900Mi", Yes, "not the kernel's own"),
	Entry("has no room for more", "memory: 7Gi", No, `offers 6Gi \(from Bootstrap\).*taken off the machine's 8Gi memory`),
)
