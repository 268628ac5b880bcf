package vsphere_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra/generic"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra/vsphere"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const (
	kind            = "VSphereMachineTemplate"
	supervisorGroup = "vmware." + infra.InfrastructureGroup
	// required are the fields that the CRD insists on.
	required = "template: ubuntu-2404, network: {devices: [{networkName: VM Network, dhcp4: true}]}, "
	sized    = "numCPUs: 2, memoryMiB: 8192, "
)

var (
	ctx    = context.Background()
	server *testbed.APIServer
)

func TestSuite(t *testing.T) { suite.Run(t, "vsphere") }

var _ = BeforeSuite(func() {
	server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
})

// describe applies a template, and returns what would be published for an empty pool of it.
func describe(group, version, spec, status string) (capacity.Result, error) {
	GinkgoHelper()
	name := fmt.Sprint(version, "-", CurrentSpecReport().LineNumber())
	ref := clusterv1.ContractVersionedObjectReference{APIGroup: group, Kind: kind, Name: name}
	Expect(server.ServeKind(ref.GroupKind().WithVersion(version))).To(Succeed())
	Expect(server.Manifest(ctx, fmt.Sprintf(
		"apiVersion: %s/%s\nkind: %s\nmetadata: {namespace: default, name: %s}\nspec: {template: {spec: {%s}}}",
		group, version, kind, name, spec))).To(Succeed())
	if status != "" {
		Expect(server.Merge(ctx, testbed.Object(group+"/"+version, kind, "default", name), status)).To(Succeed())
	}
	deployment := &clusterv1.MachineDeployment{}
	deployment.Namespace, deployment.Spec.Template.Spec.InfrastructureRef = "default", ref
	objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
	registry := infra.Registry{
		Providers: []infra.Provider{generic.For[vsphere.MachineSpec](objects)}, Fallback: generic.Provider{Objects: objects},
	}
	_, provider := registry.Lookup(ref.GroupKind())
	machine := suite.Must(suite.Must(provider.Locate(ctx, nil, pool.From(deployment))).Machine(ctx, nil))
	return capacity.Compose(&capacity.Inputs{Machine: machine})
}

func expectMachine(result capacity.Result, facts string, notes ...string) {
	GinkgoHelper()
	got := []string{result.Capacity.Labels[corev1.LabelOSStable]}
	for name, amount := range result.Capacity.Resources {
		if name != corev1.ResourcePods {
			got = append(got, string(name)+"="+amount.String())
		}
	}
	Expect(got).To(ConsistOf(strings.Fields(facts)))
	Expect(result.Capacity.Notes).To(HaveLen(len(notes)))
	for _, note := range notes {
		Expect(result.Capacity.Notes).To(ContainElement(ContainSubstring(note)))
	}
}

var _ = DescribeTableSubtree("A VSphereMachineTemplate", func(version string) {
	DescribeTable("gives", func(spec, facts string, notes ...string) {
		expectMachine(suite.Must(describe(infra.InfrastructureGroup, version, required+spec, "")), facts, notes...)
	},
		Entry("numCPUs as the total", "numCPUs: 4, numCoresPerSocket: 2, memoryMiB: 16384, diskGiB: 40",
			"linux cpu=4 memory=16Gi ephemeral-storage=40Gi", "linked clone"),
		Entry("a linked clone's disk with a warning", sized+"cloneMode: linkedClone, diskGiB: 25, os: Linux",
			"linux cpu=2 memory=8Gi ephemeral-storage=25Gi", "linked clone"),
		Entry("a full clone's first disk", sized+"cloneMode: fullClone, diskGiB: 80, additionalDisksGiB: [500]",
			"linux cpu=2 memory=8Gi ephemeral-storage=80Gi"),
		Entry("CAPV's defaults", "", "linux cpu=2 memory=2Gi", "2 cpus", "2048 MiB"),
		Entry("Windows", sized+"os: Windows", "windows cpu=2 memory=8Gi"),
		Entry("Linux for an os that is neither", sized+"os: Ubuntu", "linux cpu=2 memory=8Gi", `os "Ubuntu" is skipped`),
		Entry("a GPU for each card and each vGPU",
			sized+"pciDevices: [{vendorId: 4318, deviceId: 7864}, {vendorId: 4318, deviceId: 7864}, {vGPUProfile: grid_t4-4c}]",
			"linux cpu=2 memory=8Gi nvidia.com/gpu=3"),
		Entry("AMD's GPUs, and no other maker's device",
			sized+"pciDevices: [{vendorId: 4098, deviceId: 29711}, {vendorId: 5555, deviceId: 4125}]",
			"linux cpu=2 memory=8Gi amd.com/gpu=1", "vendorId 5555 and deviceId 4125"),
	)

	It("is refused for more memory than can be counted", func() {
		Expect(describe(infra.InfrastructureGroup, version, required+"memoryMiB: 9000000000000", "")).Error().To(
			MatchError(ContainSubstring("memoryMiB is 9000000000000")))
	})

	It("is read from its status in supervisor mode", func() {
		const spec = "className: best-effort-large, imageName: ubuntu"
		Expect(describe(supervisorGroup, version, spec, "")).Error().To(MatchError(ContainSubstring("status.capacity")))
		expectMachine(suite.Must(describe(supervisorGroup, version, spec, "status: {capacity: {cpu: 4, memory: 16Gi}}")),
			"linux cpu=4 memory=16Gi")
	})
}, Entry(nil, "v1beta1"), Entry(nil, "v1beta2"))

var _ = Describe("What only v1beta1 lets through", func() {
	DescribeTable("gives", func(spec, facts, note string) {
		expectMachine(suite.Must(describe(infra.InfrastructureGroup, "v1beta1", required+spec, "")), facts, note)
	},
		Entry("two cpus for one", "numCPUs: 1, memoryMiB: 4096", "linux cpu=2 memory=4Gi", "2 cpus"),
		Entry("no disk for a negative one", sized+"diskGiB: -1", "linux cpu=2 memory=8Gi", "diskGiB is skipped"),
	)

	It("is refused for negative memory", func() {
		Expect(describe(infra.InfrastructureGroup, "v1beta1", required+"memoryMiB: -1", "")).Error().To(And(
			HaveField("Reason", v1alpha1.ReasonUnknownMachineType),
			MatchError(MatchRegexp(`in VSphereMachineTemplate \S+, memoryMiB is -1, .*; correct that`))))
	})
})
