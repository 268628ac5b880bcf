package aws

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("Why a group gets no instances", func() {
	ask := func(fault testbed.Fault) (string, error) {
		moto.Front.Inject(fault)
		group := suite.Must(locate("", selfManagedKind, "{maxSize: 5, awsLaunchTemplate: {instanceType: m5.large}}"))
		return group.LaunchFailure(ctx, &infra.State{Name: "web"})
	}
	launch := func(status string, age time.Duration) testbed.Activity {
		return testbed.Activity{
			Description: "Launching a new EC2 instance", Status: status, Message: "why " + status, Start: time.Now().Add(-age),
		}
	}
	termination := testbed.Activity{Description: "Terminating EC2 instance: i-1", Status: "Successful", Start: time.Now()}

	DescribeTable("is in its activities", func(expected string, activities ...testbed.Activity) {
		Expect(ask(testbed.Activities("web", activities...))).To(Equal(expected))
	},
		Entry("with none", ""),
		Entry("a failed launch", "why Failed", launch("Failed", 0), launch("Successful", time.Minute)),
		Entry("a cancelled one", "why Cancelled", launch("Cancelled", 0)),
		Entry("behind a retry and a termination", "why Failed", launch("InProgress", 0), termination, launch("Failed", 0)),
		Entry("not once a launch has worked", "", launch("Successful", 0), launch("Failed", time.Minute)),
		Entry("not from long ago", "", launch("Failed", 2*time.Hour)),
	)

	It("names the permission that it lacks", func() {
		Expect(ask(testbed.Refuse("DescribeScalingActivities", http.StatusForbidden, "AccessDenied"))).Error().
			To(MatchError(ContainSubstring("autoscaling:DescribeScalingActivities")))
	})
})
