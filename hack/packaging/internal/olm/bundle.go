// Package olm writes what the Operator Lifecycle Manager installs from: a bundle and a catalog.
package olm

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/source"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/yamlfile"
)

const (
	packageName = "scalerbinding"
	// channel is not stable while the API is an alpha.
	channel = "candidate"
)

var bundleLabels = map[string]string{
	"operators.operatorframework.io.bundle.mediatype.v1":       "registry+v1",
	"operators.operatorframework.io.bundle.manifests.v1":       "manifests/",
	"operators.operatorframework.io.bundle.metadata.v1":        "metadata/",
	"operators.operatorframework.io.bundle.package.v1":         packageName,
	"operators.operatorframework.io.bundle.channels.v1":        channel,
	"operators.operatorframework.io.bundle.channel.default.v1": channel,
}

// WriteBundle replaces the bundle in dir, and writes its Dockerfile beside it.
func WriteBundle(operator *source.Operator, version semver.Version, dir string) error {
	objects, err := bundledObjects(operator)
	if err != nil {
		return err
	}
	csv, err := clusterServiceVersion(operator, version)
	if err != nil {
		return err
	}
	plainCSV, err := runtime.DefaultUnstructuredConverter.ToUnstructured(csv)
	if err != nil {
		return err
	}
	delete(plainCSV, "status")

	manifests := filepath.Join(dir, "manifests")
	if err := os.RemoveAll(manifests); err != nil {
		return err
	}
	for _, object := range objects {
		if err := yamlfile.Write(filepath.Join(manifests, object.GetName()+"."+strings.ToLower(object.GetKind())+".yaml"),
			object); err != nil {
			return err
		}
	}
	return errors.Join(
		yamlfile.Write(filepath.Join(manifests, packageName+".clusterserviceversion.yaml"), plainCSV),
		yamlfile.Write(filepath.Join(dir, "metadata", "annotations.yaml"), map[string]any{"annotations": bundleLabels}),
		yamlfile.WriteText(filepath.Clean(dir)+".Dockerfile", bundleDockerfile(filepath.Base(dir))),
	)
}

// bundledObjects leaves out what OLM makes from the ClusterServiceVersion.
func bundledObjects(operator *source.Operator) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for _, object := range operator.Objects {
		switch object.GetKind() {
		case "Namespace", "ServiceAccount", "Deployment", "Role", "RoleBinding", "ClusterRoleBinding":
			continue
		case "ClusterRole":
			if !slices.ContainsFunc(operator.UserRoles, func(role rbacv1.ClusterRole) bool {
				return role.Name == object.GetName()
			}) {
				continue
			}
		case "CustomResourceDefinition", "Service", "PodDisruptionBudget":
		default:
			return nil, fmt.Errorf(
				"config/default has the %s %s, a kind that is not bundled; move it out, or if OLM allows the kind, "+
					"add it to bundledObjects and installerRules",
				object.GetKind(), object.GetName())
		}
		object = object.DeepCopy()
		object.SetNamespace("")
		objects = append(objects, object)
	}
	return objects, nil
}

func bundleDockerfile(dir string) string {
	var text strings.Builder
	text.WriteString("FROM scratch\n")
	for _, key := range slices.Sorted(maps.Keys(bundleLabels)) {
		fmt.Fprintf(&text, "LABEL %s=%s\n", key, bundleLabels[key])
	}
	fmt.Fprintf(&text, "COPY %[1]s/manifests /manifests/\nCOPY %[1]s/metadata /metadata/\n", dir)
	return text.String()
}
