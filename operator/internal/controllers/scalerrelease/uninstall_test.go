package scalerrelease

import (
	"errors"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

var _ = Describe("An uninstall", func() {
	escalator := membership.Key{Cluster: cluster, Scaler: v1alpha1.ScalerEscalator}
	before := []string{"Lease cluster-autoscaler", "ConfigMap priorities"}
	byLabel := []string{"Deployment cluster-autoscaler", "Secret keys"}
	ours := &helm.Revision{Labels: autoscaler.Labels()}

	DescribeTable("writes", Label("guard"), func(stored storedRelease, expected []string) {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "cluster-autoscaler"}}
		ctx, t, written := targetWith(&stored, lease,
			&corev1.ConfigMap{ObjectMeta: labelledAs(autoscaler, "priorities")},
			&corev1.Secret{ObjectMeta: labelledAs(autoscaler, "keys")},
			&appsv1.Deployment{ObjectMeta: labelledAs(autoscaler, "cluster-autoscaler")},
			&appsv1.Deployment{ObjectMeta: labelledAs(escalator, "escalator")},
		)
		err := t.uninstall(ctx, release.Uninstall{
			At: usualPlace, LabelLease: lease,
			Kinds: []schema.GroupVersionKind{appsv1.SchemeGroupVersion.WithKind("Deployment"), secretKind},
		})
		Expect(errors.Is(err, stored.failure)).To(BeTrue(), "%v", err)
		Expect(*written).To(Equal(expected))
		Expect(t.findLabelledLease(ctx)).To(Equal("kube-system"))
	},
		Entry("guard 16: first what nothing else would lead back to", storedRelease{last: ours},
			slices.Concat(before, []string{"HelmRelease cluster-autoscaler"}, byLabel)),
		Entry("guard 16: nothing after a part that fails", storedRelease{last: ours, failure: errors.New("denied")}, before),
		Entry("by label alone when Helm's record is lost", storedRelease{}, slices.Concat(before, byLabel)),
		Entry("nothing to someone else's release of that name", storedRelease{last: &helm.Revision{}},
			slices.Concat(before, byLabel)),
	)

	It("finds a second autoscaler's Role in that one's namespace, and takes nothing of the first", func() {
		second := autoscaler.SecondIn(v1alpha1.ModeCloud)
		role := &rbacv1.Role{ObjectMeta: labelledAs(second, "cluster-autoscaler")}
		role.Namespace = "own"
		ctx, t, written := targetWith(&storedRelease{}, role,
			&corev1.ConfigMap{ObjectMeta: labelledAs(autoscaler, "priorities")})
		t.key = second
		Expect(t.uninstall(ctx, release.Uninstall{
			At: usualPlace, RoleNamespace: "own", Kinds: []schema.GroupVersionKind{rbacv1.SchemeGroupVersion.WithKind("Role")},
		})).To(Succeed())
		Expect(*written).To(ConsistOf("Role own/cluster-autoscaler"))
	})
})
