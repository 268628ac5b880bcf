package pool

import (
	"cmp"
	"encoding/json"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// FuzzClaim checks that whatever a pool's claim holds, it can be taken over and handed back with its bounds whole.
func FuzzClaim(f *testing.F) {
	for _, seed := range []string{
		`{"binding":"web","adoptedMark":"mine","previous":{"capacity.cluster-autoscaler.kubernetes.io/cpu":"4"}}`, `{"binding":""}`, `[]`,
		`{"binding":"web","previous":{"` + MarkAnnotation + `":null,"` + clusterv1.AutoscalerMaxSizeAnnotation + `":"1"}}`,
		`{"binding":"web","adoptedMark":"false"}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, claim string) {
		g, object := NewWithT(t), &clusterv1.MachinePool{Spec: clusterv1.MachinePoolSpec{Replicas: new(int32(7))}}
		object.Annotations = map[string]string{v1alpha1.ClaimAnnotation: claim}
		draft := From(object).Draft()
		draft.Hold("web")
		draft.Mark(v1alpha1.ScalerEscalator)
		draft.SetBounds(0, 9)
		draft.Publish(nil)
		g.Expect(draft.Annotations).To(HaveKeyWithValue(MarkAnnotation, Not(Equal("false"))))
		draft.Release()
		g.Expect(draft.Annotations).To(And(HaveKeyWithValue(clusterv1.AutoscalerMaxSizeAnnotation, "9"), Not(HaveKey(v1alpha1.ClaimAnnotation))))
	})
}

// FuzzFlags checks that a map gives the same flags as the list of its entries, whatever was decoded before.
func FuzzFlags(f *testing.F) {
	for _, seed := range []string{`{"max-pods":"40","node-labels":"a=b"}`, `[{"name":"v","value":"2"},{"name":"v"},null]`, `{"a":"b","c":1}`, `{"":null}`, `null`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		g := NewWithT(t)
		var got flags
		var byName map[string]string
		var list []flag
		err := json.Unmarshal(text, &got)
		switch {
		case json.Unmarshal(text, &byName) == nil:
			for name, value := range byName {
				list = append(list, flag{Name: name, Value: value})
			}
			// A map has no order, and the result must not change from one read to the next.
			slices.SortFunc(list, func(a, b flag) int { return cmp.Compare(a.Name, b.Name) })
		case json.Unmarshal(text, &list) != nil:
			g.Expect(err).To(HaveOccurred())
			return
		}
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(got).To(HaveExactElements(list))
		used := flags{{Name: "stale", Value: "stale"}}
		g.Expect(json.Unmarshal(text, &used)).To(Succeed())
		g.Expect(used).To(HaveExactElements(list))
	})
}
