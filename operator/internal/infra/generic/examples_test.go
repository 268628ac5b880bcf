package generic

import (
	"fmt"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

const noZone = "no zone is derived"

var providers = []provider{
	vSphereExamples, supervisorExamples, proxmoxExamples, otherProxmoxExamples, nutanixExamples, kubeVirtExamples,
	ionosExamples, harvesterExamples, ociExamples, hetznerExamples, gcpExamples, linodeExamples, cloudStackExamples,
}

const vSphereSize = "numCPUs: 2, memoryMiB: 8192, cloneMode: fullClone, diskGiB: 25, "

var vSphereExamples = provider{
	facts:    "capv",
	required: map[string]string{"": "template: ubuntu, network: {devices: [{networkName: VM Network, dhcp4: true}]}, "},
	examples: []example{{
		name: "a linked clone's disk with a warning",
		spec: "cloneMode: linkedClone, datacenter: dc0, diskGiB: 25, memoryMiB: 8192, numCPUs: 2, os: Linux",
		want: "cpu=2 memory=8Gi disk=25Gi os=linux", notes: []string{"linked clone"},
	}, {
		name: "numCPUs as the total", spec: "numCPUs: 4, numCoresPerSocket: 2, memoryMiB: 16384, diskGiB: 40",
		want: "cpu=4 memory=16Gi disk=40Gi", notes: []string{"linked clone"},
	}, {
		name: "a full clone's first disk, and Windows", spec: vSphereSize + "additionalDisksGiB: [500], os: Windows",
		want: "cpu=2 memory=8Gi disk=25Gi os=windows",
	}, {
		name: "CAPV's defaults", want: "cpu=2 memory=2Gi", notes: []string{"2 cpus", "2048 MiB", "diskGiB is not set"},
	}, {
		name: "no OS for one that is neither, and no zone", spec: vSphereSize + "os: Ubuntu", pinned: "deployment-zone-a",
		want: "cpu=2 memory=8Gi disk=25Gi", notes: []string{`os "Ubuntu" is skipped`, noZone},
	}, {
		name: "a GPU for each card and each vGPU, and no other maker's device",
		spec: vSphereSize + "pciDevices: [{vendorId: 4318, deviceId: 7864}, {vGPUProfile: grid_t4-4c}, " +
			"{vendorId: 4098, deviceId: 29711}, {vendorId: 5555, deviceId: 4125}]",
		want: "cpu=2 memory=8Gi disk=25Gi nvidia.com/gpu=2 amd.com/gpu=1", notes: []string{"5555 and deviceId 4125"},
	}, {
		name: "no more memory than can be counted", spec: "numCPUs: 2, memoryMiB: 9000000000000",
		refusal: "memoryMiB is 9000000000000 => memory", want: "cpu=2", notes: []string{"diskGiB is not set"},
	}, {
		name: "two cpus for one, and no negative size", only: "v1beta1", spec: "numCPUs: 1, memoryMiB: -1, diskGiB: -1",
		refusal: "memoryMiB is -1 => memory", want: "cpu=2", notes: []string{"2 cpus", "diskGiB is -1"},
	}},
}

var supervisorExamples = provider{
	facts: "capv-supervisor", required: map[string]string{"": "className: best-effort-large, imageName: ubuntu, "},
	examples: []example{{
		name: "its status, and the zone", spec: "storageClass: gold", status: "capacity: {cpu: 4, memory: 16Gi}",
		pinned: "zone-1", want: "cpu=4 memory=16Gi zone=zone-1", notes: []string{"imageName"},
	}, {
		name: "nothing before its status", refusal: "status.capacity => cpu and memory", notes: []string{"imageName"},
	}, {
		name: "the image's OS", only: "v1beta2",
		status: "capacity: {cpu: 4, memory: 16Gi}, nodeInfo: {architecture: amd64, operatingSystem: windows}",
		want:   "cpu=4 memory=16Gi arch=amd64 os=windows", notes: []string{"imageName"},
	}},
}

var proxmoxExamples = provider{
	facts: "capmox",
	required: map[string]string{
		"v1alpha1": "sourceNode: pve, templateID: 100, network: {default: {bridge: vmbr0, model: virtio}}, ",
		"v1alpha2": "sourceNode: pve, templateID: 100, network: {networkDevices: [{name: net0, bridge: vmbr0}]}, ",
	},
	examples: []example{{
		name: "sockets times cores",
		spec: "format: qcow2, full: true, numSockets: 2, numCores: 4, memoryMiB: 16384, " +
			"disks: {bootVolume: {disk: scsi0, sizeGb: 100}}",
		want: "cpu=8 memory=16Gi disk=100Gi",
	}, {
		name: "no cpus from cores alone", spec: "numCores: 4, memoryMiB: 4096",
		refusal: "numSockets is not set => cpu", want: "memory=4Gi", notes: []string{"sizeGb is not set"},
	}, {
		name:    "nothing of its VM template",
		refusal: "numSockets is not set, and memoryMiB is not set => cpu and memory", notes: []string{"sizeGb is not set"},
	}, {
		name: "no more cpus than can be counted", spec: "numSockets: 2000000000, numCores: 2000000000, memoryMiB: 4096",
		refusal: "numSockets is 2000000000 => cpu", want: "memory=4Gi", notes: []string{"sizeGb is not set"},
	}},
}

var otherProxmoxExamples = provider{
	facts: "cappx", required: map[string]string{"": "image: {url: 'https://images.example/jammy.img'}, "},
	examples: []example{{
		name: "its hardware, with the CRD's defaults", spec: "hardware: {cpu: 4, memory: 8192}",
		want: "cpu=4 memory=8Gi disk=50Gi",
	}, {
		name: "sockets times cores, and no disk that only grows", spec: "hardware: {cpu: 4, sockets: 2, disk: +20G}",
		want: "cpu=8 memory=4Gi", notes: []string{"hardware.disk adds"},
	}, {
		name: "only the cpus that are plugged in", spec: "hardware: {cpu: 8, sockets: 2}, options: {vcpus: 4}",
		want: "cpu=4 memory=4Gi disk=50Gi",
	}},
}

var nutanixExamples = provider{
	facts: "capx",
	required: map[string]string{
		"": "cluster: {type: name, name: pe}, image: {type: name, name: ubuntu}, subnet: [{type: name, name: vlan0}], ",
	},
	examples: []example{{
		name: "its size before it has a status",
		spec: "bootType: legacy, vcpuSockets: 2, vcpusPerSocket: 1, memorySize: 4Gi, systemDiskSize: 40Gi",
		want: "cpu=2 memory=4Gi disk=40Gi",
	}, {
		name: "the disk that its status leaves out, and no zone", pinned: "fd-1",
		spec:   "vcpuSockets: 2, vcpusPerSocket: 4, memorySize: 32Gi, systemDiskSize: 80Gi, gpus: [{type: name, name: L4}]",
		status: "capacity: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 1}",
		want:   "cpu=8 memory=32Gi disk=80Gi nvidia.com/gpu=1", notes: []string{noZone},
	}, {
		name: "its status where the two differ", status: "capacity: {memory: 3Gi}",
		spec: "vcpuSockets: 2, vcpusPerSocket: 4, memorySize: 4Gi, systemDiskSize: 40Gi", want: "cpu=8 memory=3Gi disk=40Gi",
	}, {
		name: "bytes, and a GPU for each entry",
		spec: "vcpuSockets: 1, vcpusPerSocket: 4, memorySize: 8589934592, systemDiskSize: 40G, " +
			"gpus: [{type: deviceID, deviceID: 8757}, {type: name, name: Ampere 40}]",
		want: "cpu=4 memory=8589934592 disk=40G nvidia.com/gpu=2",
	}, {
		name:    "no negative or endless size",
		spec:    "vcpuSockets: 1, vcpusPerSocket: 1, memorySize: -4Gi, systemDiskSize: '1e999999999'",
		refusal: `memorySize is "-4Gi" => memory`, want: "cpu=1", notes: []string{`systemDiskSize is "1e999999999"`},
	}},
}

// vm takes the fields of a VirtualMachine's spec, and those of its template's spec.
func vm(outer, inner string) string {
	return fmt.Sprintf("virtualMachineTemplate: {spec: {runStrategy: Always, template: {spec: {%s}}, %s}}", inner, outer)
}

const (
	twoDataVolumes = "dataVolumeTemplates: [" +
		"{metadata: {name: data}, spec: {storage: {resources: {requests: {storage: 500Gi}}}}}, " +
		"{metadata: {name: boot}, spec: {pvc: {resources: {requests: {storage: 64Gi}}}}}], "
	twoVolumes = "volumes: [{name: a, dataVolume: {name: data}}, {name: b, dataVolume: {name: boot}}], "
	noBootSize = "the boot volume is not"
)

var kubeVirtExamples = provider{facts: "capk", examples: []example{{
	name: "no size for a container disk",
	spec: vm("", "domain: {cpu: {cores: 2}, memory: {guest: 4Gi}, "+
		"devices: {disks: [{name: root, disk: {bus: virtio}}]}}, "+
		"evictionStrategy: External, volumes: [{name: root, containerDisk: {image: ubuntu}}]"),
	want: "cpu=2 memory=4Gi", notes: []string{noBootSize},
}, {
	name: "the guest's size over its requests, and the disk that boots first",
	spec: vm(twoDataVolumes, twoVolumes+"architecture: arm64, domain: {cpu: {sockets: 2, cores: 3, threads: 2}, "+
		"memory: {guest: 8Gi}, resources: {requests: {cpu: 1, memory: 6Gi}}, "+
		"devices: {disks: [{name: a}, {name: iso, bootOrder: 1, cdrom: {}}, {name: b, bootOrder: 2}]}}"),
	want: "cpu=12 memory=8Gi disk=64Gi arch=arm64",
}, {
	name: "the limit of cpus and the request of memory, and the first disk",
	spec: vm(twoDataVolumes, twoVolumes+"domain: {cpu: {model: host-passthrough}, "+
		"devices: {disks: [{name: b}, {name: a}]}, "+
		"resources: {requests: {cpu: 1, memory: 6Gi}, limits: {cpu: 4, memory: 8Gi}}}"),
	want: "cpu=4 memory=6Gi disk=64Gi",
}, {
	name: "whole cpus, and the first volume",
	spec: vm(twoDataVolumes, twoVolumes+
		"domain: {devices: {}, resources: {requests: {cpu: 1500m}, limits: {memory: 8Gi}}}"),
	want: "cpu=2 memory=8Gi disk=500Gi",
}, {
	name: "GPUs by their maker",
	spec: vm("", "domain: {cpu: {cores: 2}, memory: {guest: 4Gi}, devices: {"+
		"gpus: [{name: a, deviceName: nvidia.com/GRID_T4-1Q}, {name: b, deviceName: intel.com/i915}], "+
		"hostDevices: [{name: c, deviceName: nvidia.com/TU104GL}, {name: d, deviceName: nvidia.com/TU104_HD_Audio}]}}"),
	want: "cpu=2 memory=4Gi nvidia.com/gpu=2", notes: []string{noBootSize, "intel.com/i915", "HD_Audio"},
}, {
	name: "only the disk for an instance type",
	spec: vm(twoDataVolumes+"instancetype: {kind: VirtualMachineClusterInstancetype, name: o1.large}",
		twoVolumes+"domain: {devices: {disks: [{name: b}]}}"),
	refusal: "instancetype names a size => cpu and memory", want: "disk=64Gi",
}, {
	name: "nothing that is unset or negative", spec: vm("", "domain: {devices: {}, memory: {guest: -1Gi}}"),
	refusal: `domain.cpu.cores is not set, and domain.memory.guest is "-1Gi" => cpu and memory`,
	notes:   []string{noBootSize},
}}}

var ionosExamples = provider{
	facts: "capic", required: map[string]string{"": "datacenterID: 0f5d2c1e-7a3b-4c8d-9e6f-1a2b3c4d5e6f, "},
	examples: []example{{
		name: "a cpu for each dedicated core, with a note", spec: "numCores: 2, memoryMB: 4096, disk: {image: {id: ubuntu}}",
		want: "cpu=2 memory=4Gi disk=20Gi", notes: []string{"whole cores"},
	}, {
		name: "the CRD's defaults", spec: "type: VCPU, disk: {image: {id: ubuntu}, sizeGB: 50}",
		want: "cpu=1 memory=3Gi disk=50Gi",
	}, {
		name: "no more disk than can be counted", spec: "type: VCPU, disk: {image: {id: ubuntu}, sizeGB: 90000000000}",
		want: "cpu=1 memory=3Gi", notes: []string{"disk.sizeGB is 90000000000"},
	}},
}

var harvesterExamples = provider{
	facts: "caphv", required: map[string]string{"": "sshUser: ubuntu, sshKeyPair: default/key, networks: [vlan1], "},
	examples: []example{{
		name: "its size, and no zone for a host", pinned: "host-1",
		spec: "cpu: 1, memory: 4Gi, volumes: [{volumeType: image, imageName: ubuntu, volumeSize: 40Gi, bootOrder: 0}]",
		want: "cpu=1 memory=4Gi disk=40Gi", notes: []string{noZone},
	}, {
		name: "the volume that boots first",
		spec: "cpu: 4, memory: 16Gi, volumes: [{volumeType: storageClass, volumeSize: 500Gi}, " +
			"{volumeType: image, volumeSize: 60Gi, bootOrder: 1}, {volumeType: storageClass, volumeSize: 9Gi, bootOrder: 2}]",
		want: "cpu=4 memory=16Gi disk=60Gi",
	}, {
		name: "the image's volume, and not a blank one with a boot order",
		spec: "cpu: 4, memory: 16Gi, volumes: [{volumeType: image, volumeSize: 60Gi, bootOrder: 0}, " +
			"{volumeType: storageClass, volumeSize: 500Gi, bootOrder: 1}]",
		want: "cpu=4 memory=16Gi disk=60Gi",
	}, {
		name: "no memory that is not a quantity", spec: "cpu: 4, memory: 16GB, volumes: [{volumeType: image}]",
		refusal: `memory is "16GB" => memory`, want: "cpu=4", notes: []string{"volumes[0].volumeSize is not set"},
	}, {
		name: "no negative cpus", spec: "cpu: -2, memory: 4Gi, volumes: []",
		refusal: "cpu is -2 => cpu", want: "memory=4Gi", notes: []string{"volumes has no image"},
	}},
}

func availabilityDomains(names ...string) (domains []clusterv1.FailureDomain) {
	for i, name := range names {
		domains = append(domains, clusterv1.FailureDomain{
			Name: fmt.Sprint(i + 1), Attributes: map[string]string{"AvailabilityDomain": "Uocm:" + name},
		})
	}
	return domains
}

const (
	ociSize       = "shapeConfig: {ocpus: '4', memoryInGBs: '24'}, bootVolumeSizeInGBs: '100', "
	noOCIBootSize = "bootVolumeSizeInGBs is not set"
)

var ociExamples = provider{
	facts: "capoci", required: map[string]string{"": "imageId: ocid1.image, compartmentId: ocid1.compartment, "},
	examples: []example{{
		name: "no memory that is left to the shape", spec: "shape: VM.Standard.E5.Flex, shapeConfig: {ocpus: '1'}",
		refusal: "shapeConfig.memoryInGBs is not set => memory", want: "cpu=2 type=VM.Standard.E5.Flex",
		notes: []string{noOCIBootSize},
	}, {
		name: "two cpus for an OCPU, and the availability domain", spec: ociSize + "shape: VM.Standard3.Flex",
		pinned: "2", domains: availabilityDomains("PHX-AD-1", "PHX-AD-2", "PHX-AD-3"),
		want: "cpu=8 memory=24Gi disk=100Gi type=VM.Standard3.Flex zone=PHX-AD-2",
	}, {
		name: "one cpu on A1, and a region's only availability domain", spec: ociSize + "shape: VM.Standard.A1.Flex",
		domains: availabilityDomains("AP-SYDNEY-1-AD-1", "AP-SYDNEY-1-AD-1", "AP-SYDNEY-1-AD-1"),
		want:    "cpu=4 memory=24Gi disk=100Gi arch=arm64 type=VM.Standard.A1.Flex zone=AP-SYDNEY-1-AD-1",
	}, {
		name: "two on A2, and no zone for a number alone", spec: ociSize + "shape: VM.Standard.A2.Flex", pinned: "1",
		want: "cpu=8 memory=24Gi disk=100Gi arch=arm64 type=VM.Standard.A2.Flex", notes: []string{noZone},
	}, {
		name: "no cpus for another Arm series", spec: ociSize + "shape: VM.Standard.A9.Flex",
		refusal: "how many cpus an OCPU is => cpu", want: "memory=24Gi disk=100Gi arch=arm64 type=VM.Standard.A9.Flex",
	}, {
		name: "only the GPUs of a fixed shape", spec: ociSize + "shape: VM.GPU.A10.2",
		refusal: "is not flexible => cpu and memory", want: "disk=100Gi nvidia.com/gpu=2 type=VM.GPU.A10.2",
	}, {
		name: "AMD's GPUs", spec: "shape: BM.GPU.MI300X.8", notes: []string{noOCIBootSize},
		refusal: "is not flexible => cpu and memory", want: "amd.com/gpu=8 type=BM.GPU.MI300X.8",
	}, {
		name:    "fractions, and nothing that is not a number",
		spec:    "shape: VM.Standard.E4.Flex, shapeConfig: {ocpus: NaN, memoryInGBs: '7.5'}, bootVolumeSizeInGBs: 50GB",
		refusal: `shapeConfig.ocpus is "NaN" => cpu`, want: "memory=7680Mi type=VM.Standard.E4.Flex",
		notes: []string{`bootVolumeSizeInGBs is "50GB"`},
	}},
}

var hetznerExamples = provider{
	facts: "caph", required: map[string]string{"": "imageName: ubuntu-24.04, "},
	examples: []example{{
		name: "its status, and a region but no zone", spec: "type: cpx31, placementGroupName: md-0", pinned: "fsn1",
		status: "capacity: {cpu: '4', memory: 8G}", notes: []string{"type decides", noZone},
		want: "cpu=4 memory=8G type=cpx31 region=fsn1 csi.hetzner.cloud/location=fsn1",
	}, {
		name: "Arm, and no region where there are two", spec: "type: cax41", status: "capacity: {cpu: '16', memory: 32G}",
		domains: []clusterv1.FailureDomain{{Name: "fsn1"}, {Name: "nbg1"}},
		want:    "cpu=16 memory=32G arch=arm64 type=cax41", notes: []string{"type decides"},
	}, {
		name: "no size before its status", spec: "type: cx23", domains: []clusterv1.FailureDomain{{Name: "hel1"}},
		refusal: "status.capacity => cpu and memory", want: "type=cx23 region=hel1 csi.hetzner.cloud/location=hel1",
		notes: []string{"type decides"},
	}},
}

const noRootSize = "rootDeviceSize is not set"

var gcpExamples = provider{
	facts: "capg", required: map[string]string{"": "image: projects/p/global/images/ubuntu, "},
	examples: []example{{
		name: "the cpus of a predefined type, and the zone", spec: "instanceType: n1-standard-2", pinned: "us-east4-a",
		refusal: `instanceType "n1-standard-2" => memory`, notes: []string{noRootSize},
		want: "cpu=2 type=n1-standard-2 zone=us-east4-a topology.gke.io/zone=us-east4-a region=us-east4",
	}, {
		name: "a custom type with GPUs, and the region of all zones",
		spec: "instanceType: custom-4-16384, rootDeviceSize: 100, guestAccelerators: [{type: nvidia-tesla-t4, count: 2}, " +
			"{type: nvidia-l4, count: -1}]",
		domains: []clusterv1.FailureDomain{{Name: "us-east4-a"}, {Name: "us-east4-b"}},
		want:    "cpu=4 memory=16Gi disk=100Gi nvidia.com/gpu=2 type=custom-4-16384 region=us-east4",
		notes:   []string{"guestAccelerators[1]"},
	}, {
		name: "a shared core", spec: "instanceType: e2-custom-medium-6144, rootDeviceSize: -5",
		want: "cpu=2 memory=6Gi type=e2-custom-medium-6144", notes: []string{"rootDeviceSize is -5"},
	}, {
		name: "Arm", spec: "instanceType: t2a-standard-4", notes: []string{noRootSize},
		refusal: "instanceType => memory", want: "cpu=4 arch=arm64 type=t2a-standard-4",
	}, {
		name: "the GPUs that a name counts", spec: "instanceType: a2-highgpu-4g", notes: []string{noRootSize},
		refusal: "instanceType => cpu and memory", want: "nvidia.com/gpu=4 type=a2-highgpu-4g",
	}, {
		name: "a note for those that it does not", spec: "instanceType: g2-custom-8-32768",
		want: "cpu=8 memory=32Gi type=g2-custom-8-32768", notes: []string{noRootSize, "how many GPUs"},
	}},
}

var linodeExamples = provider{
	facts: "capl", required: map[string]string{"": "image: linode/ubuntu22.04, type: g6-standard-2, region: us-ord, "},
	examples: []example{{
		name: "its type and region", refusal: `type "g6-standard-2" => cpu and memory`,
		want: "type=g6-standard-2 region=us-ord", notes: []string{"osDisk.size is not set"},
	}, {
		name: "its OS disk", spec: "osDisk: {size: 60Gi}", refusal: "type => cpu and memory",
		want: "disk=60Gi type=g6-standard-2 region=us-ord",
	}, {
		name: "no negative disk", spec: "osDisk: {size: -60Gi}", refusal: "type => cpu and memory",
		want: "type=g6-standard-2 region=us-ord", notes: []string{`osDisk.size is "-60Gi"`},
	}},
}

var cloudStackExamples = provider{
	facts: "capc", required: map[string]string{"": "offering: {name: Large}, template: {name: kube-v1.34}, "},
	examples: []example{{
		name: "nothing for a fixed offering, a data disk or a failure domain", pinned: "fd1",
		spec: "diskOffering: {name: Custom, customSizeInGB: 100, device: /dev/vdb, filesystem: ext4, label: data, " +
			"mountPath: /data}",
		refusal: "offering names a size => cpu and memory", notes: []string{"rootdisksize is not set", noZone},
	}, {
		name: "a custom offering", spec: "details: {cpuNumber: '4', cpuSpeed: '2000', memory: '8192', rootdisksize: '50'}",
		want: "cpu=4 memory=8Gi disk=50Gi",
	}, {
		name: "no memory that is not a number", spec: "details: {cpuNumber: '4', memory: 8Gi, rootdisksize: '50'}",
		refusal: `details.memory is "8Gi" => memory`, want: "cpu=4 disk=50Gi",
	}},
}
