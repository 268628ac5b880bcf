package clusterautoscaler

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("An empty pool's entry", func() {
	var (
		asg        = scalers.Group{Cloud: scalers.AWS}
		nodeGroup  = scalers.Group{Cloud: scalers.AWS, ManagedName: "web"}
		deployment = scalers.Group{Cloud: scalers.ClusterAPI}
	)
	// Facts are resources and labels, each as name=value@Source.
	entryOf := func(pool scalers.Pool, facts string) scalers.Entry {
		capacity := &v1alpha1.Capacity{
			Resources: corev1.ResourceList{}, Labels: map[string]string{corev1.LabelInstanceTypeStable: "large"},
			Sources: v1alpha1.CapacitySources{
				Resources: map[corev1.ResourceName]v1alpha1.Source{}, Labels: map[string]v1alpha1.Source{},
			},
		}
		for _, fact := range strings.Fields(facts) {
			fact, source, _ := strings.Cut(fact, "@")
			name, value, _ := strings.Cut(fact, "=")
			if amount, err := resource.ParseQuantity(value); err == nil {
				capacity.Resources[corev1.ResourceName(name)] = amount
				capacity.Sources.Resources[corev1.ResourceName(name)] = v1alpha1.Source(source)
			} else {
				capacity.Labels[name], capacity.Sources.Labels[name] = value, v1alpha1.Source(source)
			}
		}
		return suite.Must(Scaler{}.BuildEntry(GinkgoT().Context(),
			scalers.Candidate{Pool: pool, Capacity: capacity, Spec: &v1alpha1.ScalerBindingSpec{}}))
	}

	DescribeTable("warns that one pod may buy several nodes", func(group scalers.Group, facts, note string) {
		Expect(strings.Join(entryOf(scalers.Pool{Group: group}, facts).Notes, "\n")).To(MatchRegexp(note))
	},
		Entry("on AWS", asg, "nvidia.com/gpu=1", "k8s.amazonaws.com/accelerator.*node-labels"),
		Entry("in a node group", nodeGroup, "nvidia.com/gpu=1", "k8s.amazonaws.com/accelerator.*spec.labels"),
		Entry("on Azure", scalers.Group{Cloud: scalers.Azure}, "nvidia.com/gpu=1", "kubernetes.azure.com/accelerator"),
		Entry("with another provider's label", deployment, "nvidia.com/gpu=1 k8s.amazonaws.com/accelerator=t4@Bootstrap",
			"cluster-api/accelerator"),
		Entry("with a label that is only published", asg, "nvidia.com/gpu=1 k8s.amazonaws.com/accelerator=t4@Override",
			"changes no node"),
		Entry("for AMD's GPUs", asg, "nvidia.com/gpu=0 amd.com/gpu=1", "before 1.34.3"),
		Entry("for a device that no label helps", asg, "aws.amazon.com/neuron=1", "start-up taint"),
		Entry("for slices, which the label harms", asg,
			"nvidia.com/gpu=0 nvidia.com/mig-1g.5gb=7 k8s.amazonaws.com/accelerator=a100@Bootstrap", "remove the label"),
		Entry("but not once nodes have the label", asg, "nvidia.com/gpu=1 k8s.amazonaws.com/accelerator=t4@Bootstrap", "^$"),
		Entry("nor without a GPU", asg, "cpu=2 nvidia.com/gpu=0", "^$"),
	)

	DescribeTable("in a node group needs the tag", func(minimum int, fact, key string, need scalers.Need) {
		Expect(entryOf(scalers.Pool{Group: nodeGroup, Min: int32(minimum)}, fact).Tags).
			To(ContainElement(And(HaveField("Key", awsTagPrefix+key), HaveField("Need", need))))
	},
		Entry(nil, 0, "cpu=2@MachineType", "resources/cpu", scalers.Redundant),
		Entry(nil, 0, "cpu=1930m@Bootstrap", "resources/cpu", scalers.Derived),
		Entry(nil, 0, "memory=7Gi@Observed", "resources/memory", scalers.Derived),
		Entry(nil, 0, "nvidia.com/gpu=56@Observed", "resources/nvidia.com/gpu", scalers.Derived),
		Entry(nil, 0, "kubernetes.io/os=windows@Image", "label/kubernetes.io/os", scalers.Required),
		Entry(nil, 1, "kubernetes.io/os=windows@Image", "label/kubernetes.io/os", scalers.Derived),
		Entry(nil, 0, string(windowsAddress)+"=9@MachineType", "resources/"+string(windowsAddress), scalers.Required),
	)

	DescribeTable("annotates the one device", func(facts, device string) {
		Expect(entryOf(scalers.Pool{Group: deployment}, facts).Annotations).
			To(HaveKeyWithValue(capacityPrefix+"gpu-type", device))
	},
		Entry("that every Windows pod needs", "nvidia.com/gpu=1 "+string(windowsAddress)+"=9", string(windowsAddress)),
		Entry("that cards are cut into", "nvidia.com/gpu=0 nvidia.com/mig-1g.5gb=7@Observed", "nvidia.com/mig-1g.5gb"),
		Entry("that an override names", "nvidia.com/gpu=8 nvidia.com/mig-1g.5gb=7@Override", "nvidia.com/mig-1g.5gb"),
		Entry("that most pods would ask for", "nvidia.com/gpu=8 vpc.amazonaws.com/efa=1@Infrastructure", "nvidia.com/gpu"),
	)
})
