package escalator

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var (
	_ scalers.CloudCaller = Scaler{}
	_ scalers.PodFilter   = Scaler{}
)

// Permissions implements scalers.CloudCaller. Escalator serves only AWS, and never calls EKS.
func (Scaler) Permissions(scalers.Cloud) scalers.Permissions {
	return scalers.Permissions{
		Read:   []string{"autoscaling:DescribeAutoScalingGroups", "ec2:DescribeInstances"},
		Resize: []string{"autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"},
	}
}

// CheckPod implements scalers.PodFilter.
func (Scaler) CheckPod(pod *corev1.Pod, spec *v1alpha1.ScalerBindingSpec, capacity *v1alpha1.Capacity) error {
	return Counts(pod, spec.Escalator, capacity)
}
