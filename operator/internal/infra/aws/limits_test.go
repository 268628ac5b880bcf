package aws

import (
	"context"
	"fmt"
	"io"
	"net/http"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/awsserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("Under AWS's rules", func() {
	web := infra.ID{Parent: "eks", Name: "web"}
	var fast *awsserver.Server
	var config awssdk.Config
	BeforeEach(func() {
		fast = awsserver.Start()
		DeferCleanup(fast.Close)
		config = testbed.Config(fast.URL)
		config.RetryMaxAttempts = 1
	})

	It("every group is read from short pages", func() {
		var ids []infra.ID
		for i := range 120 {
			ids = append(ids, infra.ID{Name: fmt.Sprint("group-", i)})
		}
		fast.ShortenPages(7)
		Expect(newAccount(config).Read(ctx, ids)).To(And(HaveLen(120), HaveEach(HaveField("State.Size", int32(2)))))
	})

	DescribeTable("a throttled read is not a missing group", func(id infra.ID, code string) {
		fast.Throttle(1)
		Expect(newAccount(config).Read(ctx, []infra.ID{id})[id].Err).To(MatchError(ContainSubstring(code)))
	},
		Entry("of Auto Scaling", infra.ID{Name: "web"}, "Throttling"),
		Entry("of EKS", web, "TooManyRequestsException"),
	)

	It("a node group is missing only when EKS says so, and not when the source of credentials has that code", func() {
		Expect(newAccount(testbed.Config(moto.Front.URL)).Read(ctx, []infra.ID{web})).To(BeEmpty())
		config.Credentials = awssdk.CredentialsProviderFunc(func(context.Context) (awssdk.Credentials, error) {
			return awssdk.Credentials{}, &smithy.GenericAPIError{Code: "ResourceNotFoundException", Message: "no role"}
		})
		Expect(newAccount(config).Read(ctx, []infra.ID{web})[web].Err).To(MatchError(ContainSubstring("no role")))
	})

	It("a group that is being deleted has no size to copy", func() {
		moto.Front.Inject(func(_ testbed.Call, w http.ResponseWriter) bool {
			return page(w, sized("a")+"<Status>Delete in progress</Status>", "")
		})
		Expect(newAccount(testbed.Config(moto.Front.URL)).Read(ctx, []infra.ID{{Name: "a"}})).To(BeEmpty())
	})

	It("an empty answer is not remembered as an image that cannot be seen", func() {
		account, answer := newAccount(testbed.Config(moto.Front.URL)), ""
		moto.Front.Inject(func(_ testbed.Call, w http.ResponseWriter) bool {
			_, err := io.WriteString(w, answer)
			return err == nil
		})
		Expect(account.image(ctx, "ami-1")).Error().To(MatchError(ContainSubstring("empty")))
		answer = "<DescribeImagesResponse><imagesSet/></DescribeImagesResponse>"
		Expect(account.image(ctx, "ami-2")).To(BeNil())
	})

	It("a full group's tags are all replaced, and one more is refused", func() {
		Expect(moto.CreateGroup(ctx, "full", "m5.large", 0)).To(Succeed())
		group, id := &groupClient{account: newAccount(testbed.Config(moto.Front.URL))}, infra.ID{Name: "full"}
		rules := infra.TagRules{MaxCount: 50, MaxKeyLength: 128, MaxValueLength: 256, Ledger: "ledger"}
		for _, prefix := range []string{"old", "new"} {
			var wanted []scalers.Tag
			for i := range 60 {
				wanted = append(wanted, scalers.Tag{Key: fmt.Sprint(prefix, i)})
			}
			state := group.account.Read(ctx, []infra.ID{id})[id].State
			plan := rules.Plan(state.Tags, wanted)
			Expect(group.WriteTags(ctx, state, plan.Remove, plan.Set)).To(Succeed())
			Expect(moto.Group(ctx, "full")).To(HaveField("Tags", And(HaveLen(50), HaveKey(prefix+"48"))))
		}
		Expect(group.WriteTags(ctx, &infra.State{Name: "full"}, nil, []scalers.Tag{{Key: "more"}})).
			To(MatchError(ContainSubstring("LimitExceeded")))
	})

	DescribeTable("a node group's limits are those that both it and its Auto Scaling group allow",
		func(scaling string, expected infra.Limits) {
			moto.Front.Inject(func(call testbed.Call, w http.ResponseWriter) bool {
				if call.Action == "DescribeAutoScalingGroups" {
					return page(w, sized("a"), "")
				}
				_, err := fmt.Fprintf(w, `{"nodegroup": {"status": "UPDATING", "scalingConfig": {%s"desiredSize": 4}, `+
					`"resources": {"autoScalingGroups": [{"name": "a"}]}}}`, scaling)
				return err == nil
			})
			Expect(newAccount(testbed.Config(moto.Front.URL)).Read(ctx, []infra.ID{web})[web].State).
				To(And(HaveField("Limits", expected), HaveField("Updating", true)))
		},
		Entry("while an update has raised the group's maximum", `"minSize": 0, "maxSize": 5, `, infra.Limits{Max: 5}),
		Entry("while new ones have yet to reach the group", `"minSize": 2, "maxSize": 20, `, infra.Limits{Min: 2, Max: 9}),
		Entry("when they have nothing in common", `"minSize": 12, "maxSize": 20, `, infra.Limits{Min: 9, Max: 9}),
		Entry("when EKS leaves them out", "", infra.Limits{Max: 9}),
	)
})
