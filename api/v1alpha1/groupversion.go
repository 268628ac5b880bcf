// Package v1alpha1 holds the types of the group scalerbinding.dev. It is the module's only public Go API.
//
// +kubebuilder:object:generate=true
// +groupName=scalerbinding.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion is the API group and version of these types.
	GroupVersion = schema.GroupVersion{Group: "scalerbinding.dev", Version: "v1alpha1"}

	// SchemeBuilder registers these types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)

	// AddToScheme adds these types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &ScalerBinding{}, &ScalerBindingList{}, &ScalerProfile{}, &ScalerProfileList{})
	scheme.AddKnownTypes(GroupVersion, &ClusterScalerProfile{}, &ClusterScalerProfileList{})
	scheme.AddKnownTypes(GroupVersion, &ScalerBindingSet{}, &ScalerBindingSetList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
