package clusterautoscaler

import (
	"context"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// noticeOf returns what the first pool's binding is told by an autoscaler that loops.
func noticeOf(release scalers.Release, scaleUp string) *problem.Problem {
	now, pool := time.Now().UTC(), release.Pools[0]
	health := Scaler{}.Health(release, &corev1.ConfigMap{Data: map[string]string{"status": fmt.Sprintf(
		"{time: %q, autoscalerStatus: Running, nodeGroups: [{name: %q, scaleUp: {status: %s}}]}",
		now, pool.Group.Name, scaleUp,
	)}}, now)
	Expect(health.Problem).NotTo(HaveOccurred())
	Expect(health.Pools).To(HaveKeyWithValue(pool.Binding, HaveField("Problem", BeNil())))
	return health.Pools[pool.Binding].Notice
}

func reportIgnored(words string) OmegaMatcher {
	if words == "" {
		return BeNil()
	}
	return And(Not(BeNil()), HaveField("Reason", "OptionIgnored"), HaveField("Message", ContainSubstring(words)))
}

var _ = Describe("An option that the version would not honour", func() {
	const passed, leftOut = true, false

	DescribeTable("is reported if it is in extraArgs, and left out if it would end the program",
		func(minor int, image, arg string, given bool, words string) {
			release := releaseOf(poolOf("web"))
			release.Minor, release.Profile.ClusterAutoscaler.Image = uint(minor), image
			release.Profile.ClusterAutoscaler.ExtraArgs = []string{arg, "--v=4"}
			args := suite.Must(Scaler{}.Render(release)).Values.Args
			Expect(slices.Contains(args, arg)).To(Equal(given))
			Expect(args).To(ContainElement("--v=4"))
			Expect(noticeOf(release, "NoActivity")).To(reportIgnored(words))
		},
		Entry(nil, 32, "", "--max-empty-bulk-delete=5", passed, ""),
		Entry(nil, 33, "", "--max-empty-bulk-delete=5", leftOut, "but has --max-scale-down-parallelism"),
		Entry(nil, 33, "own.test/ca", "--max-empty-bulk-delete=5", leftOut, "1.33.6 has no flag --max-empty-bulk-delete"),
		Entry(nil, 38, "", "--parallel-drain", leftOut, "before 1.32.0"),
		Entry(nil, 34, "", "--max-node-startup-time=5m", leftOut, "from 1.35.0"),
		Entry(nil, 35, "", "--max-node-startup-time=5m", passed, ""),
		Entry(nil, 32, "ca:v1.32.2", "--force-delete-failed-nodes", leftOut, "1.32 from 1.32.3"),
		Entry(nil, 32, "ca:v1.32.3", "--force-delete-failed-nodes", passed, ""),
		Entry(nil, 33, "ca:v1.33.0", "--force-delete-failed-nodes", leftOut, "from 1.33.1"),
		Entry(nil, 31, "", "--scale-down-candidates-pool-ratio=0.5", passed, ""),
		Entry(nil, 32, "", "--scale-down-candidates-pool-ratio=0.5", passed, "ignores --scale-down-candidates-pool-ratio"),
		Entry(nil, 34, "", "--enable-dynamic-resource-allocation=false", passed, ""),
		Entry(nil, 35, "", "--enable-dynamic-resource-allocation=false", leftOut, "cannot turn off"),
		Entry(nil, 35, "", "--enable-dynamic-resource-allocation", passed, ""),
		Entry("a slip", 34, "", "--max-node-total=s3cret", leftOut, "--max-node-total (check its spelling), so"),
		Entry("what may be another build's flag", 34, "own.test/ca", "--own", passed, ""),
		Entry("or a newer patch's", 34, repository+":v1.34.9", "--own", passed, ""),
		Entry("or a newer minor's", 37, "", "--own", passed, ""),
		Entry("or that of an image that names no version", 34, repository+"@sha256:abc", "--parallel-drain", passed, ""),
		Entry("or that of a version that is older than the table", 29, "ca:v1.29.0", "--max-binpacking-time=1m", passed, ""),
	)

	It("goes by the operator's own choice of image, whether that has a tag or a digest", func() {
		release := releaseOf(poolOf("web"))
		release.Profile.ClusterAutoscaler.ExtraArgs = []string{"--parallel-drain"}
		release.Images = scalers.Images{"RELATED_IMAGE_CLUSTER_AUTOSCALER_1_34": repository + "@sha256:abc"}
		Expect(noticeOf(release, "NoActivity")).To(reportIgnored("1.34.5 has no flag --parallel-drain"))
		release.Images = scalers.Images{"RELATED_IMAGE_CLUSTER_AUTOSCALER_1_34": "own.test/ca:v1.31.0"}
		Expect(noticeOf(release, "NoActivity")).To(MatchError(HavePrefix("the operator's RELATED_IMAGE_")))
	})

	DescribeTable("is replaced if it is the expander", func(image, expander, words string) {
		release := releaseOf(poolOf("web"))
		release.Minor = 30
		release.Profile.ClusterAutoscaler.Image, release.Profile.ClusterAutoscaler.Expander = image, "least-nodes"
		Expect(suite.Must(Scaler{}.Render(release)).Values.Args).To(ContainElement("--expander=" + expander))
		Expect(noticeOf(release, "NoActivity")).To(reportIgnored(words))
	},
		Entry(nil, "ca:v1.30.2", "least-waste", "no expander least-nodes"),
		Entry(nil, "ca:v1.30.3", "least-nodes", ""),
	)

	DescribeTable("is reported if it is the binding's", func(minor int, cloud scalers.Cloud, words string) {
		candidate := scalers.Candidate{
			Pool: scalers.Pool{Binding: "web", Group: scalers.Group{Cloud: cloud, Name: "web"}}, Capacity: &v1alpha1.Capacity{},
			Spec: &v1alpha1.ScalerBindingSpec{ClusterAutoscaler: &v1alpha1.ClusterAutoscalerOptions{
				ScaleDownUnneededTime: "5m", ScaleDownGPUUtilizationThreshold: new(int32(0)), Priority: new(int32(1)),
			}},
		}
		release := releaseOf(suite.Must(Scaler{}.BuildEntry(context.Background(), candidate)).Pool)
		release.Minor = uint(minor)
		Expect(noticeOf(release, "NoActivity")).To(reportIgnored(words))
		Expect(noticeOf(release, "Backoff").Reason).To(Equal(v1alpha1.ReasonBackingOff), "an alert goes by that reason")
	},
		Entry(nil, 30, scalers.ClusterAPI, "ignores scaleDownGPUUtilizationThreshold, scaleDownUnneededTime of"),
		Entry(nil, 31, scalers.ClusterAPI, ""),
		Entry(nil, 30, scalers.AWS, ""),
		Entry(nil, 30, scalers.Azure, ""),
	)
})
