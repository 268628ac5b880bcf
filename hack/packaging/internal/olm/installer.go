package olm

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/source"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/yamlfile"
)

// WriteInstallerRoles writes the roles of the ServiceAccount that OLM v1 installs the bundle with.
func WriteInstallerRoles(operator *source.Operator, path string) error {
	cluster, namespace := installerRules(operator)
	const name = packageName + "-installer"
	kind := func(kind string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind}
	}
	return yamlfile.Write[any](path,
		rbacv1.ClusterRole{TypeMeta: kind("ClusterRole"), ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: cluster},
		rbacv1.Role{TypeMeta: kind("Role"), ObjectMeta: metav1.ObjectMeta{
			Name: name, Namespace: operator.Deployment.Namespace,
		}, Rules: namespace},
	)
}

func installerRules(operator *source.Operator) (cluster, namespace []rbacv1.PolicyRule) {
	rule := func(verbs []string, group string, resources []string, names ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{Verbs: verbs, APIGroups: []string{group}, Resources: resources, ResourceNames: names}
	}
	// RBAC cannot limit the first three to a name.
	unnamed, named := []string{"create", "list", "watch"}, []string{"delete", "get", "patch", "update"}
	manage := slices.Concat(unnamed, named)
	var crds []string
	for _, crd := range operator.CRDs {
		crds = append(crds, crd.Name)
	}

	cluster = []rbacv1.PolicyRule{
		rule([]string{"update"}, "olm.operatorframework.io", []string{"clusterextensions/finalizers"}, packageName),
		rule(unnamed, "apiextensions.k8s.io", []string{"customresourcedefinitions"}),
		rule(named, "apiextensions.k8s.io", []string{"customresourcedefinitions"}, crds...),
		// OLM makes up the names of these.
		rule(manage, rbacv1.GroupName, []string{"clusterrolebindings", "clusterroles"}),
		// It watches each kind that it has installed in every namespace.
		rule([]string{"list", "watch"}, "", []string{"serviceaccounts", "services"}),
		rule([]string{"list", "watch"}, "policy", []string{"poddisruptionbudgets"}),
	}
	// Holding every right that it grants spares it escalate and bind. OLM grants the namespace's rules everywhere.
	cluster = slices.Concat(cluster, operator.ClusterRules, operator.NamespaceRules)
	for _, role := range operator.UserRoles {
		cluster = append(cluster, role.Rules...)
	}
	return cluster, []rbacv1.PolicyRule{
		rule(manage, "", []string{"serviceaccounts", "services"}),
		rule(manage, "apps", []string{"deployments"}),
		rule(manage, "policy", []string{"poddisruptionbudgets"}),
	}
}
