// Package chart writes the parts of the operator's Helm chart that come from config/.
package chart

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/blang/semver/v4"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/source"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/yamlfile"
)

const name = "scalerbinding"

type metadata struct {
	APIVersion  string   `json:"apiVersion"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Keywords    []string `json:"keywords"`
	Version     string   `json:"version"`
	AppVersion  string   `json:"appVersion"`
	KubeVersion string   `json:"kubeVersion"`
}

type rules struct {
	Cluster   []rbacv1.PolicyRule `json:"cluster"`
	Namespace []rbacv1.PolicyRule `json:"namespace"`
	// Users is keyed by a role's name without its prefix.
	Users map[string][]rbacv1.PolicyRule `json:"users"`
}

// Write replaces Chart.yaml and generated/ in dir. The templates read the latter as data, so that nothing in it is
// evaluated.
func Write(operator *source.Operator, version semver.Version, dir string) error {
	generated := filepath.Join(dir, "generated")
	if err := os.RemoveAll(generated); err != nil {
		return err
	}
	for _, object := range operator.Objects {
		if object.GetKind() != "CustomResourceDefinition" {
			continue
		}
		if err := yamlfile.Write(filepath.Join(generated, "crds", object.GetName()+".yaml"), object); err != nil {
			return err
		}
	}
	granted := rules{
		Cluster: operator.ClusterRules, Namespace: operator.NamespaceRules, Users: map[string][]rbacv1.PolicyRule{},
	}
	for _, role := range operator.UserRoles {
		granted.Users[strings.TrimPrefix(role.Name, name+"-")] = role.Rules
	}
	return errors.Join(
		yamlfile.Write(filepath.Join(generated, "rules.yaml"), granted),
		yamlfile.Write(filepath.Join(generated, "env.yaml"), operator.Manager().Env),
		yamlfile.Write(filepath.Join(dir, "Chart.yaml"), metadata{
			APIVersion: "v2", Name: name, Description: operator.Listing.Annotations["description"],
			Keywords: operator.Listing.Spec.Keywords,
			Version:  version.String(), AppVersion: version.String(),
			// Without -0, a managed cluster's version, such as 1.33.1-eks-1, counts as a pre-release and is refused.
			KubeVersion: ">=" + operator.Listing.Spec.MinKubeVersion + "-0",
		}),
	)
}
