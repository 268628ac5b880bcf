package iam

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "iam") }

var registered, _ = app.Scalers(new(app.Defaults())) // Only a bad --spot-api-url fails.

func bound(scaler v1alpha1.Scaler, mode v1alpha1.Mode, in scalers.Group, id infra.ID) Bound {
	return Bound{Scaler: scaler, Mode: mode, Group: &infra.Group{Scaled: in, ID: id}}
}

var _ = Describe("Grants", func() {
	china, azure := scalers.Group{Cloud: scalers.AWS, Region: "cn-north-1"}, scalers.Group{
		Cloud: scalers.Azure, Subscription: "s",
	}
	statement := func(action string, resources ...string) OmegaMatcher {
		return And(HaveField("Action", ContainElement(action)), HaveField("Resource", Equal(resources)))
	}
	grant := func(holder string, statements ...any) OmegaMatcher {
		return And(HaveField("For", holder), HaveField("Document.Statement", ConsistOf(statements...)))
	}

	It("let each scaler resize its own groups, and the operator tag only those that get tags", func() {
		const group = "arn:aws-cn:autoscaling:cn-north-1:*:autoScalingGroup:*:autoScalingGroupName/"
		nodegroup := statement("eks:DescribeNodegroup", "arn:aws-cn:eks:cn-north-1:*:nodegroup/eks/managed/*")
		Expect(Grants("c", []Bound{
			bound("cluster-autoscaler", "Cloud", china, infra.ID{Name: "web*"}),
			bound("cluster-autoscaler", "Cloud", china, infra.ID{Parent: "eks", Name: "managed"}),
			bound("escalator", "Cloud", china, infra.ID{Name: "batch"}), bound("spot", "Cloud", china, infra.ID{Name: "ocean"}),
		}, registered)).To(ConsistOf(
			grant("operator", statement("ec2:DescribeImages", "*"), nodegroup,
				statement("autoscaling:DeleteTags", group+"web${*}")),
			grant("cluster-autoscaler", statement("ec2:DescribeImages", "*"), nodegroup,
				statement("autoscaling:SetDesiredCapacity", group+"web${*}"),
				And(statement("autoscaling:SetDesiredCapacity", group+"eks-*"),
					HaveField("Condition",
						HaveKeyWithValue("StringEquals", HaveKeyWithValue("aws:ResourceTag/eks:nodegroup-name", ConsistOf("managed")))))),
			grant("escalator", statement("ec2:DescribeInstances", "*"),
				statement("autoscaling:SetDesiredCapacity", group+"batch"))))
	})

	It("let the operator tag the group of an external scaler, which gets nothing", func() {
		Expect(Grants("c", []Bound{bound("external", "Cloud", china, infra.ID{Name: "web"})}, registered)).To(ConsistOf(
			grant("operator", statement("ec2:DescribeImages", "*"), statement("autoscaling:DeleteTags",
				"arn:aws-cn:autoscaling:cn-north-1:*:autoScalingGroup:*:autoScalingGroupName/web"))))
	})

	It("give a scaler in ClusterAPI mode nothing, and the operator only machine types", func() {
		Expect(Grants("c", []Bound{
			bound("cluster-autoscaler", "ClusterAPI", china, infra.ID{}), bound("aks", "", scalers.Group{}, infra.ID{}),
			bound("gke", "", scalers.Group{}, infra.ID{}), bound("rosa", "", scalers.Group{}, infra.ID{Name: "web"}),
		}, registered)).To(
			ConsistOf(grant("operator", HaveField("Action", ConsistOf("ec2:DescribeImages", "ec2:DescribeInstanceTypes")))))
	})

	It("let only the scaler write to a scale set", func() {
		role := func(holder, action, scope string) OmegaMatcher {
			return And(HaveField("For", holder), HaveField("Document.Actions", ContainElement(action)),
				HaveField("Document.AssignableScopes", ConsistOf(scope)))
		}
		const scaleSet = "/subscriptions/s/resourceGroups/rg/providers/Microsoft.Compute/virtualMachineScaleSets/web"
		grants := Grants("c", []Bound{
			bound("cluster-autoscaler", "Cloud", azure, infra.ID{Parent: "rg", Name: "web"}),
		}, registered)
		Expect(grants).To(ContainElements(
			role("operator", azureScaleSets+"read", "/subscriptions/s/resourceGroups/rg"),
			role("operator", "Microsoft.Resources/tags/write", scaleSet),
			role("cluster-autoscaler", azureScaleSets+"write", scaleSet)))
		Expect(grants).NotTo(ContainElement(And(HaveField("For", "operator"),
			HaveField("Document.Actions", ContainElement(MatchRegexp("Compute.*(write|delete)"))))))
	})
})
