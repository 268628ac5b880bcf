package aws

import (
	"context"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

const (
	neuron      = corev1.ResourceName("aws.amazon.com/neuron")
	neuronCores = corev1.ResourceName("aws.amazon.com/neuroncore")
)

var gpuResources = map[string]corev1.ResourceName{
	"nvidia": capacity.NvidiaGPU, "amd": capacity.AMDGPU, "habana": "habana.ai/gaudi",
}

type instanceType struct {
	architecture string
	cpu          int64
	memoryMiB    int64
	devices      map[corev1.ResourceName]int64
	// interfaces counts those on the default network card, the only one that the VPC CNI uses.
	interfaces, addressesPerInterface int64
	// nitro types can be given prefixes of addresses.
	nitro        bool
	gpuMemoryMiB int64
	// localDisks counts the instance store's NVMe disks, and localBytes is the size of each.
	localDisks, localBytes int64
}

// pods is EKS's formula. Each interface keeps one address for itself, and two pods use the host's network. Windows
// uses one interface and has no such pods.
func (t *instanceType) pods(windows bool) int64 {
	switch {
	case t.addressesPerInterface == 0:
		return 0
	case windows:
		return t.addressesPerInterface - 1
	}
	return t.interfaces*(t.addressesPerInterface-1) + 2
}

// instanceType returns nil for a type that the region does not know.
func (a *account) instanceType(ctx context.Context, name string) (*instanceType, error) {
	return a.types.Get(name, func() (*instanceType, error) {
		answer, err := a.ec2.DescribeInstanceTypes(ctx,
			&ec2.DescribeInstanceTypesInput{InstanceTypes: []ec2types.InstanceType{ec2types.InstanceType(name)}})
		if err != nil && !hasCode(err, "InvalidInstanceType") {
			return nil, unavailable("ec2:DescribeInstanceTypes", err)
		}
		var described *instanceType
		if err == nil {
			if len(answer.InstanceTypes) == 0 || answer.InstanceTypes[0].VCpuInfo == nil ||
				answer.InstanceTypes[0].MemoryInfo == nil {
				return nil, unavailable("ec2:DescribeInstanceTypes", errEmptyAnswer)
			}
			described = describeInstanceType(&answer.InstanceTypes[0])
		}
		return described, nil
	})
}

func describeInstanceType(info *ec2types.InstanceTypeInfo) *instanceType {
	described := &instanceType{
		cpu:       count(info.VCpuInfo.DefaultVCpus),
		memoryMiB: awssdk.ToInt64(info.MemoryInfo.SizeInMiB),
		devices:   devices(info),
		nitro:     info.Hypervisor == ec2types.InstanceTypeHypervisorNitro,
	}
	if info.GpuInfo != nil && len(info.GpuInfo.Gpus) > 0 && info.GpuInfo.Gpus[0].MemoryInfo != nil {
		described.gpuMemoryMiB = count(info.GpuInfo.Gpus[0].MemoryInfo.SizeInMiB)
	}
	if store := info.InstanceStorageInfo; store != nil && store.NvmeSupport != ec2types.EphemeralNvmeSupportUnsupported {
		for _, disk := range store.Disks {
			described.localDisks += count(disk.Count)
			described.localBytes = awssdk.ToInt64(disk.SizeInGB) * 1e9
		}
	}
	if info.ProcessorInfo != nil {
		for _, supported := range info.ProcessorInfo.SupportedArchitectures {
			if name := architecture(string(supported)); name != "" {
				described.architecture = name
			}
		}
	}
	if network := info.NetworkInfo; network != nil {
		described.interfaces, described.addressesPerInterface = count(network.MaximumNetworkInterfaces),
			count(network.Ipv4AddressesPerInterface)
		for _, card := range network.NetworkCards {
			if count(card.NetworkCardIndex) == count(network.DefaultNetworkCardIndex) {
				described.interfaces = count(card.MaximumNetworkInterfaces)
			}
		}
	}
	return described
}

func devices(info *ec2types.InstanceTypeInfo) map[corev1.ResourceName]int64 {
	all := map[corev1.ResourceName]int64{}
	if info.GpuInfo != nil && len(info.GpuInfo.Gpus) > 0 {
		// The autoscaler takes every GPU for NVIDIA's unless it is told that there is none.
		all[capacity.NvidiaGPU] = 0
		for _, gpu := range info.GpuInfo.Gpus {
			if name, known := gpuResources[strings.ToLower(awssdk.ToString(gpu.Manufacturer))]; known {
				// A slice of a GPU has a count of 0, and a node offers it as one device.
				all[name] += max(count(gpu.Count), 1)
			}
		}
	}
	if info.NeuronInfo != nil {
		for _, device := range info.NeuronInfo.NeuronDevices {
			all[neuron] += count(device.Count)
			if device.CoreInfo != nil {
				all[neuronCores] += count(device.Count) * count(device.CoreInfo.Count)
			}
		}
	}
	return all
}

func architecture(name string) string {
	return map[string]string{"x86_64": "amd64", "arm64": "arm64"}[name]
}

func count(value *int32) int64 { return int64(awssdk.ToInt32(value)) }
