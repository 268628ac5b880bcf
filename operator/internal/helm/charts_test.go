package helm

import (
	"io/fs"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/charts"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// allowed asks the API server whether the scaler may do something to group/resource/subresource.
func allowed(verb, path, name string) bool {
	parts := append(strings.Split(path, "/"), "")
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: "system:serviceaccount:kube-system:scaler",
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: "kube-system", Verb: verb, Group: parts[0], Resource: parts[1], Subresource: parts[2], Name: name,
		},
	}}
	Expect(server.Create(ctx, review)).To(Succeed())
	return review.Status.Allowed
}

var _ = Describe("The charts", func() {
	It("pass helm lint", func() {
		for _, chart := range suite.Must(fs.ReadDir(charts.FS, ".")) {
			Expect(server.Run(ctx, "helm", "lint", "--strict", testbed.Root("charts", chart.Name()))).
				To(ContainSubstring("0 chart(s) failed"))
		}
	})

	It("let cluster-autoscaler do all that versions 1.30 to 1.36 need, and read no Secret", func() {
		Expect(release.Apply(specFor(v1alpha1.ScalerProfileSpec{}, 1), nil)).To(Succeed())
		for path := range strings.FieldsSeq(
			`/pods /services /namespaces /replicationcontrollers /persistentvolumes /persistentvolumeclaims /nodes /configmaps
			apps/daemonsets apps/replicasets apps/statefulsets apps/deployments batch/jobs batch/cronjobs ` +
				`policy/poddisruptionbudgets
			storage.k8s.io/storageclasses storage.k8s.io/csinodes storage.k8s.io/csidrivers ` +
				`storage.k8s.io/csistoragecapacities storage.k8s.io/volumeattachments
			resource.k8s.io/resourceclaims resource.k8s.io/resourceslices resource.k8s.io/deviceclasses`) {
			Eventually(func() bool { return allowed("list", path, "") && allowed("watch", path, "") }).Should(BeTrue(), path)
		}
		for _, need := range [][3]string{
			{"update", "/nodes"}, {"create", "/pods/eviction"}, {"update", "/pods/status"}, {"patch", "/events"},
			{"create", "/configmaps"},
			{"delete", "/configmaps", "cluster-autoscaler-status"},
			{"update", "coordination.k8s.io/leases", "cluster-autoscaler"},
		} {
			Expect(allowed(need[0], need[1], need[2])).To(BeTrue(), "%v", need)
		}
		Expect([]bool{allowed("get", "/secrets", ""), allowed("update", "/configmaps", "aws-auth")}).To(HaveEach(BeFalse()))
	})

	It("fix the pod's ids, unless the cluster is to fill them in", func() {
		for omit, id := range map[bool]*int64{false: new(int64(65532)), true: nil} {
			values := scalers.Values{Runtime: scalers.Runtime{Image: "ca", OmitIDs: omit}}
			Expect(release.Apply(suite.Must(NewSpec("cluster-autoscaler", values)), nil)).To(Succeed())
			Expect(deployment().Spec.Template.Spec.SecurityContext).To(Equal(&corev1.PodSecurityContext{
				RunAsNonRoot: new(true), RunAsUser: id, RunAsGroup: id, FSGroup: id,
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			}))
			Expect(release.Uninstall()).To(Succeed())
		}
	})

	It("place the pod as the profile says, on a node that is never scaled away, and keep its text as text", func() {
		const text = "{{ fail \"evaluated\" }}\n---\nkind: Secret # <no value> 'ü' \\"
		profile := v1alpha1.ScalerProfileSpec{
			ImagePullSecrets: []v1alpha1.LocalReference{{Name: "123"}},
			Scheduling: v1alpha1.Scheduling{
				NodeSelector: v1alpha1.Labels{"on": "true"}, Tolerations: []v1alpha1.Toleration{{Key: "no", Value: "1e3"}},
				PriorityClassName: "null",
			},
		}
		profile.ClusterAutoscaler.ExtraArgs = []string{"--user-agent=" + text}
		profile.ClusterAutoscaler.Resources = &v1alpha1.ResourceRequirements{
			Limits: v1alpha1.Resources{"memory": {Quantity: resource.MustParse("1024Mi")}},
		}
		profile.ClusterAutoscaler.Credentials = v1alpha1.Credentials{
			ServiceAccountAnnotations: map[string]v1alpha1.AnnotationValue{"note": text},
			PodLabels:                 v1alpha1.Labels{"use": "yes", "empty": ""},
		}
		Expect(release.Apply(specFor(profile, 1), nil)).To(Succeed())
		Expect(suite.Must(release.Last()).Drift(ctx, server)).To(BeZero())

		pod := deployment().Spec.Template
		Expect(pod.Labels).To(And(HaveKeyWithValue("use", "yes"), HaveKeyWithValue("empty", "")))
		Expect(pod.Annotations).To(HaveKeyWithValue("cluster-autoscaler.kubernetes.io/safe-to-evict", "false"))
		Expect(pod.Spec).To(And(
			HaveField("NodeSelector", Equal(map[string]string{"on": "true", "kubernetes.io/os": "linux"})),
			HaveField("Tolerations",
				ContainElements(HaveField("Value", "1e3"), HaveField("Key", "node-role.kubernetes.io/control-plane"))),
			HaveField("Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution", HaveLen(1)),
			HaveField("PriorityClassName", "null"), HaveField("ImagePullSecrets", ConsistOf(HaveField("Name", "123")))))
		Expect(pod.Spec.Containers[0].Args).To(ContainElement("--user-agent=" + text))
		Expect(pod.Spec.Containers[0].Resources.Limits.Memory().String()).To(Equal("1Gi"))
		var account corev1.ServiceAccount
		Expect(server.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: "scaler"}, &account)).To(Succeed())
		Expect(account.Annotations).To(HaveKeyWithValue("note", text))
	})
})
