package capacity

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// FuzzObservation checks that no stored observation can make a pool look as if its nodes had no cpu or memory.
func FuzzObservation(f *testing.F) {
	in := Inputs{Machine: Machine{Types: []string{"large"}}}
	in.Machine.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
	in.Machine.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
	first, _ := Compose(&in)
	for _, rest := range []string{
		`"allocatableMilli":{"cpu":1930}`, `"allocatableMilli":{"cpu":0,"memory":-5,"a b":1}`,
		`"platform":{"kubernetes.io/os":"a,b"}`, `"since":7`,
	} {
		f.Add(fmt.Sprintf(`{"machine":%q,%s}`, first.Observation.Machine, rest))
	}
	f.Fuzz(func(t *testing.T, stored string) {
		g, in := NewWithT(t), in
		in.Remembered = ParseObservation(stored)
		result, err := Compose(&in)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect([]int{result.Capacity.Resources.Cpu().Sign(), result.Capacity.Resources.Memory().Sign()}).To(HaveEach(1))
		for name := range result.Capacity.Resources {
			g.Expect(content.IsLabelKey(string(name))).To(BeEmpty())
		}
		g.Expect(metavalidation.ValidateLabels(result.Capacity.Labels, nil)).To(BeEmpty())
	})
}
