package plan

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

func TestABindingThatCannotBeRead(t *testing.T) {
	named := metav1.ObjectMeta{Namespace: "a", Name: "web"}
	live := v1alpha1.ScalerProfile{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "default"}}
	edited, other := live, live
	edited.Spec.RegistryMirror, other.Name = "mirror.test", "other"
	for name, test := range map[string]struct {
		in             Inputs
		wasReady       bool
		refused, waits bool
	}{
		"as before, with its profile unchanged": {in: Inputs{Profiles: []v1alpha1.ScalerProfile{live}}},
		"as before, with another profile new":   {in: Inputs{Profiles: []v1alpha1.ScalerProfile{live, other}}},
		"as before, with its profile edited":    {in: Inputs{Profiles: []v1alpha1.ScalerProfile{edited}}, waits: true},
		"by the plan alone": {
			in: Inputs{Profiles: []v1alpha1.ScalerProfile{live}}, wasReady: true, refused: true,
		},
		"and is in the files": {in: Inputs{Bindings: []v1alpha1.ScalerBinding{{ObjectMeta: named}}}, refused: true},
	} {
		for _, reason := range unreadable {
			t.Run(name+", "+reason, func(t *testing.T) {
				b := &v1alpha1.ScalerBinding{ObjectMeta: named}
				b.Status.Conditions = []metav1.Condition{
					{Type: v1alpha1.ConditionBound, Status: metav1.ConditionTrue},
					{Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason},
				}
				all := namespaces{}
				n := all.of("a")
				n.bindings[b.Name], n.profiles[live.Name], n.reasons[b.Name] = b, &live, reason
				if test.wasReady {
					n.reasons[b.Name] = v1alpha1.ReasonReady
				}
				all.apply(&test.in)
				verdict, worthSaying := judge(b, n)
				g := NewWithT(t)
				g.Expect(verdict).To(And(HaveField("Refused", test.refused), HaveField("Waits", test.waits)))
				g.Expect(worthSaying).To(Equal(test.refused || test.waits))
			})
		}
	}
}
