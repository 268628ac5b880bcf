package testbed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/scalerbinding/scalerbinding/test/providerapi"
)

// UncheckedLabel exempts an object from the providers' webhooks.
const UncheckedLabel = "testbed/unchecked"

// The other providers cannot be had as Go modules, so the tests play their managers. Their CRDs come from providerapi,
// and each is installed when a test first applies an object of its kind.

// ApplyInfrastructure applies an object of the group infrastructure.cluster.x-k8s.io, at its storage version. The body
// is YAML, with a spec and perhaps a status.
func (s *APIServer) ApplyInfrastructure(ctx context.Context, kind, namespace, name, body string) error {
	api, err := s.infrastructureAPI(ctx, kind)
	if err != nil {
		return err
	}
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

func (s *APIServer) infrastructureAPI(ctx context.Context, kind string) (string, error) {
	const group = "infrastructure.cluster.x-k8s.io"
	version, err := s.ensureKind(ctx, schema.GroupKind{Group: group, Kind: kind})
	return group + "/" + version, err
}

// InstallKindOf installs an object's kind if that is a provider's, and is missing.
func (s *APIServer) InstallKindOf(ctx context.Context, object client.Object) (err error) {
	if kind := object.GetObjectKind().GroupVersionKind(); strings.HasSuffix(kind.Group, ".cluster.x-k8s.io") {
		_, err = s.ensureKind(ctx, kind.GroupKind())
	}
	return err
}

// ensureKind installs a provider's kind if it is missing, and returns its storage version.
func (s *APIServer) ensureKind(ctx context.Context, kind schema.GroupKind) (string, error) {
	resource, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	crd := &apiextensionsv1.CustomResourceDefinition{}
	err := s.Get(ctx, client.ObjectKey{Name: resource.GroupResource().String()}, crd)
	if apierrors.IsNotFound(err) {
		if crd, err = providerapi.CRD(kind.WithVersion("")); err == nil {
			err = s.install(crd)
		}
	}
	if err != nil {
		return "", err
	}
	return apihelpers.GetCRDStorageVersion(crd)
}

// ServeKind has the operator read a provider's kind at the given version. For one that is older than the storage
// version, the CRD is stored and labelled as in a release that had no newer. No version is converted to another.
func (s *APIServer) ServeKind(kind schema.GroupVersionKind) error {
	crd, err := providerapi.CRD(kind)
	if err != nil {
		return err
	}
	for i, version := range crd.Spec.Versions {
		if version.Storage && version.Name != kind.Version {
			crd.Labels = map[string]string{providerapi.ContractPrefix + "v1beta1": kind.Version}
		}
		crd.Spec.Versions[i].Storage = version.Name == kind.Version
	}
	return s.install(crd)
}

func (s *APIServer) install(crds ...*apiextensionsv1.CustomResourceDefinition) error {
	_, err := envtest.InstallCRDs(s.Config, envtest.CRDInstallOptions{CRDs: crds, MaxTime: startTimeout})
	return err
}

// UseInfrastructure points the Cluster at an infrastructure cluster of another provider.
func (c *Cluster) UseInfrastructure(ctx context.Context, kind, body string) error {
	return errors.Join(
		c.bed.Management.ApplyInfrastructure(ctx, kind, c.Name, c.Name, body),
		c.bed.Management.Merge(ctx, c.Object(), "spec: {infrastructureRef: {kind: "+kind+"}}"))
}

// AddPoolOf applies a MachinePool or a MachineDeployment, and an infrastructure object of the same name with the given
// body. Unless its provider is CAPA, the pool gets NoProviderAnnotation. An AKS agent pool makes its cluster an
// AKS one.
func (c *Cluster) AddPoolOf(ctx context.Context, poolKind, name, infraKind, body string, spec PoolSpec) (*Pool, error) {
	api, err := c.bed.Management.infrastructureAPI(ctx, infraKind)
	if err != nil {
		return nil, err
	}
	p := &Pool{Name: name, cluster: c, kind: poolKind, infraKind: infraKind, infraName: name, infraAPI: api}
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
	if aks, found := aksClusters[infraKind]; found {
		if err := c.becomeAKS(ctx, aks); err != nil {
			return nil, err
		}
		layers = append(layers, `spec: {template: {spec: {bootstrap: {dataSecretName: ""}}}}`)
	}
	if !strings.HasPrefix(infraKind, "AWS") {
		layers = append(layers, "metadata: {annotations: {"+NoProviderAnnotation+": ''}}")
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
