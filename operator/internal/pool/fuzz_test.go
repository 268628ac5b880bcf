package pool

import (
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// FuzzClaim checks that whatever a pool's claim holds, it can be taken over and handed back with its bounds whole.
func FuzzClaim(f *testing.F) {
	for _, seed := range []string{
		`{"binding":"web","adoptedMark":"mine","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":"4"}}`,
		`{"binding":""}`, `[]`,
		`{"binding":"web","previous":{"` + MarkAnnotation + `":null,"` + clusterv1.AutoscalerMaxSizeAnnotation + `":"1"}}`,
		`{"binding":"web","adoptedMark":"false"}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, claim string) {
		g, object := NewWithT(t), &clusterv1.MachinePool{Spec: clusterv1.MachinePoolSpec{Replicas: new(int32(7))}}
		object.Annotations = map[string]string{v1alpha1.ClaimAnnotation: claim}
		patch := From(object).Patch()
		patch.SetClaim("web")
		patch.Mark(v1alpha1.ScalerEscalator)
		patch.SetBounds(0, 9)
		patch.Publish(nil)
		g.Expect(patch.Annotations).To(HaveKeyWithValue(MarkAnnotation, Not(Equal("false"))))
		patch.HandBack()
		g.Expect(patch.Annotations).
			To(And(HaveKeyWithValue(clusterv1.AutoscalerMaxSizeAnnotation, "9"), Not(HaveKey(v1alpha1.ClaimAnnotation))))
	})
}
