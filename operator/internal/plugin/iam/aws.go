package iam

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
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
	Condition Condition `json:",omitempty"`
}

// Condition has the values that each key may have, by operator.
type Condition map[string]map[string][]string

func (p *Policy) allow(actions []string, resources sets.Set[string], condition Condition) {
	if len(actions) > 0 && resources.Len() > 0 {
		p.Statement = append(p.Statement,
			Statement{Effect: "Allow", Action: actions, Resource: sets.List(resources), Condition: condition})
	}
}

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

// awsScope names the groups behind the pools that are in Cloud mode.
type awsScope struct {
	// A cluster is in one region, and has at most one EKS cluster.
	region, eksCluster                 string
	groups, nodegroups, nodegroupNames sets.Set[string]
}

func scopeOf(pools []Bound) awsScope {
	scope := awsScope{groups: sets.New[string](), nodegroups: sets.New[string](), nodegroupNames: sets.New[string]()}
	for _, pool := range pools {
		scope.region = pool.Group.Scaled.Region
		switch id := pool.Group.ID; {
		case pool.Mode != v1alpha1.ModeCloud:
		case id.Parent != "":
			scope.eksCluster = id.Parent
			nodegroup := fmt.Sprintf("nodegroup/%s/%s/*", literal(id.Parent), literal(id.Name))
			scope.nodegroups.Insert(arn("eks", scope.region, nodegroup))
			scope.nodegroupNames.Insert(id.Name)
		default:
			scope.groups.Insert(groupARN(scope.region, literal(id.Name)))
		}
	}
	return scope
}

// readPolicy starts with the calls that AWS lets nobody narrow to a resource.
func (s *awsScope) readPolicy(permissions scalers.Permissions) Policy {
	policy := Policy{Version: "2012-10-17"}
	policy.allow(permissions.Read, sets.New("*"), Condition{"StringEquals": {"aws:RequestedRegion": {s.region}}})
	policy.allow(permissions.ReadManaged, s.nodegroups, nil)
	return policy
}

func operatorPolicy(pools []Bound, byName map[v1alpha1.Scaler]scalers.Scaler) Policy {
	scope, reads := scopeOf(pools), []string{"ec2:DescribeImages", "ec2:DescribeInstanceTypes"}
	if scope.groups.Len()+scope.nodegroups.Len() > 0 {
		reads = slices.Concat(
			[]string{"autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeScalingActivities"}, reads,
			[]string{"ec2:DescribeLaunchTemplateVersions"})
	}
	policy := scope.readPolicy(scalers.Permissions{Read: reads, ReadManaged: []string{"eks:DescribeNodegroup"}})
	tagged, prefixes := sets.New[string](), sets.New("scalerbinding.dev/*")
	for _, pool := range pools {
		if reader, readsTags := byName[scalers.PublishedFor(pool.Scaler)].(scalers.TagReader); readsTags {
			tagged = tagged.Union(scopeOf([]Bound{pool}).groups)
			prefixes.Insert(reader.AWSTagPrefix() + "*")
		}
	}
	policy.allow([]string{"autoscaling:CreateOrUpdateTags", "autoscaling:DeleteTags"}, tagged,
		Condition{"ForAllValues:StringLike": {"aws:TagKeys": sets.List(prefixes)}})
	return policy
}

func scalerPolicy(pools []Bound, permissions scalers.Permissions) Policy {
	scope := scopeOf(pools)
	policy := scope.readPolicy(permissions)
	policy.allow(permissions.Resize, scope.groups, nil)
	if scope.nodegroups.Len() > 0 {
		// EKS gives a node group's Auto Scaling group a name that cannot be known beforehand.
		policy.allow(permissions.Resize, sets.New(groupARN(scope.region, "eks-*")), Condition{"StringEquals": {
			"aws:ResourceTag/eks:cluster-name":   {scope.eksCluster},
			"aws:ResourceTag/eks:nodegroup-name": sets.List(scope.nodegroupNames),
		}})
	}
	return policy
}
