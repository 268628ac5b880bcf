package clusterautoscaler

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("A user's annotation", func() {
	DescribeTable("keeps its spelling unless the autoscaler would read something else",
		func(suffix, theirs, ours, expected string) {
			annotations := map[string]string{}
			if ours != "" {
				annotations[capacityPrefix+suffix] = ours
			}
			keepSpelling(annotations, map[string]string{capacityPrefix + suffix: theirs})
			Expect(annotations).To(Equal(map[string]string{capacityPrefix + suffix: expected}))
		},
		Entry(nil, "memory", "16384Mi", "16Gi", "16384Mi"),
		Entry(nil, "memory", " 16Gi", "16Gi", "16Gi"),
		Entry(nil, "cpu", "2", "3", "3"),
		Entry(nil, "maxPods", "1k", "1000", "1000"),
		Entry(nil, "gpu-count", "0", "", "0"),
		Entry(nil, "taints", "b:NoSchedule,a=1:NoExecute", "a=1:NoExecute,b=:NoSchedule", "b:NoSchedule,a=1:NoExecute"),
		Entry(nil, "labels", "a=1, b=2", "a=1,b=2", "a=1,b=2"),
		Entry(nil, "labels", "b=2", "a=1,b=2", "a=1,b=2"),
	)

	It("names the device, before a derived one", func() {
		const slice = "nvidia.com/mig-1g.5gb"
		Expect(capacityAnnotations(&v1alpha1.Capacity{
			Resources: corev1.ResourceList{nvidiaGPU: resource.MustParse("1"), slice: resource.MustParse("7")},
			Sources: v1alpha1.CapacitySources{Resources: map[corev1.ResourceName]v1alpha1.Source{
				nvidiaGPU: v1alpha1.SourceMachineType, slice: v1alpha1.SourceAnnotation,
			}},
		})).To(Equal(map[string]string{capacityPrefix + "gpu-type": slice, capacityPrefix + "gpu-count": "7"}))
	})
})
