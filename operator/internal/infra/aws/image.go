package aws

import (
	"context"
	"errors"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

var errEmptyAnswer = errors.New("its answer is empty")

type image struct {
	id           string
	architecture string
	windows      bool
	rootGiB      int64
	// volumes has the size in bytes of each of its other volumes, by device.
	volumes map[string]int64
	// forEKS is set for an image that AWS publishes for EKS, which bottlerocket is one kind of.
	forEKS, bottlerocket bool
}

// launch is what one version of a launch template starts.
type launch struct {
	imageID, instanceType string
}

// launch reads the version that CAPA last recorded. That holds the image which its lookup really found.
func (a *account) launch(ctx context.Context, templateID, version string) (launch, error) {
	if templateID == "" {
		return launch{}, nil
	}
	remembered := a.launches
	// CAPA's status is blank after a move or a restore, and that is no change of image.
	if version == "" {
		remembered, version = a.latestLaunches, "$Latest"
	}
	return remembered.Get(infra.ID{Parent: templateID, Name: version}, func() (launch, error) {
		answer, err := a.ec2.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{
			LaunchTemplateId: &templateID, Versions: []string{version},
		})
		if err == nil &&
			(len(answer.LaunchTemplateVersions) == 0 || answer.LaunchTemplateVersions[0].LaunchTemplateData == nil) {
			err = errEmptyAnswer
		}
		if err != nil {
			return launch{}, unavailable("ec2:DescribeLaunchTemplateVersions", err)
		}
		data := answer.LaunchTemplateVersions[0].LaunchTemplateData
		return launch{imageID: awssdk.ToString(data.ImageId), instanceType: string(data.InstanceType)}, nil
	})
}

// image returns nil for one that is deregistered or not shared with this account.
func (a *account) image(ctx context.Context, id string) (*image, error) {
	return a.images.Get(id, func() (*image, error) {
		answer, err := a.ec2.DescribeImages(ctx, &ec2.DescribeImagesInput{ImageIds: []string{id}})
		// A list with no images in it is not nil.
		if err == nil && answer.Images == nil {
			err = errEmptyAnswer
		}
		if err != nil && !hasCode(err, "InvalidAMIID") {
			return nil, unavailable("ec2:DescribeImages", err)
		}
		var described *image
		if err == nil && len(answer.Images) > 0 {
			described = describeAMI(id, &answer.Images[0])
		}
		return described, nil
	})
}

func describeAMI(id string, found *ec2types.Image) *image {
	name := awssdk.ToString(found.Name)
	described := &image{
		id: id, architecture: architecture(string(found.Architecture)), volumes: map[string]int64{},
		windows:      strings.EqualFold(string(found.Platform), "windows"),
		bottlerocket: strings.HasPrefix(name, "bottlerocket-aws-k8s-"),
	}
	described.forEKS = described.bottlerocket || strings.HasPrefix(name, "amazon-eks-") ||
		strings.Contains(name, "-EKS_Optimized-")
	for _, device := range found.BlockDeviceMappings {
		switch name := awssdk.ToString(device.DeviceName); {
		case device.Ebs == nil:
		case name == awssdk.ToString(found.RootDeviceName):
			described.rootGiB = count(device.Ebs.VolumeSize)
		default:
			described.volumes[name] = count(device.Ebs.VolumeSize) << 30
		}
	}
	return described
}

// imageOfFamily reads an AMI type such as AL2023_ARM_64_STANDARD or WINDOWS_CORE_2022_x86_64.
func imageOfFamily(family string) *image {
	described := &image{
		id: family, windows: strings.HasPrefix(family, "WINDOWS"),
		forEKS: true, bottlerocket: strings.HasPrefix(family, "BOTTLEROCKET"),
	}
	switch {
	case strings.Contains(family, "ARM_64"):
		described.architecture = "arm64"
	case strings.Contains(family, "x86_64"):
		described.architecture = "amd64"
	default:
		return nil
	}
	return described
}
