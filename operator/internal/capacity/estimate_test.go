package capacity

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("A pool of 8Gi and 8 GPUs", func() {
	const slice = "nvidia.com/mig-3g.20gb"
	var in *Inputs
	BeforeEach(func() {
		in = &Inputs{Machine: Machine{Types: []string{"one"}}, Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
		in.Machine.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
		in.Machine.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
		in.Machine.SetCount(NvidiaGPU, 8, v1alpha1.SourceMachineType)
	})
	compose := func() Result {
		result := suite.Must(Compose(in))
		in.Remembered, in.Now = ParseObservation(result.Observation.String()), in.Now.Add(time.Minute)
		return result
	}
	offers := func(name corev1.ResourceName) string { return new(compose().Capacity.Resources[name]).String() }
	see := func(amounts map[corev1.ResourceName]string) {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(in.Now)}}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		for name, amount := range amounts {
			set(&node.Status.Allocatable, name, resource.MustParse(amount))
		}
		in.Nodes = []*corev1.Node{node}
		compose()
		in.Nodes = nil
	}

	It("takes reservations off nothing that is allocatable already", func() {
		in.Kubelet.Args([]string{"--kube-reserved=memory=1Gi --eviction-hard=memory.available<1Gi"})
		Expect(offers("memory")).To(Equal("6Gi"))
		see(map[corev1.ResourceName]string{"memory": "5800Mi"})
		Expect(offers("memory")).To(Equal("5800Mi"))
		Expect(compose().Capacity.Notes).To(BeEmpty())
		in.Annotations = map[string]string{annotationPrefix + "memory": "5Gi"}
		Expect(offers("memory")).To(Equal("5Gi"))
		in.Overrides = &v1alpha1.CapacityOverrides{
			Resources: v1alpha1.Resources{"memory": {Quantity: resource.MustParse("4Gi")}},
		}
		Expect(offers("memory")).To(Equal("4Gi"))
	})

	It("keeps what an earlier release observed, and restarts no scaler, until a setting really changes", func() {
		in.Kubelet.Flag("kube-reserved", "cpu=1")
		in.Kubelet.Configure("a patch", []byte("{maxPods: 50, systemReserved: {memory: 924Mi}}"))
		in.Machine.Platform.SetLabel("added", "later", v1alpha1.SourceInfrastructure)
		whole := map[string]string{"cpu": "2", "memory": "8Gi", "nvidia.com/gpu": "8", "pods": "110"}
		identity := digest.Of([]string{"one"}, "", whole, []string{"kube-reserved=cpu=1"})
		running := digest.Of(identity, "", whole,
			map[string]string{corev1.LabelArchStable: "amd64", corev1.LabelOSStable: "linux"}, nil)
		in.Remembered = ParseObservation(`{"machine":"` + identity + `","allocatableMilli":{"memory":6442450944000}}`)
		Expect([]string{offers("memory"), offers("memory"), offers("pods")}).To(Equal([]string{"6Gi", "6Gi", "50"}))
		Expect(compose().Digest).To(Equal(running))

		in.Kubelet.Configure("a patch", []byte("systemReserved: {memory: 3996Mi}"))
		changed := compose().Digest
		Expect(offers("memory")).To(Equal("4Gi"))
		Expect(changed).To(And(Not(Equal(running)), Equal(compose().Digest)))
	})

	It("lays the pool's settings over a distribution's defaults", func() {
		in.Kubelet.Defaults = KubeletConfig{SystemReserved: Amounts{"cpu": "50m", "memory": "384Mi"}}
		in.Kubelet.Configure("a patch", []byte("systemReserved: {cpu: 1}"))
		Expect([]string{offers("cpu"), offers("memory")}).To(Equal([]string{"1", "7708Mi"}))
	})

	DescribeTable("learns how its cards are cut", func(seen map[corev1.ResourceName]string, whole, slices string) {
		in.Kubelet.Flag("node-labels", "nvidia.com/mig.config=all-3g.20gb")
		see(map[corev1.ResourceName]string{NvidiaGPU: "8"})
		see(seen)
		Expect([]string{offers(NvidiaGPU), offers(slice)}).To(Equal([]string{whole, slices}))
	},
		Entry("all into slices", map[corev1.ResourceName]string{NvidiaGPU: "0", slice: "16"}, "0", "16"),
		Entry("some into slices", map[corev1.ResourceName]string{NvidiaGPU: "4", slice: "8"}, "4", "8"),
		Entry("into slices that pass for GPUs", map[corev1.ResourceName]string{NvidiaGPU: "16"}, "16", "0"),
		Entry("but not from a node whose plugin has not started", map[corev1.ResourceName]string{NvidiaGPU: "0"}, "8", "16"),
	)

	It("learns, though its types are mixed, a resource that has no derived amount", func() {
		in.Machine.Types = []string{"one", "two"}
		see(map[corev1.ResourceName]string{"vpc.amazonaws.com/pod-eni": "9"})
		see(map[corev1.ResourceName]string{"vpc.amazonaws.com/pod-eni": "18"})
		Expect(offers("vpc.amazonaws.com/pod-eni")).To(Equal("9"))
	})

	DescribeTable("sorts the taint", func(key string, published, startup int) {
		in.Kubelet.Flag("register-with-taints", key+":NoSchedule")
		Expect(compose()).
			To(And(HaveField("Capacity.Taints", HaveLen(published)), HaveField("StartupTaints", HaveLen(startup))))
	},
		Entry(nil, "cni.istio.io/not-ready", 0, 1),
		Entry(nil, "example.com/driver-not-ready", 0, 1),
		Entry(nil, "example.com/NotReady", 0, 1),
		Entry(nil, "readiness.k8s.io/network", 0, 1),
		Entry(nil, "status-taint.cluster-autoscaler.kubernetes.io/busy", 0, 0),
		Entry(nil, "not-ready.example.com/team", 1, 0),
		Entry(nil, "example.com/cannot-ready", 1, 0),
	)
})
