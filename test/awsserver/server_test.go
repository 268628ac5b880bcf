package awsserver_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/awsserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "awsserver") }

const (
	describe   = "Action=DescribeAutoScalingGroups"
	setTags    = "Action=CreateOrUpdateTags"
	assumeRole = "Action=AssumeRole&RoleArn=arn:aws:iam::123456789012:role/a"
	signed     = "AWS4-HMAC-SHA256 Credential=id/20260101/us-east-1/sts/aws4_request, Signature=0"
)

func names(count int) (form string) {
	for i := range count {
		form += fmt.Sprintf("&AutoScalingGroupNames.member.%d=group-%[1]d", i+1)
	}
	return form
}

func tags(group, prefix, value string, count int) (form string) {
	for i := range count {
		form += fmt.Sprintf("&%[1]s.ResourceId=%[2]s&%[1]s.ResourceType=auto-scaling-group&%[1]s.PropagateAtLaunch=false"+
			"&%[1]s.Key=%[3]s%[4]d&%[1]s.Value=%[5]s", fmt.Sprint("Tags.member.", i+1), group, prefix, i, value)
	}
	return form
}

func request(url, authorization, body string) *http.Request {
	r := suite.Must(http.NewRequest(http.MethodPost, url, strings.NewReader(body)))
	r.Header.Set("Authorization", authorization)
	return r
}

// check returns the code of the refusal. There is one group, web, with limits of 1 and 5 and one tag.
func check(path, authorization, body string) string {
	refusal := awsserver.Check(request(path, authorization, body), []byte(body), func(name string) *awsserver.Group {
		return map[string]*awsserver.Group{"web": {Min: 1, Max: 5, Tags: map[string]string{"old0": ""}}}[name]
	})
	if refusal == nil {
		return ""
	}
	return refusal.Code
}

var _ = DescribeTable("The rules", func(accepted, refused, code string) {
	Expect(check("/clusters/eks/node-groups", signed, accepted)).To(BeEmpty())
	Expect(check("/clusters/eks/node-groups", signed, refused)).To(Equal(code))
},
	Entry("take 50 names", describe+names(50), describe+names(51), "ValidationError"),
	Entry("take as many names as records", describe+"&MaxRecords=100"+names(100), describe+"&MaxRecords=2"+names(3),
		"ValidationError"),
	Entry("take 100 records", describe+"&MaxRecords=100", describe+"&MaxRecords=101", "ValidationError"),
	Entry("take 50 tags, with those that are there", setTags+tags("web", "old", "", 50),
		setTags+tags("web", "new", "", 50), "LimitExceeded"),
	Entry("take a key of 128 characters", setTags+tags("web", strings.Repeat("é", 127), "", 1),
		setTags+tags("web", strings.Repeat("k", 128), "", 1), "ValidationError"),
	Entry("take a value of 256", setTags+tags("web", "k", strings.Repeat("é", 256), 1),
		setTags+tags("web", "k", strings.Repeat("v", 257), 1), "ValidationError"),
	Entry("keep a prefix for AWS", setTags+tags("web", "eks:", "", 1), setTags+tags("web", "aws:", "", 1),
		"ValidationError"),
	Entry("want a tag's group to exist", "Action=DeleteTags"+tags("web", "k", "", 1),
		"Action=DeleteTags"+tags("gone", "k", "", 1), "ValidationError"),
	Entry("want a tag's resource type", setTags+tags("web", "k", "", 1),
		setTags+strings.Replace(tags("web", "k", "", 1), "ResourceType", "Other", 1), "ValidationError"),
	Entry("want to know whether a new tag goes on instances",
		"Action=DeleteTags"+strings.Replace(tags("web", "k", "", 1), "Propagate", "Other", 1),
		setTags+strings.Replace(tags("web", "k", "", 1), "Propagate", "Other", 1), "ValidationError"),
	Entry("keep a size to the maximum", "Action=SetDesiredCapacity&AutoScalingGroupName=web&DesiredCapacity=5",
		"Action=SetDesiredCapacity&AutoScalingGroupName=web&DesiredCapacity=6", "ValidationError"),
	Entry("keep a size to the minimum",
		"Action=UpdateAutoScalingGroup&AutoScalingGroupName=web&MinSize=0&DesiredCapacity=0",
		"Action=UpdateAutoScalingGroup&AutoScalingGroupName=web&DesiredCapacity=0", "ValidationError"),
	Entry("keep a new group's size to its limits", "Action=CreateAutoScalingGroup&MinSize=3&MaxSize=4",
		"Action=CreateAutoScalingGroup&MinSize=3&MaxSize=4&DesiredCapacity=1", "ValidationError"),
	Entry("want a session name", assumeRole+"&RoleSessionName=me", assumeRole, "ValidationError"),
	Entry("want a plain external id", assumeRole+"&RoleSessionName=me&ExternalId=a:b",
		assumeRole+"&RoleSessionName=me&ExternalId=a+b", "ValidationError"),
	Entry("want a session of 15 minutes", assumeRole+"&RoleSessionName=me&DurationSeconds=900",
		assumeRole+"&RoleSessionName=me&DurationSeconds=899", "ValidationError"),
	Entry("keep a node group to its minimum", `{"scalingConfig": {"minSize": 3, "desiredSize": 3}}`,
		`{"scalingConfig": {"minSize": 3, "desiredSize": 2}}`, "InvalidParameterException"),
	Entry("keep a node group to its maximum", `{"scalingConfig": {"maxSize": 3, "desiredSize": 3}}`,
		`{"scalingConfig": {"maxSize": 3, "desiredSize": 4}}`, "InvalidParameterException"),
	Entry("want a node group's maximum to be 1 or more", `{"scalingConfig": {"maxSize": 1}}`,
		`{"scalingConfig": {"maxSize": 0}}`, "InvalidParameterException"),
)

var _ = It("The rules want a whole signature, except with a web identity", func() {
	Expect(check("/", "", describe)).To(Equal("MissingAuthenticationToken"))
	Expect(check("/", strings.Replace(signed, "id", "a/b", 1), describe)).To(Equal("IncompleteSignature"))
	Expect(check("/", "", "Action=AssumeRoleWithWebIdentity")).To(BeEmpty())
})

var _ = Describe("The server", func() {
	var server *awsserver.Server
	post := func(body string) string {
		answer := suite.Must(server.Client().Do(request(server.URL, signed, body)))
		defer func() { _ = answer.Body.Close() }()
		return fmt.Sprint(answer.StatusCode, " ", string(suite.Must(io.ReadAll(answer.Body))))
	}
	BeforeEach(func() {
		server = awsserver.Start()
		DeferCleanup(server.Close)
	})

	It("applies the rules to the tags that it holds", func() {
		Expect(post(setTags + tags("web", "a", "", 50))).To(HavePrefix("200"))
		Expect(post(setTags + tags("web", "b", "", 1))).To(MatchRegexp("^400.*LimitExceeded"))
	})

	It("takes only its own tokens", func() {
		server.ShortenPages(1)
		Expect(post(describe + names(2))).To(ContainSubstring("<NextToken>from-group-2<"))
		Expect(post(describe + names(2) + "&NextToken=from-group-2")).NotTo(MatchRegexp("group-1|NextToken"))
		Expect(post(describe + names(2) + "&NextToken=group-2")).To(MatchRegexp("^400.*InvalidNextToken"))
	})

	It("throttles as each service does", func() {
		server.Throttle(2)
		Expect(post(describe)).To(MatchRegexp("^400.*Throttling"))
		Expect(post("Action=DescribeImages")).To(MatchRegexp("^503.*RequestLimitExceeded"))
		Expect(post(describe)).To(HavePrefix("200"))
	})
})
