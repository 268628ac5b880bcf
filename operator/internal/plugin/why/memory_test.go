package why

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

var _ = DescribeTable("A pod that needs nearly all of a machine's memory", func(source v1alpha1.Source, warns bool) {
	var shape capacity.Shape
	shape.SetCount(corev1.ResourcePods, 110, v1alpha1.SourceDefault)
	shape.SetBytes(corev1.ResourceMemory, 8<<30, source)
	binding, answer := &v1alpha1.ScalerBinding{}, &Answer{CouldWake: Yes}
	binding.Status.Capacity = &shape.Capacity
	newFit(answer, subjectOf(asking("memory: 7.8Gi")), &Pool{Binding: binding}, nil).checkResources()

	Expect(answer.CouldWake).To(Equal(Yes))
	if warns {
		Expect(answer.Notes).To(ConsistOf(ContainSubstring("8Gi is the whole machine's")))
	} else {
		Expect(answer.Notes).To(BeEmpty())
	}
},
	Entry("gets a warning if the size is a machine template's", v1alpha1.SourceInfrastructure, true),
	Entry("or a provider's default", v1alpha1.SourceDefault, true),
	Entry("but not if a node offered that much", v1alpha1.SourceObserved, false),
)
