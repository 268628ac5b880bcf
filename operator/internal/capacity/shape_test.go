package capacity

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("A shape with 200 taints", func() {
	var full Shape
	BeforeEach(func() {
		full = Shape{}
		for i := range 200 {
			full.AddTaint(fmt.Sprint("key-", i), "", corev1.TaintEffectNoSchedule, v1alpha1.SourceBootstrap)
		}
		Expect(full.Notes).To(BeEmpty())
	})

	It("leaves out the next, with a note", func() {
		full.AddTaint("extra", "", corev1.TaintEffectNoSchedule, v1alpha1.SourceBootstrap)
		Expect(full.Taints).To(HaveLen(200))
		Expect(full.Sources.Taints).NotTo(HaveKey("extra"))
		Expect(full.Notes).To(ConsistOf(ContainSubstring("first 200")))
	})

	It("still lets an override replace one", func() {
		full.AddTaint("key-7", "mine", corev1.TaintEffectNoExecute, v1alpha1.SourceOverride)
		Expect(taintsOf(full.Taints)).To(And(HaveLen(200), ContainElement("key-7=mine:NoExecute")))
	})
})
