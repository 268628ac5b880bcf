package release

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const maxReleaseName = 53

// site is where a release is installed.
type site struct {
	placement       v1alpha1.Placement
	namespace, name string
}

func (s site) String() string { return s.namespace + "/" + s.name }

func (s site) key() client.ObjectKey { return client.ObjectKey{Namespace: s.namespace, Name: s.name} }

// keysSecret names the copy of the profile's keys.
func (s site) keysSecret() string { return s.name + "-cloud-keys" }

// siteFor returns where a profile puts a release.
func siteFor(key Key, traits scalers.Traits, profile *v1alpha1.ScalerProfileSpec, cloud scalers.Cloud) site {
	if profile.Placement == v1alpha1.PlacementWorkload || profile.Placement == "" && cloud != scalers.ClusterAPI {
		return site{placement: v1alpha1.PlacementWorkload, namespace: workloadNamespace(profile), name: traits.Release}
	}
	name := key.Cluster.Name + "-" + traits.Release
	if len(name) > maxReleaseName {
		suffix := "-" + digest.Of(key.Cluster.Name)[:8] + "-" + traits.Release
		name = strings.TrimRight(key.Cluster.Name[:maxReleaseName-len(suffix)], ".-") + suffix
	}
	return site{placement: v1alpha1.PlacementManagement, namespace: key.Cluster.Namespace, name: name}
}

func workloadNamespace(profile *v1alpha1.ScalerProfileSpec) string {
	return cmp.Or(profile.Namespace, metav1.NamespaceSystem)
}

// Labels go on the release and on all that belongs to it. They hold names, since a UID would not survive a move.
// A key with no scaler selects all of a cluster's releases.
func (k Key) Labels() client.MatchingLabels {
	labels := client.MatchingLabels{v1alpha1.ClusterNamespaceLabel: k.Cluster.Namespace, v1alpha1.ClusterNameLabel: k.Cluster.Name}
	if k.Scaler != "" {
		labels[v1alpha1.ScalerLabel] = string(k.Scaler)
	}
	return labels
}

// keyOf returns the release that labels name. It is incomplete for an object that is not ours.
func keyOf(labels map[string]string) Key {
	return Key{
		Cluster: client.ObjectKey{Namespace: labels[v1alpha1.ClusterNamespaceLabel], Name: labels[v1alpha1.ClusterNameLabel]},
		Scaler:  v1alpha1.Scaler(labels[v1alpha1.ScalerLabel]),
	}
}

func metadataList(kind schema.GroupVersionKind) *metav1.PartialObjectMetadataList {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	return list
}
