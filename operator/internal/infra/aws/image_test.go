package aws

import (
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = It("A pool that names no image has the one that CAPA's lookup found, even once its status is lost", func() {
	made := suite.Must(ec2.NewFromConfig(testbed.Config(moto.Front.URL)).CreateLaunchTemplate(ctx,
		&ec2.CreateLaunchTemplateInput{
			LaunchTemplateName: new("looked-up"),
			LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new(testbed.WindowsImage)},
		}))
	id := *made.LaunchTemplate.LaunchTemplateId
	object := testbed.Object(testbed.InfrastructureAPI, selfManagedKind, "team", "web")
	const spec = "{awsLaunchTemplate: {instanceType: m5.large, imageLookupBaseOS: windows-2022}}"
	Expect(locate("", selfManagedKind, spec)).Error().NotTo(HaveOccurred())

	Expect(server.Merge(ctx, object, "status: {launchTemplateID: "+id+", launchTemplateVersion: '1'}")).To(Succeed())
	recorded := machineOf(selfManagedKind, spec)
	Expect(server.Merge(ctx, object, "status: {launchTemplateID: null, launchTemplateVersion: null}")).To(Succeed())
	Expect(recorded.Labels).To(HaveKeyWithValue("kubernetes.io/os", "windows"))
	Expect(amountsOf(recorded)).To(HaveKeyWithValue("ephemeral-storage", "15Gi"))

	group := suite.Must(locate("", selfManagedKind, spec))
	moto.Front.Inject(func(call testbed.Call, w http.ResponseWriter) bool {
		return call.Action == "DescribeAutoScalingGroups" &&
			page(w, sized("web")+"<LaunchTemplate><LaunchTemplateId>"+id+"</LaunchTemplateId></LaunchTemplate>", "")
	})
	Expect(group.Machine(ctx, group.Account.Read(ctx, []infra.ID{group.ID})[group.ID].State)).To(Equal(recorded))
})
