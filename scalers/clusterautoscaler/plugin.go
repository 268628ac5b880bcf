package clusterautoscaler

import "github.com/scalerbinding/scalerbinding/scalers"

var (
	_ scalers.CloudCaller = Scaler{}
	_ scalers.TagReader   = Scaler{}
)

// Permissions implements scalers.CloudCaller.
func (Scaler) Permissions(cloud scalers.Cloud) scalers.Permissions {
	if cloud == scalers.Azure {
		const scaleSets = "Microsoft.Compute/virtualMachineScaleSets/"
		return scalers.Permissions{
			// It also lists the resource group's plain machines, which are what a flexible scale set holds.
			Read:   []string{scaleSets + "read", scaleSets + "virtualMachines/read", "Microsoft.Compute/virtualMachines/read"},
			Resize: []string{scaleSets + "write", scaleSets + "delete/action"},
		}
	}
	return scalers.Permissions{
		Read: []string{
			"autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeAutoScalingInstances",
			"autoscaling:DescribeLaunchConfigurations", "autoscaling:DescribeScalingActivities",
			"ec2:DescribeImages", "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplateVersions",
			"ec2:GetInstanceTypesFromInstanceRequirements",
		},
		ReadManaged: []string{"eks:DescribeNodegroup"},
		Resize:      []string{"autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"},
	}
}

// AWSTagPrefix implements scalers.TagReader.
func (Scaler) AWSTagPrefix() string { return awsTagPrefix }

// NamesTag implements scalers.TagReader.
func (Scaler) NamesTag(message, name string) bool { return NamesTagOf(message, name) }
