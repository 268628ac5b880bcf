package scalerrelease

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

var _ = Describe("The search for a foreign scaler", func() {
	DescribeTable("takes a Lease", func(beside membership.Key, leases int) {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "cluster-autoscaler"}}
		ctx, t, _ := targetWith(nil, lease, &appsv1.Deployment{ObjectMeta: labelledAs(beside, "ours")})
		var found release.Foreign
		action := release.FindForeign{Leases: []client.ObjectKey{client.ObjectKeyFromObject(lease), {Name: "absent"}}}
		Expect(t.findForeign(ctx, action, &found)).To(Succeed())
		Expect(found).To(And(HaveField("Leases", HaveLen(leases)), HaveField("Deployments", BeEmpty())))
	},
		Entry("even beside our escalator", membership.Key{Cluster: cluster, Scaler: v1alpha1.ScalerEscalator}, 1),
		Entry("but not beside the same scaler of ours, for another Cluster", membership.Key{Scaler: autoscaler.Scaler}, 0),
	)

	It("takes whatever has the release's name", func() {
		theirs := labelledAs(membership.Key{}, "cluster-autoscaler")
		ctx, t, _ := targetWith(&storedRelease{last: &helm.Revision{}},
			&appsv1.Deployment{ObjectMeta: theirs}, &corev1.ServiceAccount{ObjectMeta: theirs})
		var found release.Foreign
		Expect(t.findForeign(ctx, release.FindForeign{At: usualPlace, Name: true}, &found)).To(Succeed())
		Expect([]int{len(found.Deployments), len(found.Releases), len(found.Objects)}).To(Equal([]int{1, 1, 2}))
	})
})
