package olm

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/lib/version"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/source"
)

// clusterServiceVersion completes the listing with all that config/ already says.
func clusterServiceVersion(operator *source.Operator, release semver.Version) (*v1alpha1.ClusterServiceVersion, error) {
	examples, err := json.MarshalIndent(operator.Samples, "", "  ")
	if err != nil {
		return nil, err
	}
	csv := operator.Listing.DeepCopy()
	csv.Name = packageName + ".v" + release.String()
	metav1.SetMetaDataAnnotation(&csv.ObjectMeta, "alm-examples", string(examples))
	metav1.SetMetaDataAnnotation(&csv.ObjectMeta, "containerImage", operator.Manager().Image)
	metav1.SetMetaDataAnnotation(&csv.ObjectMeta, "operatorframework.io/suggested-namespace",
		operator.Deployment.Namespace)

	csv.Spec.Version = version.OperatorVersion{Version: release}
	csv.Spec.Icon = []v1alpha1.Icon{{MediaType: "image/svg+xml", Data: base64.StdEncoding.EncodeToString(operator.Icon)}}
	csv.Spec.InstallStrategy = v1alpha1.NamedInstallStrategy{
		StrategyName: v1alpha1.InstallStrategyNameDeployment,
		StrategySpec: v1alpha1.StrategyDetailsDeployment{
			DeploymentSpecs: []v1alpha1.StrategyDeploymentSpec{
				{Name: operator.Deployment.Name, Label: operator.Deployment.Labels, Spec: operator.Deployment.Spec},
			},
			ClusterPermissions: []v1alpha1.StrategyDeploymentPermissions{
				{ServiceAccountName: operator.ServiceAccount(), Rules: operator.ClusterRules},
			},
			Permissions: []v1alpha1.StrategyDeploymentPermissions{
				{ServiceAccountName: operator.ServiceAccount(), Rules: operator.NamespaceRules},
			},
		},
	}
	csv.Spec.CustomResourceDefinitions.Owned = ownedCRDs(operator)
	csv.Spec.RelatedImages = []v1alpha1.RelatedImage{{Name: operator.Manager().Name, Image: operator.Manager().Image}}
	for _, variable := range operator.ScalerImages() {
		name := strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(variable.Name, source.RelatedImagePrefix)), "_", "-")
		csv.Spec.RelatedImages = append(csv.Spec.RelatedImages, v1alpha1.RelatedImage{Name: name, Image: variable.Value})
	}
	return csv, nil
}

// ownedCRDs takes from the listing only the resources that a kind gives rise to, which no schema says.
func ownedCRDs(operator *source.Operator) []v1alpha1.CRDDescription {
	resources := map[string][]v1alpha1.APIResourceReference{}
	for _, listed := range operator.Listing.Spec.CustomResourceDefinitions.Owned {
		resources[listed.Name] = listed.Resources
	}
	// A console shows the kinds in this order, so those that the listing names come first.
	var owned, others []v1alpha1.CRDDescription
	for i := range operator.CRDs {
		for _, description := range describeCRD(&operator.CRDs[i]) {
			var listed bool
			if description.Resources, listed = resources[description.Name]; listed {
				owned = append(owned, description)
			} else {
				others = append(others, description)
			}
		}
	}
	return append(owned, others...)
}
