package capacity

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("Capacity annotations", func() {
	compose := func(annotations map[string]string) v1alpha1.Capacity {
		in := &Inputs{Annotations: map[string]string{}}
		in.Machine.SetCount(corev1.ResourceCPU, 8, v1alpha1.SourceInfrastructure)
		in.Machine.SetBytes(corev1.ResourceMemory, 16<<30, v1alpha1.SourceInfrastructure)
		in.Machine.SetCount(NvidiaGPU, 4, v1alpha1.SourceInfrastructure)
		in.Kubelet.Args([]string{"--node-labels=team=a,disk=fast", "--register-with-taints=team=a:NoSchedule,disk:NoExecute"})
		for suffix, value := range annotations {
			in.Annotations[annotationPrefix+suffix] = value
		}
		return suite.Must(Compose(in)).Capacity
	}

	DescribeTable("beat what is derived", func(annotations map[string]string, name, expected string, notes int) {
		capacity := compose(annotations)
		Expect(new(capacity.Resources[corev1.ResourceName(name)]).String()).To(Equal(expected))
		Expect(capacity.Notes).To(HaveLen(notes))
	},
		Entry(nil, map[string]string{"memory": "13Gi"}, "memory", "13Gi", 0),
		Entry(nil, map[string]string{"cpu": " 1500m\n"}, "cpu", "1500m", 0),
		Entry(nil, map[string]string{"maxPods": "240"}, "pods", "240", 0),
		Entry(nil, map[string]string{"ephemeral-disk": "100Gi"}, "ephemeral-storage", "100Gi", 0),
		Entry(nil, map[string]string{"gpu-count": "0"}, "nvidia.com/gpu", "0", 0),
		Entry(nil, map[string]string{"gpu-type": "example.com/gpu"}, "example.com/gpu", "4", 0),
		Entry(nil, map[string]string{"gpu-type": "amd.com/gpu", "gpu-count": "2"}, "amd.com/gpu", "2", 0),
		Entry("but not with no cpu", map[string]string{"cpu": "0"}, "cpu", "8", 0),
		Entry("nor with a typo", map[string]string{"memory": "13 GB"}, "memory", "16Gi", 1),
		Entry("nor with a model's name", map[string]string{"gpu-type": "a100", "gpu-count": "2"}, "nvidia.com/gpu", "2", 1),
	)

	It("are merged by key with the kubelet's labels and taints", func() {
		capacity := compose(map[string]string{"labels": "team=b, pool=ci", "taints": "team=b:NoExecute"})
		Expect(capacity.Labels).
			To(And(HaveKeyWithValue("team", "b"), HaveKeyWithValue("pool", "ci"), HaveKeyWithValue("disk", "fast")))
		Expect(capacity.Taints).To(ConsistOf(v1alpha1.Taint{Key: "team", Value: "b", Effect: "NoExecute"},
			v1alpha1.Taint{Key: "disk", Effect: "NoExecute"}))
	})

	It("beat what was observed, and lose to the binding", func() {
		in := &Inputs{
			Annotations: map[string]string{annotationPrefix + "cpu": "2", annotationPrefix + "memory": "6Gi"},
			Overrides:   &v1alpha1.CapacityOverrides{Labels: v1alpha1.Labels{"pool": "ours"}},
		}
		in.Annotations[annotationPrefix+"labels"] = "pool=theirs"
		in.Remembered = Observation{Machine: suite.Must(Compose(in)).
			Observation.Machine, Allocatable: map[corev1.ResourceName]int64{"cpu": 1000, "pods": 9000}}
		capacity := suite.Must(Compose(in)).Capacity
		Expect([]int64{capacity.Resources.Cpu().Value(), capacity.Resources.Pods().Value()}).To(Equal([]int64{2, 9}))
		Expect(capacity.Labels).To(HaveKeyWithValue("pool", "ours"))
	})
})

var _ = It("What format 1 observed still holds once the bootstrap template is read, until that changes", func() {
	// A pool of a template named web, with no capacity in its status, as format 1 stored it.
	in := &Inputs{Machine: Machine{Image: "web"}, Now: time.Now(), Remembered: Observation{
		Machine:     digest.Of([]string(nil), "web", map[string]string{"pods": "110"}, []string(nil)),
		Allocatable: map[corev1.ResourceName]int64{"cpu": 3000, "memory": 5000},
	}}
	in.Kubelet.FormerlyUnread = true
	in.Kubelet.Flag("max-pods", "64")
	result := suite.Must(Compose(in))
	Expect(result.Capacity.Resources.Cpu().Value()).To(BeEquivalentTo(3))

	in.Remembered = result.Observation
	in.Kubelet.Flag("kube-reserved", "cpu=1")
	Expect(Compose(in)).Error().To(MatchError(ContainSubstring("no cpu")))
})
