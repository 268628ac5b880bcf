package openstack

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

const callTimeout = 20 * time.Second

// Each site names its own PCI aliases, so a GPU's maker can only be read from the name.
var (
	amdAlias    = regexp.MustCompile(`(?i)amd|radeon|\bmi\d{2,3}`)
	nvidiaAlias = regexp.MustCompile(`(?i)gpu|nvidia|tesla|rtx|quadro|\b[abhlptv]\d{1,3}[sg]?\b`)
)

func (p *Provider) describe(
	ctx context.Context, login *login, spec *machineSpec,
) (machine capacity.Machine, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	session, err := p.sessions.Get(login.digest, func() (*session, error) { return connect(ctx, login) })
	if err != nil {
		return capacity.Machine{}, err
	}
	if err := describeImage(ctx, session.glance, spec.Image, &machine); err != nil {
		return capacity.Machine{}, unavailable("reading the image from Glance", err)
	}
	if err := describeFlavor(ctx, session.nova, spec.Flavor, &machine); err != nil {
		return capacity.Machine{}, unavailable("reading the flavor from Nova", err)
	}
	if spec.RootVolume.SizeGiB > 0 {
		machine.SetBytes(corev1.ResourceEphemeralStorage, spec.RootVolume.SizeGiB<<30, v1alpha1.SourceInfrastructure)
	}
	if login.endpoints.Region != "" {
		machine.SetLabel(corev1.LabelTopologyRegion, login.endpoints.Region, v1alpha1.SourceInfrastructure)
	}
	return machine, nil
}

func describeFlavor(
	ctx context.Context, nova *gophercloud.ServiceClient, chosen choice, machine *capacity.Machine,
) error {
	flavor, err := findFlavor(ctx, nova, chosen)
	if err != nil {
		return err
	}
	if flavor == nil {
		machine.Types = []string{cmp.Or(chosen.ID, chosen.Filter.Name)}
		machine.Unknown = fmt.Sprintf("Nova has no single flavor %q", machine.Types[0])
		return nil
	}
	extra, err := extraSpecs(ctx, nova, flavor)
	if err != nil {
		return err
	}
	// A node is labelled with the flavor's name, or its id if the name cannot be a label.
	machine.Types = []string{flavor.Name}
	if machine.SetLabel(corev1.LabelInstanceTypeStable, flavor.Name,
		v1alpha1.SourceMachineType); machine.Labels[corev1.LabelInstanceTypeStable] == "" {
		machine.Types = []string{flavor.ID}
	}
	machine.SetCount(corev1.ResourceCPU, int64(flavor.VCPUs), v1alpha1.SourceMachineType)
	machine.SetBytes(corev1.ResourceMemory, int64(flavor.RAM)<<20, v1alpha1.SourceMachineType)
	if flavor.Disk > 0 {
		machine.SetBytes(corev1.ResourceEphemeralStorage, int64(flavor.Disk)<<30, v1alpha1.SourceMachineType)
	}
	describeGPUs(extra, machine)
	return nil
}

func describeGPUs(extra map[string]string, machine *capacity.Machine) {
	counts := map[corev1.ResourceName]int64{}
	counts[capacity.NvidiaGPU] = countOf(extra["resources:VGPU"])
	for entry := range strings.SplitSeq(extra["pci_passthrough:alias"], ",") {
		alias, written, _ := strings.Cut(strings.TrimSpace(entry), ":")
		count := countOf(cmp.Or(written, "1"))
		switch words := strings.ReplaceAll(alias, "_", "-"); {
		case alias == "":
		case amdAlias.MatchString(words):
			counts[capacity.AMDGPU] += count
		case nvidiaAlias.MatchString(words):
			counts[capacity.NvidiaGPU] += count
		default:
			machine.Note("the flavor's PCI alias %.60q is not taken for a GPU; if it is one, set it in spec.capacity.resources",
				alias)
		}
	}
	for name, count := range counts {
		if count > 0 {
			machine.SetCount(name, count, v1alpha1.SourceMachineType)
		}
	}
}

// countOf is never negative, so that one entry cannot cancel another.
func countOf(text string) int64 {
	count, _ := strconv.ParseInt(text, 10, 32)
	return max(count, 0)
}

func describeImage(
	ctx context.Context, glance *gophercloud.ServiceClient, chosen choice, machine *capacity.Machine,
) error {
	image, err := findImage(ctx, glance, chosen)
	if err != nil {
		return err
	}
	if image == nil {
		machine.Note("no single image matches the template, so its architecture and OS are not read from Glance")
		return nil
	}
	machine.Image = image.ID
	property := func(name string) string {
		value, _ := image.Properties[name].(string)
		return strings.ToLower(value)
	}
	architectures := map[string]string{
		"x86_64": "amd64", "aarch64": "arm64", "arm64": "arm64", "ppc64le": "ppc64le", "s390x": "s390x",
	}
	infra.NodeInfo{
		Architecture:    architectures[cmp.Or(property("hw_architecture"), property("architecture"))],
		OperatingSystem: property("os_type"),
	}.Describe(machine)
	if image.MinDiskGigabytes > 0 {
		machine.SetBytes(corev1.ResourceEphemeralStorage, int64(image.MinDiskGigabytes)<<30, v1alpha1.SourceImage)
	}
	return nil
}
