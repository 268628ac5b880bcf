package source_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile/source"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func TestSuite(t *testing.T) { suite.Run(t, "Profile source") }

var _ = Describe("Profiles", func() {
	type labels = map[string]string
	ctx := context.Background()
	cluster := func(namespace, name, env string) *clusterv1.Cluster {
		return &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels{"env": env}}}
	}
	namespace := func(name string, with labels) *corev1.Namespace {
		return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: with}}
	}
	all := &v1alpha1.ClusterScalerProfile{ObjectMeta: metav1.ObjectMeta{Name: "all"}}
	prod := &v1alpha1.ClusterScalerProfile{ObjectMeta: metav1.ObjectMeta{Name: "prod"}}
	prod.Spec.ClusterSelector.MatchLabels = v1alpha1.Labels{"env": "prod"}
	prod.Spec.NamespaceSelector.MatchLabels = v1alpha1.Labels{"tier": "gold"}
	reader := fake.NewClientBuilder().WithScheme(testbed.Scheme).WithObjects(all.DeepCopy(), prod.DeepCopy(),
		namespace("gold", labels{"tier": "gold"}), namespace("plain", nil), cluster("gold", "a", "prod"),
		cluster("gold", "b", "test"), cluster("plain", "c", "prod"), cluster("unknown", "d", "prod")).Build()

	It("are those whose two selectors both match, and are not guessed without the namespace", func() {
		Expect(source.ForCluster(ctx, reader, cluster("gold", "a", "prod"))).
			To(HaveExactElements(HaveField("Name", "all"), HaveField("Name", "prod")))
		Expect(source.ForCluster(ctx, reader, cluster("plain", "c", "prod"))).To(ConsistOf(HaveField("Name", "all")))
		Expect(source.ForCluster(ctx, reader, cluster("unknown", "e", "test"))).To(HaveLen(1))
		Expect(source.ForCluster(ctx, reader, cluster("unknown", "d", "prod"))).Error().
			To(MatchError(ContainSubstring("labels of namespace unknown")))
	})

	It("wake only the Clusters that they select", func() {
		Expect(source.Selected(ctx, reader, prod).UnsortedList()).
			To(ConsistOf(client.ObjectKey{Namespace: "gold", Name: "a"}))
		Expect(source.Selected(ctx, reader, all)).To(HaveLen(4))
	})

	DescribeTable("wake bindings", func(edit func(*v1alpha1.ClusterScalerProfile), wakes bool) {
		edited := prod.DeepCopy()
		edit(edited)
		Expect(source.LayersChanged().Update(event.UpdateEvent{ObjectOld: prod, ObjectNew: edited})).To(Equal(wakes))
	},
		Entry("for freeze", func(p *v1alpha1.ClusterScalerProfile) { p.Spec.Profile.Freeze = true }, true),
		Entry("for a selector", func(p *v1alpha1.ClusterScalerProfile) { p.Spec.ClusterSelector.MatchLabels = nil }, true),
		Entry("not for a setting", func(p *v1alpha1.ClusterScalerProfile) { p.Spec.Profile.Namespace = "a" }, false),
		Entry("not for status", func(p *v1alpha1.ClusterScalerProfile) { p.Status.ObservedGeneration++ }, false),
	)

	DescribeTable("make a namespace's labels matter", func(before, after labels, wakes bool) {
		update := event.UpdateEvent{ObjectOld: namespace("n", before), ObjectNew: namespace("n", after)}
		Expect(source.NamespaceReselected(ctx, reader).Update(update)).To(Equal(wakes))
	},
		Entry("when one begins to select it", nil, labels{"tier": "gold"}, true),
		Entry("when one ceases to", labels{"tier": "gold"}, labels{"tier": "lead"}, true),
		Entry("and not otherwise", labels{"tier": "gold"}, labels{"tier": "gold", "team": "a"}, false),
	)
})
