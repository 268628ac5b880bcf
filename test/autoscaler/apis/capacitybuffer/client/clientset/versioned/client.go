// Package versioned refuses to make a client.
package versioned

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/autoscaler/cluster-autoscaler/apis/capacitybuffer/autoscaling.x-k8s.io/v1beta1"
	"k8s.io/client-go/rest"
)

// Interface has the one call that the core makes.
type Interface interface {
	AutoscalingV1beta1() interface {
		CapacityBuffers(namespace string) interface {
			UpdateStatus(context.Context, *v1beta1.CapacityBuffer, metav1.UpdateOptions) (*v1beta1.CapacityBuffer, error)
		}
	}
}

// NewForConfig always fails.
func NewForConfig(*rest.Config) (Interface, error) {
	return nil, errors.New("the test bed's autoscaler has no capacity buffers")
}
