// Package v1beta1 has the fields that the core names.
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// LocalObjectRef names an object.
type LocalObjectRef struct{ Name string }

// CapacityBuffer is never read or written.
type CapacityBuffer struct {
	runtime.Object
	metav1.ObjectMeta
	Spec struct {
		PodTemplateRef, ScalableRef *LocalObjectRef
		ProvisioningStrategy        *string
	}
	Status struct {
		PodTemplateRef        *LocalObjectRef
		PodTemplateGeneration *int64
		Replicas              *int32
		ProvisioningStrategy  *string
		Conditions            []metav1.Condition
	}
}

// DeepCopy is never reached, since no client can be made.
func (*CapacityBuffer) DeepCopy() *CapacityBuffer { panic("capacity buffers are off") }
