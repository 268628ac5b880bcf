package release

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// ServiceAccountOf names the one that a scaler runs as, which its role in a cloud must trust.
func ServiceAccountOf(
	key membership.Key, release string, profile *v1alpha1.ScalerProfileSpec, cloud scalers.Cloud,
) types.NamespacedName {
	at := locationFor(key, release, profile, cloud)
	return types.NamespacedName{Namespace: at.Namespace, Name: at.Name}
}
