package api

import (
	"os"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/scalerbinding/scalerbinding/test/suite"
)

// addonKinds are other projects' kinds that our examples use.
var addonKinds = map[schema.GroupVersionKind]apiextensionsv1.ResourceScope{
	{Group: "argoproj.io", Version: "v1alpha1", Kind: "Application"}:             apiextensionsv1.NamespaceScoped,
	{Group: "argoproj.io", Version: "v1alpha1", Kind: "ApplicationSet"}:          apiextensionsv1.NamespaceScoped,
	{Group: "kustomize.toolkit.fluxcd.io", Version: "v1", Kind: "Kustomization"}: apiextensionsv1.NamespaceScoped,
	{Group: "monitoring.coreos.com", Version: "v1", Kind: "PrometheusRule"}:      apiextensionsv1.NamespaceScoped,
	{Group: "monitoring.coreos.com", Version: "v1", Kind: "ServiceMonitor"}:      apiextensionsv1.NamespaceScoped,
	{Group: "operators.coreos.com", Version: "v1", Kind: "OperatorGroup"}:        apiextensionsv1.NamespaceScoped,
	{Group: "operators.coreos.com", Version: "v1alpha1", Kind: "CatalogSource"}:  apiextensionsv1.NamespaceScoped,
	{Group: "operators.coreos.com", Version: "v1alpha1", Kind: "Subscription"}:   apiextensionsv1.NamespaceScoped,
	{Group: "olm.operatorframework.io", Version: "v1", Kind: "ClusterCatalog"}:   apiextensionsv1.ClusterScoped,
	{Group: "olm.operatorframework.io", Version: "v1", Kind: "ClusterExtension"}: apiextensionsv1.ClusterScoped,
}

// installAddonCRDs installs the real CRDs in the folder that ADDON_CRDS names, and for each other kind one with no schema.
func installAddonCRDs() {
	if folder := os.Getenv("ADDON_CRDS"); folder != "" {
		suite.Must(envtest.InstallCRDs(server.Config, envtest.CRDInstallOptions{Paths: []string{folder}, ErrorIfPathMissing: true}))
	}
	var standIns []*apiextensionsv1.CustomResourceDefinition
	for kind, scope := range addonKinds {
		if _, err := server.RESTMapper().RESTMapping(kind.GroupKind()); !meta.IsNoMatchError(err) {
			continue
		}
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		standIns = append(standIns, &apiextensionsv1.CustomResourceDefinition{
			ObjectMeta: metav1.ObjectMeta{Name: plural.GroupResource().String()},
			Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: kind.Group, Scope: scope, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural.Resource},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
					Name: kind.Version, Served: true, Storage: true,
					Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
				}},
			},
		})
	}
	suite.Must(envtest.InstallCRDs(server.Config, envtest.CRDInstallOptions{CRDs: standIns}))
}
