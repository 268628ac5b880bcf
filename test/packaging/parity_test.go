package packaging

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

const (
	managerEverywhere = "scalerbinding-system/scalerbinding-manager by a ClusterRoleBinding"
	managerAtHome     = "scalerbinding-system/scalerbinding-manager by a RoleBinding"
)

// grants returns every rule, by who holds it and where. A role that is bound to nobody goes by its name.
func grants(all manifests) map[string][]rbacv1.PolicyRule {
	GinkgoHelper()
	// The namespaced kinds have no field that the others lack.
	bindings := append(ofKind[rbacv1.ClusterRoleBinding](all, "ClusterRoleBinding"),
		ofKind[rbacv1.ClusterRoleBinding](all, "RoleBinding")...)
	roles := map[rbacv1.RoleRef][]rbacv1.PolicyRule{}
	for _, role := range append(ofKind[rbacv1.ClusterRole](all, "ClusterRole"),
		ofKind[rbacv1.ClusterRole](all, "Role")...) {
		roles[rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: role.Kind, Name: role.Name}] = role.Rules
	}
	granted := map[string][]rbacv1.PolicyRule{}
	for role, rules := range roles {
		granted[role.Kind+" "+role.Name] = rules
	}
	for _, binding := range bindings {
		Expect(roles).To(HaveKey(binding.RoleRef), "a binding to a role from elsewhere grants who knows what")
		delete(granted, binding.RoleRef.Kind+" "+binding.RoleRef.Name)
		for _, subject := range binding.Subjects {
			holder := fmt.Sprintf("%s/%s by a %s", subject.Namespace, subject.Name, binding.Kind)
			granted[holder] = append(granted[holder], roles[binding.RoleRef]...)
		}
	}
	return granted
}

var _ = It("config/default runs two replicas that elect a leader, with probes on the port that serves them", func() {
	deployment := only[appsv1.Deployment](fromConfig(), "Deployment").Spec
	Expect(deployment.Replicas).To(HaveValue(BeEquivalentTo(2)))
	manager := deployment.Template.Spec.Containers[0]
	Expect(manager.Args).To(And(ContainElement("--leader-elect"), Not(ContainElement(HavePrefix("--metrics-secure")))))
	for path, probe := range map[string]*corev1.Probe{
		"/healthz": manager.LivenessProbe, "/readyz": manager.ReadinessProbe,
	} {
		Expect(probe).To(HaveField("HTTPGet.Path", path))
		var port corev1.ContainerPort
		Expect(manager.Ports).To(ContainElement(HaveField("Name", probe.HTTPGet.Port.StrVal), &port))
		Expect(manager.Args).To(ContainElement(fmt.Sprint("--health-probe-bind-address=:", port.ContainerPort)))
	}
})

var _ = DescribeTableSubtree("Beside config/default,", func(load func() manifests) {
	var config, packaged manifests
	BeforeEach(func() { config, packaged = fromConfig(), load() })

	It("grants the same rules", func() {
		Expect(grants(config)).
			To(And(HaveKeyWithValue(managerEverywhere, Not(BeEmpty())), HaveKeyWithValue(managerAtHome, Not(BeEmpty()))))
		Expect(grants(packaged)).To(BeComparableTo(grants(config)))
	})

	It("has the same CRDs", func() {
		var want []any
		for _, crd := range ofKind[apiextensionsv1.CustomResourceDefinition](config, "CustomResourceDefinition") {
			want = append(want, And(HaveField("Name", crd.Name), HaveField("Labels", crd.Labels), HaveField("Spec", crd.Spec)))
		}
		Expect(ofKind[apiextensionsv1.CustomResourceDefinition](packaged, "CustomResourceDefinition")).To(ConsistOf(want...))
	})

	It("runs the same pods", func() {
		pods := func(all manifests) []any {
			deployment := only[appsv1.Deployment](all, "Deployment")
			spec := deployment.Spec.Template.Spec
			// These are each package's own business.
			spec.Containers[0].Image, spec.Containers[0].ImagePullPolicy, spec.TopologySpreadConstraints[0].LabelSelector = "",
				"", nil
			return []any{deployment.Name, deployment.Spec.Replicas, deployment.Spec.Strategy, spec}
		}
		Expect(pods(packaged)).To(BeComparableTo(pods(config)))
	})
},
	Entry("the bundle", func() manifests { return fromBundle("Role") }),
	Entry("the chart", func() manifests { return fromChart("") }),
)

var _ = DescribeTable("No wildcard verb, and no way to gain rights, is granted by", func(load func() manifests) {
	granted := grants(load())
	Expect(granted).NotTo(BeEmpty())
	for holder, rules := range granted {
		Expect(rules).
			To(HaveEach(HaveField("Verbs", Not(ContainElement(BeElementOf("*", "escalate", "bind", "impersonate"))))), holder)
	}
},
	Entry("config/default", fromConfig),
	Entry("the bundle", func() manifests { return fromBundle("Role") }),
	Entry("the chart", func() manifests { return fromChart("serviceMonitor: {enabled: true}") }),
	Entry("OLM v1's installer", func() manifests { return kustomize("olm", "v1") }),
)
