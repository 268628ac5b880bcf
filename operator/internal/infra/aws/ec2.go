package aws

import (
	"context"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
)

// ec2Calls stands in for the client. If a field held that, the linker would keep all its hundreds of methods, since
// Helm's templates can call methods by name.
type ec2Calls struct {
	DescribeImages                 ec2Call[ec2.DescribeImagesInput, ec2.DescribeImagesOutput]
	DescribeInstanceTypes          ec2Call[ec2.DescribeInstanceTypesInput, ec2.DescribeInstanceTypesOutput]
	DescribeLaunchTemplateVersions ec2Call[
		ec2.DescribeLaunchTemplateVersionsInput, ec2.DescribeLaunchTemplateVersionsOutput,
	]
}

type ec2Call[Input, Output any] func(context.Context, *Input, ...func(*ec2.Options)) (*Output, error)

func newEC2Calls(config awssdk.Config) ec2Calls {
	client := ec2.NewFromConfig(config)
	return ec2Calls{client.DescribeImages, client.DescribeInstanceTypes, client.DescribeLaunchTemplateVersions}
}
