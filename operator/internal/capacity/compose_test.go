package capacity

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("Composing a shape", func() {
	var in *Inputs
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

	BeforeEach(func() {
		in = &Inputs{Machine: Machine{Types: []string{"small"}, Image: "one", NetworkPods: 17}, Now: start}
		in.Machine.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
		in.Machine.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
		in.Machine.SetCount("nvidia.com/gpu", 1, v1alpha1.SourceMachineType)
	})
	// compose goes through the stored form, as a restart would.
	compose := func() Result {
		result := suite.Must(Compose(in))
		in.Remembered, in.Now = ParseObservation(result.Observation.String()), in.Now.Add(time.Minute)
		return result
	}
	amount := func(name corev1.ResourceName) string {
		capacity := compose().Capacity
		quantity := capacity.Resources[name]
		return quantity.String() + " " + string(capacity.Sources.Resources[name])
	}
	see := func(machineType, memory string) *corev1.Node {
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{
				CreationTimestamp: metav1.NewTime(in.Now), Labels: map[string]string{corev1.LabelInstanceTypeStable: machineType},
			},
			Status: corev1.NodeStatus{
				Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
				Allocatable: corev1.ResourceList{
					corev1.ResourceMemory: resource.MustParse(memory), "nvidia.com/gpu": resource.MustParse("0"),
				},
			},
		}
		in.Nodes = []*corev1.Node{node}
		return node
	}

	It("ranks an override over an observed value over a derived one", func() {
		Expect(amount("memory")).To(Equal("8Gi MachineType"))
		digest := compose().Digest
		see("small", "7400Mi")
		Expect(amount("memory")).To(Equal("7400Mi Observed"))
		Expect(compose().Digest).To(Equal(digest), "what was observed restarts no scaler")
		in.Overrides = &v1alpha1.CapacityOverrides{
			Resources: v1alpha1.Resources{"memory": {Quantity: resource.MustParse("6Gi")}},
		}
		Expect(amount("memory")).To(Equal("6Gi Override"))
		Expect(compose().Digest).NotTo(Equal(digest))
	})

	It("lets no zero or missing observed amount replace a derived one", func() {
		see("small", "7400Mi")
		Expect([]string{amount("nvidia.com/gpu"), amount("cpu")}).To(Equal([]string{"1 MachineType", "2 MachineType"}))
	})

	It("takes more devices than derived from a node, but not fewer", func() {
		in.Machine.SetCount("nvidia.com/gpu", 8, v1alpha1.SourceMachineType)
		see("small", "7400Mi").Status.Allocatable["nvidia.com/gpu"] = resource.MustParse("7")
		Expect(amount("nvidia.com/gpu")).To(Equal("8 MachineType"))
		see("small", "7400Mi").Status.Allocatable["nvidia.com/gpu"] = resource.MustParse("32")
		Expect(amount("nvidia.com/gpu")).To(Equal("32 Observed"))
	})

	It("learns nothing from a node that is not Ready or is of another type", func() {
		see("small", "1Gi").Status.Conditions[0].Status = corev1.ConditionFalse
		Expect(amount("memory")).To(Equal("8Gi MachineType"))
		see("older", "1Gi")
		Expect(amount("memory")).To(Equal("8Gi MachineType"))
	})

	It("remembers while the pool is empty, and moves only for a real difference", func() {
		see("small", "7400Mi")
		compose()
		see("small", "7380Mi")
		Expect(amount("memory")).To(Equal("7400Mi Observed"))
		see("small", "7000Mi")
		compose()
		in.Nodes = nil
		Expect(amount("memory")).To(Equal("7000Mi Observed"))
	})

	DescribeTable("forgets, and passes over the older nodes, after a change of", func(change func()) {
		see("small", "7400Mi")
		compose()
		change()
		Expect([]string{amount("memory"), amount("memory")}).To(HaveEach("8Gi MachineType"))
		see(in.Machine.Types[0], "7100Mi")
		Expect(amount("memory")).To(Equal("7100Mi Observed"))
	},
		Entry("machine type", func() { in.Machine.Types = []string{"other"} }),
		Entry("image", func() { in.Machine.Image = "two" }),
		Entry("configuration file", func() { in.Kubelet.Configure("a file", []byte("maxPods: 20")) }),
		Entry("reservations", func() { in.Kubelet.Flag("eviction-hard", "nodefs.available<5%") }),
	)

	DescribeTable("once a template's size can be read", func(template string, bootstrapToo bool, memory string) {
		described := in.Machine
		described.Types, described.Image = nil, template
		in.Machine = Machine{Image: "one", Unknown: "no status"}
		see("small", "7400Mi").Status.Allocatable[corev1.ResourceCPU] = resource.MustParse("2")
		compose()
		in.Machine, in.Nodes = described, nil
		if in.Kubelet.FormerlyUnread = bootstrapToo; bootstrapToo {
			in.Kubelet.Flag("max-pods", "150")
		}
		Expect([]string{amount("memory"), amount("memory")}).To(HaveEach(memory))
	},
		Entry("keeps what it saw", "one", false, "7400Mi Observed"),
		Entry("also if the bootstrap config is read for the first time", "one", true, "7400Mi Observed"),
		Entry("but not what it saw of another template", "two", false, "8Gi MachineType"),
	)

	It("does not let a large node speak for a mixed pool", func() {
		in.Machine.Types = []string{"large", "small"}
		see("large", "30Gi")
		Expect(amount("memory")).To(Equal("8Gi MachineType"))
		see("small", "7400Mi")
		compose()
		see("large", "30Gi")
		Expect(amount("memory")).To(Equal("7400Mi Observed"))
	})

	It("takes the pod limit from the kubelet, else from the network where that applies, else 110", func() {
		Expect(amount("pods")).To(Equal("110 Default"))
		in.Kubelet.PodsFromNetwork = true
		Expect(amount("pods")).To(Equal("17 MachineType"))
		in.Kubelet.Flag("max-pods", "'58'")
		Expect(amount("pods")).To(Equal("58 Bootstrap"))
	})

	It("keeps start-up taints out, wherever they come from, and lets an override replace a taint", func() {
		in.Kubelet.Flag("register-with-taints",
			"a.io/agent-not-ready:NoExecute,b.io/uninitialized:NoSchedule,warming:NoSchedule,team=a:NoExecute")
		in.StartupTaints = []v1alpha1.LabelKey{"warming"}
		in.Overrides = &v1alpha1.CapacityOverrides{Taints: []v1alpha1.Taint{
			{Key: "team", Value: "b", Effect: corev1.TaintEffectNoSchedule},
			{Key: "c.io/uninitialized", Effect: corev1.TaintEffectNoSchedule},
		}}
		result := compose()
		Expect(taintsOf(result.Capacity.Taints)).To(ConsistOf("team=b:NoSchedule"))
		Expect(taintsOf(result.StartupTaints)).To(HaveExactElements("a.io/agent-not-ready=:NoExecute",
			"b.io/uninitialized=:NoSchedule", "c.io/uninitialized=:NoSchedule", "warming=:NoSchedule"))
	})

	It("does not guess at an unknown type, even from a node or with only one override", func() {
		in.Machine = Machine{Types: []string{"small"}, Unknown: "no such type"}
		see("small", "7400Mi")
		in.Overrides = &v1alpha1.CapacityOverrides{Resources: v1alpha1.Resources{"cpu": {Quantity: resource.MustParse("2")}}}
		Expect(Compose(in)).Error().To(HaveField("Reason", v1alpha1.ReasonUnknownMachineType))
	})
})
