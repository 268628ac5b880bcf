// Package externalversions has the informer factory's calls that the core makes.
package externalversions

import (
	"reflect"
	"time"

	"k8s.io/autoscaler/cluster-autoscaler/apis/capacitybuffer/client/clientset/versioned"
	listers "k8s.io/autoscaler/cluster-autoscaler/apis/capacitybuffer/client/listers/autoscaling.x-k8s.io/v1beta1"
	"k8s.io/client-go/tools/cache"
)

// Factory has no implementation.
type Factory interface {
	Autoscaling() Factory
	V1beta1() Factory
	CapacityBuffers() Factory
	Informer() cache.SharedIndexInformer
	Lister() listers.CapacityBufferLister
	Start(<-chan struct{})
	WaitForCacheSync(<-chan struct{}) map[reflect.Type]bool
}

// NewSharedInformerFactory is never reached, since no client can be made.
func NewSharedInformerFactory(versioned.Interface, time.Duration) Factory {
	panic("capacity buffers are off")
}
