package aws

import "github.com/scalerbinding/scalerbinding/operator/internal/infra"

// These types hold the fields that we read of CAPA's objects, under CAPA's names.

// clusterSpec is the spec of an AWSCluster or an AWSManagedControlPlane.
type clusterSpec struct {
	Region         string            `json:"region"`
	IdentityRef    *identityRef      `json:"identityRef"`
	AdditionalTags map[string]string `json:"additionalTags"`
	EKSClusterName string            `json:"eksClusterName"`
	VPCCNI         struct {
		Env []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"env"`
	} `json:"vpcCni"`
	Addons []struct {
		Name          string `json:"name"`
		Configuration string `json:"configuration"`
	} `json:"addons"`

	// onEKS is set when this is an AWSManagedControlPlane's.
	onEKS bool
}

// poolObject is an AWSMachinePool or an AWSManagedMachinePool.
type poolObject struct {
	Metadata infra.OwnerMeta `json:"metadata"`
	Spec     struct {
		AdditionalTags map[string]string `json:"additionalTags"`
		LaunchTemplate *launchTemplate   `json:"awsLaunchTemplate"`

		// AWSMachinePool only.
		ProviderID           string `json:"providerID"`
		MinSize              int32  `json:"minSize"`
		MaxSize              int32  `json:"maxSize"`
		MixedInstancesPolicy struct {
			Overrides []struct {
				InstanceType string `json:"instanceType"`
			} `json:"overrides"`
		} `json:"mixedInstancesPolicy"`

		// AWSManagedMachinePool only.
		NodegroupName string            `json:"eksNodegroupName"`
		InstanceType  string            `json:"instanceType"`
		AMIType       string            `json:"amiType"`
		CapacityType  string            `json:"capacityType"`
		DiskSize      int64             `json:"diskSize"`
		Labels        map[string]string `json:"labels"`
		Taints        []struct {
			Key    string `json:"key"`
			Value  string `json:"value"`
			Effect string `json:"effect"`
		} `json:"taints"`
		Scaling struct {
			MinSize *int32 `json:"minSize"`
			MaxSize *int32 `json:"maxSize"`
		} `json:"scaling"`
	} `json:"spec"`
	Status struct {
		Ready                     bool   `json:"ready"`
		LaunchTemplateID          string `json:"launchTemplateID"`
		LaunchTemplateVersion     string `json:"launchTemplateVersion"`
		InfrastructureMachineKind string `json:"infrastructureMachineKind"`
	} `json:"status"`
}

type launchTemplate struct {
	InstanceType string `json:"instanceType"`
	AMI          struct {
		ID string `json:"id"`
	} `json:"ami"`
	RootVolume struct {
		Size int64 `json:"size"`
	} `json:"rootVolume"`
	NonRootVolumes []struct {
		DeviceName string `json:"deviceName"`
		Size       int64  `json:"size"`
	} `json:"nonRootVolumes"`
	// NetworkInterfaceType is only an AWSMachineTemplate's.
	NetworkInterfaceType string `json:"networkInterfaceType"`
}
