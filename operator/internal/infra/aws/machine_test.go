package aws

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

type amounts = map[string]string

func machineOf(kind, spec string, zones ...string) capacity.Machine {
	GinkgoHelper()
	return suite.Must(suite.Must(locate("", kind, spec)).Machine(ctx, &infra.State{Zones: zones}))
}

func amountsOf(machine capacity.Machine) amounts {
	all := amounts{}
	for name, amount := range machine.Resources {
		all[string(name)] = amount.String()
	}
	return all
}

var _ = Describe("A pool's machine", func() {
	// The figures are from AWS's instance specifications and EKS's table of pod limits, not from moto or from this code.
	DescribeTable("has its instance type's figures", func(instanceType, architecture string, pods int, expected amounts) {
		machine := machineOf(selfManagedKind, "{awsLaunchTemplate: {instanceType: "+instanceType+"}}")
		Expect(amountsOf(machine)).To(Equal(expected))
		Expect(machine.NetworkPods).To(BeEquivalentTo(pods))
		Expect(machine.Labels).To(Equal(map[string]string{
			"kubernetes.io/arch": architecture, "node.kubernetes.io/instance-type": instanceType,
			"topology.kubernetes.io/region": "us-east-1",
		}))
	},
		Entry("general", "m5.large", "amd64", 29, amounts{"cpu": "2", "memory": "8Gi"}),
		Entry("Arm", "m6g.xlarge", "arm64", 58, amounts{"cpu": "4", "memory": "16Gi"}),
		Entry("NVIDIA", "g4dn.12xlarge", "amd64", 234, amounts{"cpu": "48", "memory": "192Gi", "nvidia.com/gpu": "4"}),
		Entry("NVIDIA on Arm", "g5g.xlarge", "arm64", 58, amounts{"cpu": "4", "memory": "8Gi", "nvidia.com/gpu": "1"}),
		Entry("several network cards", "p4d.24xlarge", "amd64", 737,
			amounts{"cpu": "96", "memory": "1152Gi", "nvidia.com/gpu": "8"}),
		Entry("AMD", "g4ad.8xlarge", "amd64", 58,
			amounts{"cpu": "32", "memory": "128Gi", "amd.com/gpu": "2", "nvidia.com/gpu": "0"}),
		Entry("Inferentia", "inf2.24xlarge", "amd64", 737,
			amounts{"cpu": "96", "memory": "384Gi", "aws.amazon.com/neuron": "6", "aws.amazon.com/neuroncore": "12"}),
		Entry("Trainium", "trn1.2xlarge", "amd64", 58,
			amounts{"cpu": "8", "memory": "32Gi", "aws.amazon.com/neuron": "1", "aws.amazon.com/neuroncore": "2"}),
		Entry("metal", "c5.metal", "amd64", 737, amounts{"cpu": "96", "memory": "192Gi"}),
		Entry("small", "t3.nano", "amd64", 4, amounts{"cpu": "2", "memory": "512Mi"}),
		Entry("also for i386", "t2.micro", "amd64", 4, amounts{"cpu": "1", "memory": "1Gi"}),
	)

	It("has the smallest of each resource of a mixed policy", func() {
		machine := machineOf(selfManagedKind, `{awsLaunchTemplate: {instanceType: t3.nano},
      mixedInstancesPolicy: {overrides: [{instanceType: g4dn.2xlarge}, {instanceType: c5.xlarge}, {instanceType: `+
			`r5.large}]}}`)
		Expect(amountsOf(machine)).To(Equal(amounts{"cpu": "2", "memory": "8Gi", "nvidia.com/gpu": "0"}))
		Expect(machine.Labels).NotTo(HaveKey("node.kubernetes.io/instance-type"))
		Expect(machine.Notes).To(ConsistOf(ContainSubstring("mixes c5.xlarge, g4dn.2xlarge, r5.large")))
	})

	DescribeTable("has its image's", func(template, architecture, system, disk string) {
		machine := machineOf(selfManagedKind, "{awsLaunchTemplate: {"+template+"}}")
		Expect(machine.Labels).
			To(And(HaveKeyWithValue("kubernetes.io/arch", architecture), HaveKeyWithValue("kubernetes.io/os", system)))
		Expect(machine.Sources.Labels).To(HaveKeyWithValue("kubernetes.io/arch", v1alpha1.SourceImage))
		Expect(amountsOf(machine)).To(HaveKeyWithValue("ephemeral-storage", disk))
	},
		Entry("architecture and disk", "instanceType: m6g.large, ami: {id: "+testbed.ArmImage+"}", "arm64", "linux", "15Gi"),
		Entry("OS, but the root volume's size",
			"instanceType: m5.large, rootVolume: {size: 80}, ami: {id: "+testbed.WindowsImage+"}", "amd64", "windows", "80Gi"),
	)

	It("goes by the instance type when the image is gone, but not when the call fails", func() {
		machine := machineOf(selfManagedKind,
			"{awsLaunchTemplate: {instanceType: m6g.large, ami: {id: ami-0123456789abcdef0}}}")
		Expect(machine.Labels).To(HaveKeyWithValue("kubernetes.io/arch", "arm64"))
		Expect(machine.Notes).To(ConsistOf(ContainSubstring("cannot be seen")))

		moto.Front.Inject(testbed.Refuse("DescribeImages", http.StatusForbidden, "UnauthorizedOperation"))
		group := suite.Must(
			locate("", selfManagedKind, "{awsLaunchTemplate: {instanceType: m6g.large, ami: {id: "+testbed.ArmImage+"}}}"))
		Expect(group.Machine(ctx, &infra.State{})).Error().
			To(MatchError(ContainSubstring("ec2:DescribeImages failed (UnauthorizedOperation")))
	})

	It("has a zone only when the group has just one", func() {
		const spec = "{awsLaunchTemplate: {instanceType: m5.large}}"
		Expect(machineOf(selfManagedKind, spec, "us-east-1b").Labels).To(And(
			HaveKeyWithValue("topology.kubernetes.io/zone", "us-east-1b"),
			HaveKeyWithValue("topology.ebs.csi.aws.com/zone", "us-east-1b")))
		wide := machineOf(selfManagedKind, spec, "us-east-1a", "us-east-1b")
		Expect(wide.Labels).NotTo(HaveKey(HaveSuffix("/zone")))
		Expect(wide.Notes).To(ConsistOf(ContainSubstring("spans us-east-1a, us-east-1b")))
	})

	It("asks for an instance type once", func() {
		calls := func() int { return len(moto.Front.Calls(testbed.Action("DescribeInstanceTypes"))) }
		before := calls()
		for range 3 {
			machineOf(selfManagedKind, "{awsLaunchTemplate: {instanceType: m5.large}}")
		}
		Expect(calls()).To(Equal(before + 1))
	})

	DescribeTable("in an EKS node group", func(spec, pods, architecture, system string) {
		machine := machineOf(managedKind, "{eksNodegroupName: web, "+spec+"}")
		Expect(amountsOf(machine)).To(HaveKeyWithValue("pods", pods))
		Expect(machine.Labels).
			To(And(HaveKeyWithValue("kubernetes.io/arch", architecture), HaveKeyWithValue("kubernetes.io/os", system)))
	},
		Entry("has the network's pod limit", "instanceType: t4g.small, amiType: BOTTLEROCKET_ARM_64", "11", "arm64", "linux"),
		Entry("capped at 110", "instanceType: m5.4xlarge", "110", "amd64", "linux"),
		Entry("or at 250 above 30 cpus", "instanceType: m5.24xlarge", "250", "amd64", "linux"),
		Entry("and one interface's on Windows", "instanceType: m5.large, amiType: WINDOWS_CORE_2022_x86_64", "9", "amd64",
			"windows"),
	)

	It("warns that tags replace the nodes of a node group that has a launch template", func() {
		group := suite.Must(locate("", managedKind, "{eksNodegroupName: web, awsLaunchTemplate: {instanceType: m5.large}}"))
		Expect(group.Tags.Advice(nil)).To(ContainSubstring("replaces every node"))
	})
})
