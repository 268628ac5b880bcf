package iam

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Policy is an AWS identity policy.
type Policy struct {
	Version   string
	Statement []Statement
}

// Statement allows actions on resources.
type Statement struct {
	Effect    string
	Action    []string
	Resource  []string
	Condition map[string]map[string][]string `json:",omitempty"`
}

// awsReads are the calls that AWS lets nobody narrow to a resource.
var awsReads = map[string][]string{
	Operator: {"autoscaling:DescribeAutoScalingGroups", "ec2:DescribeImages", "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplateVersions"},
	string(v1alpha1.ScalerClusterAutoscaler): {
		"autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeAutoScalingInstances", "autoscaling:DescribeLaunchConfigurations",
		"autoscaling:DescribeScalingActivities", "ec2:DescribeImages", "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplateVersions",
		"ec2:GetInstanceTypesFromInstanceRequirements",
	},
	string(v1alpha1.ScalerEscalator): {"autoscaling:DescribeAutoScalingGroups", "ec2:DescribeInstances"},
}

var (
	awsTagging  = []string{"autoscaling:CreateOrUpdateTags", "autoscaling:DeleteTags"}
	awsResizing = []string{"autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"}
)

// arn leaves the account open, since a policy only ever counts in its own.
func arn(service, region, resource string) string {
	partition := "aws"
	if strings.HasPrefix(region, "cn-") {
		partition = "aws-cn"
	} else if strings.HasPrefix(region, "us-gov-") {
		partition = "aws-us-gov"
	}
	return fmt.Sprintf("arn:%s:%s:%s:*:%s", partition, service, region, resource)
}

func groupARN(region, name string) string {
	return arn("autoscaling", region, "autoScalingGroup:*:autoScalingGroupName/"+name)
}

// literal keeps a name from being read as a pattern.
var literal = strings.NewReplacer("$", "${$}", "*", "${*}", "?", "${?}").Replace

func awsPolicy(holder string, pools []Bound) Policy {
	policy := Policy{Version: "2012-10-17"}
	allow := func(actions []string, resources sets.Set[string], condition map[string]map[string][]string) {
		if resources.Len() > 0 {
			policy.Statement = append(policy.Statement, Statement{Effect: "Allow", Action: actions, Resource: sets.List(resources), Condition: condition})
		}
	}
	// A cluster is in one region, and has at most one EKS cluster.
	region, eksCluster := pools[0].Group.Scaled.Region, ""
	groups, tagged, nodegroups, nodegroupNames := sets.New[string](), sets.New[string](), sets.New[string](), sets.New[string]()
	for _, pool := range pools {
		switch id := pool.Group.ID; {
		case pool.Mode != v1alpha1.ModeCloud:
		case id.Parent != "":
			eksCluster = id.Parent
			nodegroups.Insert(arn("eks", region, fmt.Sprintf("nodegroup/%s/%s/*", literal(id.Parent), literal(id.Name))))
			nodegroupNames.Insert(id.Name)
		case pool.Scaler == v1alpha1.ScalerClusterAutoscaler:
			tagged.Insert(groupARN(region, literal(id.Name)))
			fallthrough
		default:
			groups.Insert(groupARN(region, literal(id.Name)))
		}
	}

	reads := awsReads[holder]
	if groups.Len()+nodegroups.Len() == 0 {
		reads = []string{"ec2:DescribeImages", "ec2:DescribeInstanceTypes"}
	}
	allow(reads, sets.New("*"), map[string]map[string][]string{"StringEquals": {"aws:RequestedRegion": {region}}})
	if holder != string(v1alpha1.ScalerEscalator) {
		allow([]string{"eks:DescribeNodegroup"}, nodegroups, nil)
	}
	if holder == Operator {
		allow(awsTagging, tagged, map[string]map[string][]string{
			"ForAllValues:StringLike": {"aws:TagKeys": {"k8s.io/cluster-autoscaler/node-template/*", "scalerbinding.dev/*"}},
		})
		return policy
	}
	allow(awsResizing, groups, nil)
	if nodegroups.Len() > 0 {
		// EKS gives a node group's Auto Scaling group a name that cannot be known beforehand.
		allow(awsResizing, sets.New(groupARN(region, "eks-*")), map[string]map[string][]string{"StringEquals": {
			"aws:ResourceTag/eks:cluster-name": {eksCluster}, "aws:ResourceTag/eks:nodegroup-name": sets.List(nodegroupNames),
		}})
	}
	return policy
}
