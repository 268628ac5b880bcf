// Package v1beta1 has the lister's calls that the core makes.
package v1beta1

import (
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/autoscaler/cluster-autoscaler/apis/capacitybuffer/autoscaling.x-k8s.io/v1beta1"
)

// CapacityBufferLister has no implementation.
type CapacityBufferLister interface {
	List(labels.Selector) ([]*v1beta1.CapacityBuffer, error)
	CapacityBuffers(namespace string) CapacityBufferLister
}
