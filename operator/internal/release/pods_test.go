package release

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("A scaler's pod", func() {
	entry := func(name, group string, maximum int32) scalers.Pool {
		return scalers.Pool{Name: name, Group: scalers.Group{Name: group}, Max: maximum}
	}

	DescribeTable("has to stop when the release is narrowed", func(pools []scalers.Pool, expected bool) {
		pod := scalerPod{pools: []string{"web"}, bounds: map[string]scalers.Bounds{"asg": {Max: 10}}}
		Expect(pod.overreaches(pools)).To(Equal(expected))
		Expect((&Record{Pools: []scalers.Pool{entry("web", "asg", 10)}}).narrowedBy(pools)).To(Equal(expected))
	},
		Entry("by a pool leaving", []scalers.Pool{entry("batch", "other", 10)}, true),
		Entry("by a lower maximum", []scalers.Pool{entry("web", "asg", 9)}, true),
		Entry("by another group", []scalers.Pool{entry("web", "next", 10)}, true),
		Entry("not by a higher maximum", []scalers.Pool{entry("web", "asg", 11)}, false),
		Entry("not by a pool joining", []scalers.Pool{entry("batch", "other", 1), entry("web", "asg", 10)}, false),
	)

	DescribeTable("says what keeps it from running", func(status, obstacle, lastLogLine string) {
		var pod corev1.Pod
		Expect(yaml.UnmarshalStrict([]byte(status), &pod.Status)).To(Succeed())
		found, words := obstacleOf(&pod)
		Expect([]string{found, words}).To(Equal([]string{obstacle, lastLogLine}))
	},
		Entry("no node", `conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 0/3 nodes}]`,
			"Unschedulable: 0/3 nodes", ""),
		Entry("a missing Secret", `containerStatuses: [{state: {waiting: {reason: CreateContainerConfigError,
  message: secret "keys" not found}}}]`,
			`CreateContainerConfigError: secret "keys" not found`, ""),
		Entry("a crash, whatever the back-off", `containerStatuses: [{name: c,
  state: {waiting: {reason: CrashLoopBackOff, message: back-off 40s}},
  lastState: {terminated: {exitCode: 1, reason: Error, message: "starting\nno region\n"}}}]`,
			"CrashLoopBackOff: container c exited with code 1 (Error)", "no region"),
		Entry("a crash, between two tries",
			`containerStatuses: [{name: c, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]`,
			"CrashLoopBackOff: container c exited with code 137 (OOMKilled)", ""),
		Entry("nothing while it starts", `containerStatuses: [{state: {waiting: {reason: ContainerCreating}}}]`, "", ""),
		Entry("nothing once it has recovered",
			`containerStatuses: [{ready: true, lastState: {terminated: {exitCode: 1}}}]`, "", ""),
	)

	It("is not quoted where it prints a key", func() {
		s := setup{Settings: Settings{Credentials: "digest"}, keys: map[string][]byte{"TOKEN": []byte("marker")}}
		Expect(s.quote("no region")).To(ContainSubstring("no region"))
		Expect(s.quote("token marker was refused")).To(BeEmpty())
		s.keys = nil
		Expect(s.quote("token marker was refused")).To(BeEmpty())
	})
})
