// Package source reads config/, from which every package is made.
package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	operatorsv1alpha1 "github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/yamlfile"
)

// Operator is config/default, sorted by the part that each object plays, with what describes it to people.
type Operator struct {
	// Objects is all of config/default, in an order that can be applied.
	Objects []*unstructured.Unstructured

	Deployment appsv1.Deployment
	CRDs       []apiextensionsv1.CustomResourceDefinition
	// ClusterRules and NamespaceRules are what the manager's ServiceAccount is granted.
	ClusterRules, NamespaceRules []rbacv1.PolicyRule
	// UserRoles are bound to nobody.
	UserRoles []rbacv1.ClusterRole

	Samples []*unstructured.Unstructured
	// Listing is the hand-written part of the ClusterServiceVersion.
	Listing operatorsv1alpha1.ClusterServiceVersion
	Icon    []byte
}

// Load reads a config folder.
func Load(config string) (*Operator, error) {
	var o Operator
	var err error
	if o.Objects, err = kustomize(filepath.Join(config, "default"), krusty.ReorderOptionLegacy); err != nil {
		return nil, err
	}
	// Consoles offer the first sample of a kind, so these keep their order.
	if o.Samples, err = kustomize(filepath.Join(config, "samples"), krusty.ReorderOptionNone); err != nil {
		return nil, err
	}
	if err := yamlfile.Read(filepath.Join(config, "manifests", "listing.yaml"), &o.Listing); err != nil {
		return nil, err
	}
	if o.Icon, err = os.ReadFile(filepath.Clean(filepath.Join(config, "manifests", "icon.svg"))); err != nil {
		return nil, err
	}
	if o.CRDs, err = ofKind[apiextensionsv1.CustomResourceDefinition](o.Objects, "CustomResourceDefinition"); err != nil {
		return nil, err
	}
	deployments, err := ofKind[appsv1.Deployment](o.Objects, "Deployment")
	if err != nil {
		return nil, err
	}
	if len(deployments) != 1 || len(deployments[0].Spec.Template.Spec.Containers) != 1 {
		return nil, fmt.Errorf("%s/default must have one Deployment with one container; teach hack/packaging about any other",
			config)
	}
	o.Deployment = deployments[0]
	if err := o.sortRoles(); err != nil {
		return nil, err
	}
	return &o, nil
}

// Manager returns the operator's container.
func (o *Operator) Manager() *corev1.Container { return &o.Deployment.Spec.Template.Spec.Containers[0] }

// ServiceAccount returns the name of the manager's.
func (o *Operator) ServiceAccount() string { return o.Deployment.Spec.Template.Spec.ServiceAccountName }

// WriteInstaller writes all of config/default as one file, with the images now in force.
func (o *Operator) WriteInstaller(path string) error {
	objects := make([]any, len(o.Objects))
	for i, object := range o.Objects {
		objects[i] = object
		if object.GetKind() == "Deployment" {
			objects[i] = map[string]any{
				"apiVersion": o.Deployment.APIVersion, "kind": o.Deployment.Kind, "metadata": o.Deployment.ObjectMeta,
				"spec": o.Deployment.Spec,
			}
		}
	}
	return yamlfile.Write(path, objects...)
}

func (o *Operator) sortRoles() error {
	// A RoleBinding has the same fields as a ClusterRoleBinding, and a Role no field that a ClusterRole lacks.
	bindings, err := ofKind[rbacv1.ClusterRoleBinding](o.Objects, "ClusterRoleBinding", "RoleBinding")
	if err != nil {
		return err
	}
	roles, err := ofKind[rbacv1.ClusterRole](o.Objects, "ClusterRole", "Role")
	if err != nil {
		return err
	}
	manager := []rbacv1.Subject{
		{Kind: rbacv1.ServiceAccountKind, Namespace: o.Deployment.Namespace, Name: o.ServiceAccount()},
	}
	for _, role := range roles {
		i := slices.IndexFunc(bindings, func(b rbacv1.ClusterRoleBinding) bool {
			return b.RoleRef.Kind == role.Kind && b.RoleRef.Name == role.Name
		})
		switch {
		case i < 0 && role.Kind == "ClusterRole":
			o.UserRoles = append(o.UserRoles, role)
		case i < 0 || !slices.Equal(bindings[i].Subjects, manager):
			return fmt.Errorf(
				"%s %s is not bound to just the ServiceAccount %s, which a bundle cannot express; bind it so, "+
					"or keep it out of config/default",
				role.Kind, role.Name, o.ServiceAccount())
		case bindings[i].Kind == "RoleBinding":
			o.NamespaceRules = append(o.NamespaceRules, role.Rules...)
		default:
			o.ClusterRules = append(o.ClusterRules, role.Rules...)
		}
	}
	return nil
}

func kustomize(dir string, order krusty.ReorderOption) ([]*unstructured.Unstructured, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = order
	built, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), dir)
	if err != nil {
		return nil, fmt.Errorf("building %s: %w", dir, err)
	}
	var objects []*unstructured.Unstructured
	for _, resource := range built.Resources() {
		var object unstructured.Unstructured
		encoded, err := resource.MarshalJSON()
		if err == nil {
			err = object.UnmarshalJSON(encoded)
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s from %s: %w", resource.CurId(), dir, err)
		}
		objects = append(objects, &object)
	}
	return objects, nil
}

func ofKind[T any](objects []*unstructured.Unstructured, kinds ...string) ([]T, error) {
	var found []T
	for _, object := range objects {
		if !slices.Contains(kinds, object.GetKind()) {
			continue
		}
		var typed T
		if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, &typed,
			true); err != nil {
			return nil, fmt.Errorf("reading %s %s: %w", object.GetKind(), object.GetName(), err)
		}
		found = append(found, typed)
	}
	return found, nil
}
