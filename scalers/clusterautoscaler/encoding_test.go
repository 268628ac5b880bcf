package clusterautoscaler

import (
	"maps"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
	"pgregory.net/rapid"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/nodetemplate"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var (
	labelKeys   = rapid.StringMatching(`([a-z]([a-z0-9.-]{0,20}[a-z])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,20}[A-Za-z0-9])?`)
	labelValues = rapid.StringMatching(`([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?`)
	effects     = rapid.SampledFrom([]corev1.TaintEffect{
		corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute,
	})
)

// anyCapacity draws a shape with just the resources that both encodings can hold.
func anyCapacity(t *rapid.T) *v1alpha1.Capacity {
	amount := func(most int64, format resource.Format) resource.Quantity {
		return *resource.NewQuantity(
			rapid.Int64Range(1, most).Draw(t, "amount")*rapid.SampledFrom([]int64{1, 1000, 1024}).Draw(t, "unit"), format)
	}
	capacity := &v1alpha1.Capacity{
		Resources: corev1.ResourceList{
			corev1.ResourceCPU:    *resource.NewMilliQuantity(rapid.Int64Range(1, 900000).Draw(t, "cpu"), resource.DecimalSI),
			corev1.ResourceMemory: amount(1<<35, resource.BinarySI),
		},
		Labels: rapid.MapOf(labelKeys, labelValues).Draw(t, "labels"),
	}
	for _, name := range []corev1.ResourceName{
		corev1.ResourceEphemeralStorage, corev1.ResourcePods, rapid.SampledFrom(accelerators).Draw(t, "accelerator"),
	} {
		if rapid.Bool().Draw(t, "present") {
			capacity.Resources[name] = amount(1000, resource.DecimalSI)
		}
	}
	for _, key := range rapid.SliceOfDistinct(labelKeys, rapid.ID).Draw(t, "taints") {
		capacity.Taints = append(capacity.Taints, v1alpha1.Taint{
			Key: v1alpha1.LabelKey(key), Value: v1alpha1.LabelValue(labelValues.Draw(t, "value")),
			Effect: effects.Draw(t, "effect"),
		})
	}
	return capacity
}

func expectNode(g Gomega, node *corev1.Node, capacity *v1alpha1.Capacity) {
	g.Expect(node).NotTo(BeNil())
	g.Expect(maps.EqualFunc(node.Status.Allocatable, capacity.Resources, resource.Quantity.Equal)).
		To(BeTrue(), "%v", node.Status.Allocatable)
	g.Expect(node.Labels).To(Equal(capacity.Labels))
	var taints []corev1.Taint
	for _, taint := range capacity.Taints {
		taints = append(taints, corev1.Taint{Key: string(taint.Key), Value: string(taint.Value), Effect: taint.Effect})
	}
	g.Expect(node.Spec.Taints).To(ConsistOf(taints))
}

func place(capacity *v1alpha1.Capacity, options *v1alpha1.ClusterAutoscalerOptions) scalers.Entry {
	return suite.Must(Scaler{}.BuildEntry(GinkgoT().Context(), scalers.Candidate{
		Pool: poolOf("web"), Capacity: capacity, Spec: &v1alpha1.ScalerBindingSpec{ClusterAutoscaler: options},
	}))
}

func tagMap(tags []scalers.Tag) map[string]string {
	byKey := map[string]string{}
	for _, tag := range tags {
		byKey[tag.Key] = tag.Value
	}
	return byKey
}

var _ = Describe("A shape", func() {
	It("survives the trip through AWS tags", func() {
		suite.ForAll(func(t *rapid.T, g Gomega) {
			capacity := anyCapacity(t)
			for name, count := range rapid.MapOf(labelKeys, rapid.Int64Range(0, 64)).Draw(t, "other resources") {
				capacity.Resources[corev1.ResourceName(name)] = *resource.NewQuantity(count, resource.DecimalSI)
			}
			expectNode(g, nodetemplate.FromAWSTags(tagMap(place(capacity, nil).Tags)), capacity)
		})
	})

	It("survives the trip through Azure tags", func() {
		suite.ForAll(func(t *rapid.T, g Gomega) {
			capacity := anyCapacity(t)
			written, _ := tags(scalers.Candidate{Pool: scalers.Pool{
				Group: scalers.Group{Cloud: scalers.Azure},
			}, Capacity: capacity, Spec: &v1alpha1.ScalerBindingSpec{}})
			g.Expect(tagMap(written)).NotTo(HaveKey(ContainSubstring("/")))
			expectNode(g, nodetemplate.FromAzureTags(tagMap(written)), capacity)
		})
	})

	It("survives the trip through annotations", func() {
		suite.ForAll(func(t *rapid.T, g Gomega) {
			capacity := anyCapacity(t)
			expectNode(g, nodetemplate.FromAnnotations(place(capacity, nil).Annotations), capacity)
		})
	})

	It("names an AMD GPU in the annotations, and denies an NVIDIA one in the tags", func() {
		placed := place(&v1alpha1.Capacity{
			Resources: corev1.ResourceList{nvidiaGPU: resource.MustParse("0"), "amd.com/gpu": resource.MustParse("2")},
		}, nil)
		Expect(placed.Annotations).
			To(Equal(map[string]string{capacityPrefix + "gpu-type": "amd.com/gpu", capacityPrefix + "gpu-count": "2"}))
		Expect(placed.Tags).
			To(ContainElement(scalers.Tag{Key: awsTagPrefix + "resources/nvidia.com/gpu", Value: "0", Need: scalers.Derived}))
	})

	It("keeps the stricter of two taints with one key in the tags, and says so", func() {
		placed := place(&v1alpha1.Capacity{Taints: []v1alpha1.Taint{
			{Key: "gpu", Effect: corev1.TaintEffectPreferNoSchedule}, {Key: "gpu", Effect: corev1.TaintEffectNoSchedule},
		}}, nil)
		Expect(tagMap(placed.Tags)).To(Equal(map[string]string{awsTagPrefix + "taint/gpu": ":NoSchedule"}))
		Expect(placed.Notes).To(ConsistOf(ContainSubstring("gpu:PreferNoSchedule")))
	})

	It("carries the pool's options", func() {
		placed := place(&v1alpha1.Capacity{}, &v1alpha1.ClusterAutoscalerOptions{
			ScaleDownUnneededTime: "1m", ScaleDownUnreadyTime: "2m", Priority: ptr.To[int32](3),
			ScaleDownUtilizationThreshold: ptr.To[int32](0), ScaleDownGPUUtilizationThreshold: ptr.To[int32](55),
		})
		const at = awsTagPrefix + "autoscaling-options/"
		Expect(tagMap(placed.Tags)).To(Equal(map[string]string{
			at + "scaledownunneededtime": "1m", at + "scaledownunreadytime": "2m",
			at + "scaledownutilizationthreshold": "0", at + "scaledowngpuutilizationthreshold": "0.55",
		}))
		Expect(placed.Pool.Priority).To(HaveValue(BeEquivalentTo(3)))
	})
})
