package testbed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// UncheckedLabel exempts an object from the providers' webhooks.
const UncheckedLabel = "testbed/unchecked"

// The other providers cannot be had as Go modules, so the tests play their managers. Their kinds have no schema here,
// unless PROVIDER_CRDS names a folder with the real CRDs. That is how the tests' objects are checked against those.

// ApplyInfrastructure applies an object of the group infrastructure.cluster.x-k8s.io, with its CRD if that is missing.
// The body is YAML, with a spec and perhaps a status.
func (s *APIServer) ApplyInfrastructure(ctx context.Context, kind, namespace, name, body string) error {
	const group = "infrastructure.cluster.x-k8s.io"
	mapping, err := s.RESTMapper().RESTMapping(schema.GroupKind{Group: group, Kind: kind})
	if meta.IsNoMatchError(err) {
		if err = s.installKind(schema.GroupVersionKind{Group: group, Version: "v1beta1", Kind: kind},
			namespace != ""); err == nil {
			mapping, err = s.RESTMapper().RESTMapping(schema.GroupKind{Group: group, Kind: kind}, "v1beta1")
		}
	}
	if err != nil {
		return err
	}
	api := mapping.GroupVersionKind.GroupVersion().String()
	manifest, err := merged(fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %s}}", api, kind,
		namespace, name), body, "status: null")
	status, statusErr := merged(body, "{spec: null, metadata: null}")
	if err = errors.Join(err, statusErr); err == nil {
		err = s.Manifest(ctx, manifest)
	}
	if err != nil || status == "{}" {
		return err
	}
	return s.Merge(ctx, Object(api, kind, namespace, name),
		"status: "+strings.TrimSuffix(strings.TrimPrefix(status, `{"status":`), "}"))
}

func (s *APIServer) installKind(kind schema.GroupVersionKind, namespaced bool) error {
	crd, err := providerCRD(kind.GroupKind(), namespaced, []string{kind.Version})
	if err != nil {
		return err
	}
	crd.Spec.Versions = slices.DeleteFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return !v.Storage
	})
	crd.Spec.Versions[0].Name = kind.Version
	return s.installAt(crd, kind.Version)
}

// ServeKind installs a namespaced kind of another provider with the given versions. The operator is to read it at
// kind.Version, which a later call can change.
func (s *APIServer) ServeKind(kind schema.GroupVersionKind, versions ...string) error {
	crd, err := providerCRD(kind.GroupKind(), true, versions)
	if err != nil {
		return err
	}
	return s.installAt(crd, kind.Version)
}

func (s *APIServer) installAt(crd *apiextensionsv1.CustomResourceDefinition, version string) error {
	crd.Labels = map[string]string{"cluster.x-k8s.io/v1beta1": version}
	options := envtest.CRDInstallOptions{CRDs: []*apiextensionsv1.CustomResourceDefinition{crd}}
	_, err := envtest.InstallCRDs(s.Config, options)
	return err
}

func providerCRD(
	kind schema.GroupKind, namespaced bool, versions []string,
) (*apiextensionsv1.CustomResourceDefinition, error) {
	plural, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	if folder := os.Getenv("PROVIDER_CRDS"); folder != "" && !strings.HasPrefix(kind.Kind, "Example") {
		return readCRD(filepath.Join(folder, kind.Group+"_"+plural.Resource+".yaml"), "", versions...)
	}
	crd := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural.GroupResource().String()},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: kind.Group, Scope: apiextensionsv1.ClusterScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural.Resource},
		},
	}
	if namespaced {
		crd.Spec.Scope = apiextensionsv1.NamespaceScoped
	}
	for i, version := range versions {
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: version, Served: true, Storage: i == 0,
			Subresources: &apiextensionsv1.CustomResourceSubresources{
				Status: &apiextensionsv1.CustomResourceSubresourceStatus{},
			},
			Schema: &apiextensionsv1.CustomResourceValidation{
				OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
			},
		})
	}
	return crd, nil
}

// UseInfrastructure points the Cluster at an infrastructure cluster of another provider.
func (c *Cluster) UseInfrastructure(ctx context.Context, kind, body string) error {
	return errors.Join(
		c.bed.Management.ApplyInfrastructure(ctx, kind, c.Name, c.Name, body),
		c.bed.Management.Merge(ctx, c.Object(), "spec: {infrastructureRef: {kind: "+kind+"}}"))
}

// AddPoolOf applies a MachinePool or a MachineDeployment, and an infrastructure object of the same name with the given
// body. The pool is paused unless its provider is CAPA, since nothing would make its machines.
func (c *Cluster) AddPoolOf(ctx context.Context, poolKind, name, infraKind, body string, spec PoolSpec) (*Pool, error) {
	p := &Pool{Name: name, cluster: c, kind: poolKind, infraKind: infraKind, infraName: name}
	layers := []string{
		fmt.Sprintf(
			"{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s, labels: {%s: %[3]s}}, spec: {replicas: %[6]d, "+
				"clusterName: %[3]s, "+
				"template: {spec: {clusterName: %[3]s, version: v1.34.3, bootstrap: {dataSecretName: bootstrap}, "+
				"infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: %[7]s, name: %[4]s}}}}}",
			clusterv1.GroupVersion, poolKind, c.Name, name, clusterv1.ClusterNameLabel, *cmp.Or(spec.Replicas, new(int32(0))),
			infraKind), spec.Pool}
	if poolKind == "MachineDeployment" {
		layers = append(layers,
			"spec: {selector: {matchLabels: {pool: "+name+"}}, template: {metadata: {labels: {pool: "+name+"}}}}")
	}
	if !strings.HasPrefix(infraKind, "AWS") {
		layers = append(layers, `metadata: {annotations: {cluster.x-k8s.io/paused: ""}}`)
	}
	manifest, err := merged(layers...)
	if err == nil {
		err = p.ApplyInfrastructure(ctx, body)
	}
	if err != nil {
		return nil, err
	}
	return p, c.bed.Management.Manifest(ctx, manifest)
}

// ApplyInfrastructure applies the pool's infrastructure object, labelled as Cluster API would label it.
func (p *Pool) ApplyInfrastructure(ctx context.Context, body string) error {
	body, err := merged(body, fmt.Sprintf("metadata: {labels: {%s: %s}}", clusterv1.ClusterNameLabel, p.cluster.Name))
	if err != nil {
		return err
	}
	return p.cluster.bed.Management.ApplyInfrastructure(ctx, p.infraKind, p.cluster.Name, p.infraName, body)
}
