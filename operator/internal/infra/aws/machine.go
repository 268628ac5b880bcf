package aws

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

const (
	csiZoneLabel = "topology.ebs.csi.aws.com/zone"
	efa          = corev1.ResourceName("vpc.amazonaws.com/efa")
	// Bottlerocket keeps all of a node's data on a second volume, which has this size unless the pool gives another.
	bottlerocketData, bottlerocketDataGiB = "/dev/xvdb", 20
)

// groupClient makes the calls that concern one group.
type groupClient struct {
	account     *account
	cluster     *clusterSpec
	infraObject *poolObject
	managed     bool
}

// Machine describes the instances that the group starts.
func (g *groupClient) Machine(ctx context.Context, state *infra.State) (capacity.Machine, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	spec := &g.infraObject.Spec
	template := ptr.Deref(spec.LaunchTemplate, launchTemplate{})
	launching, err := g.account.launch(ctx, cmp.Or(g.infraObject.Status.LaunchTemplateID, state.Template),
		g.infraObject.Status.LaunchTemplateVersion)
	if err != nil {
		return capacity.Machine{}, err
	}
	imageID := cmp.Or(template.AMI.ID, launching.imageID)
	machine, err := g.account.describe(ctx, machineSpec{
		template:    template,
		types:       g.instanceTypes(template, state),
		imageID:     imageID,
		imageFamily: cmp.Or(state.ImageFamily, spec.AMIType),
		rootGiB:     cmp.Or(template.RootVolume.Size, spec.DiskSize, state.DiskGiB),
		zones:       state.Zones,
	})
	if err != nil {
		return capacity.Machine{}, err
	}
	machine.Launching = launching.instanceType
	if g.managed {
		machine.describeManaged(g.infraObject, imageID != "")
	}
	machine.describeEKS(g.cluster)
	return machine.Machine, nil
}

func (g *groupClient) instanceTypes(template launchTemplate, state *infra.State) []string {
	var types []string
	for _, override := range g.infraObject.Spec.MixedInstancesPolicy.Overrides {
		types = append(types, override.InstanceType)
	}
	if one := cmp.Or(template.InstanceType, g.infraObject.Spec.InstanceType); len(types) == 0 && one != "" {
		types = []string{one}
	}
	if len(types) == 0 {
		types = state.MachineTypes
	}
	return slices.Compact(slices.Sorted(slices.Values(types)))
}

// machineSpec is what a provider's object says of the instances that it starts.
type machineSpec struct {
	types                []string
	imageID, imageFamily string
	rootGiB              int64
	zones                []string
	template             launchTemplate
}

// instance is a machine, with what EC2 said of it.
type instance struct {
	capacity.Machine
	// types is empty if one of them is unknown.
	types  []*instanceType
	booted image
	// podCeiling is set where EKS itself works out the pod limit.
	podCeiling int64
}

// smallest returns the least of an amount among the types, so that a pod which fits it fits whichever type starts.
func (m *instance) smallest(amount func(*instanceType) int64) int64 {
	if len(m.types) == 0 {
		return 0
	}
	return amount(slices.MinFunc(m.types, func(a, b *instanceType) int { return cmp.Compare(amount(a), amount(b)) }))
}

func (a *account) describe(ctx context.Context, spec machineSpec) (*instance, error) {
	machine := &instance{Machine: capacity.Machine{Types: spec.types, Image: cmp.Or(spec.imageID, spec.imageFamily)}}
	booted := imageOfFamily(spec.imageFamily)
	if spec.imageID != "" {
		var err error
		if booted, err = a.image(ctx, spec.imageID); err != nil {
			return machine, err
		}
		if booted == nil {
			machine.Note("image %s cannot be seen, so the architecture is the instance type's and the OS is taken to be linux",
				spec.imageID)
		}
	}
	if err := a.describeTypes(ctx, machine, booted != nil && booted.windows); err != nil {
		return machine, err
	}
	if booted != nil {
		machine.booted = *booted
		describeImage(&machine.Machine, booted)
	}
	if spec.rootGiB > 0 {
		machine.SetBytes(corev1.ResourceEphemeralStorage, spec.rootGiB<<30, v1alpha1.SourceInfrastructure)
	}
	machine.describeDisks(&spec)
	if spec.template.NetworkInterfaceType == "efa" {
		machine.Platform.SetCount(efa, 1, v1alpha1.SourceInfrastructure)
	}
	machine.SetLabel(corev1.LabelTopologyRegion, a.region, v1alpha1.SourceInfrastructure)
	machine.SetZones(spec.zones, csiZoneLabel)
	return machine, nil
}

// describeDisks lists the disks that the kubelet's directory could be on.
func (m *instance) describeDisks(spec *machineSpec) {
	volumes := map[string]int64{}
	if m.booted.bottlerocket {
		m.Disks.Kubelet, volumes[bottlerocketData] = bottlerocketData, bottlerocketDataGiB<<30
		if spec.imageID == "" && spec.template.RootVolume.Size == 0 && spec.rootGiB > 0 {
			// A node group's diskSize is that of this volume.
			volumes[bottlerocketData] = spec.rootGiB << 30
		}
	}
	maps.Copy(volumes, m.booted.volumes)
	for _, volume := range spec.template.NonRootVolumes {
		volumes["/dev/"+strings.TrimPrefix(volume.DeviceName, "/dev/")] = volume.Size << 30
	}
	m.Disks.Volumes = volumes
	m.Disks.Local = m.smallest(func(t *instanceType) int64 { return t.localDisks })
	m.Disks.LocalBytes = m.smallest(func(t *instanceType) int64 { return t.localBytes })
}

func describeImage(machine *capacity.Machine, booted *image) {
	system := "linux"
	if booted.windows {
		system = "windows"
	}
	machine.SetLabel(corev1.LabelOSStable, system, v1alpha1.SourceImage)
	if booted.architecture != "" {
		machine.SetLabel(corev1.LabelArchStable, booted.architecture, v1alpha1.SourceImage)
	}
	if booted.rootGiB > 0 {
		machine.SetBytes(corev1.ResourceEphemeralStorage, booted.rootGiB<<30, v1alpha1.SourceImage)
	}
}

// describeTypes sets the smallest of each resource.
func (a *account) describeTypes(ctx context.Context, machine *instance, windows bool) error {
	switch len(machine.Types) {
	case 0:
		machine.Unknown = "the pool names no instance type"
		return nil
	case 1:
		machine.SetLabel(corev1.LabelInstanceTypeStable, machine.Types[0], v1alpha1.SourceInfrastructure)
	default:
		machine.Note("the pool mixes %s, so the smallest of each resource is published", strings.Join(machine.Types, ", "))
	}
	types := make([]*instanceType, len(machine.Types))
	for i, name := range machine.Types {
		var err error
		if types[i], err = a.instanceType(ctx, name); err != nil {
			return err
		}
		if types[i] == nil {
			machine.Unknown = fmt.Sprintf("EC2 knows no instance type %q in %s", name, a.region)
			return nil
		}
	}
	machine.types = types
	smallest := machine.smallest
	machine.GPUMemoryMiB = smallest(func(t *instanceType) int64 { return t.gpuMemoryMiB })
	machine.SetCount(corev1.ResourceCPU, smallest(func(t *instanceType) int64 { return t.cpu }),
		v1alpha1.SourceMachineType)
	machine.SetBytes(corev1.ResourceMemory, smallest(func(t *instanceType) int64 { return t.memoryMiB })<<20,
		v1alpha1.SourceMachineType)
	machine.NetworkPods = smallest(func(t *instanceType) int64 { return t.pods(windows) })
	for _, described := range types {
		for name := range described.devices {
			machine.SetCount(name, smallest(func(t *instanceType) int64 { return t.devices[name] }), v1alpha1.SourceMachineType)
		}
	}
	if types[0].architecture != "" {
		machine.SetLabel(corev1.LabelArchStable, types[0].architecture, v1alpha1.SourceMachineType)
	}
	return nil
}
