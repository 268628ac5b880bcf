package aws

import (
	"encoding/base64"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/bootstrap"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// emptyPool is a pool's objects, each as a kind and a spec, which the real CRDs judge.
type emptyPool struct {
	kind, spec         string
	configKind, config string
	// controlPlane has more fields of the AWSManagedControlPlane's spec.
	controlPlane string
}

func selfManaged(template string) emptyPool {
	return emptyPool{kind: selfManagedKind, spec: "awsLaunchTemplate: {" + template + "}"}
}

func nodeGroup(spec string) emptyPool {
	return emptyPool{kind: managedKind, spec: "eksNodegroupName: web, " + spec}
}

func (p emptyPool) with(kind, config string) emptyPool {
	p.configKind, p.config = kind, config
	return p
}

func (p emptyPool) under(controlPlane string) emptyPool {
	p.controlPlane = controlPlane
	return p
}

// kubeadm takes the kubelet's flags as name=value.
func (p emptyPool) kubeadm(rest string, flags ...string) emptyPool {
	args := []string{`{name: cloud-provider, value: external}`}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		args = append(args, fmt.Sprintf("{name: %s, value: %q}", name, value))
	}
	return p.with("KubeadmConfig", "joinConfiguration: {patches: {directory: /etc/kubernetes/patches/}, "+
		"nodeRegistration: {kubeletExtraArgs: ["+strings.Join(args, ", ")+"]}}, "+rest)
}

// writing takes each file's path and then its content.
func writing(files ...string) string {
	var entries []string
	for i := 0; i < len(files); i += 2 {
		entries = append(entries, fmt.Sprintf("{path: %q, content: %q}", files[i], files[i+1]))
	}
	return "files: [" + strings.Join(entries, ", ") + "]"
}

func (p emptyPool) compose() capacity.Result {
	GinkgoHelper()
	name := fmt.Sprint("first-", CurrentSpecReport().LineNumber())
	create := func(api, kind, spec string) clusterv1.ContractVersionedObjectReference {
		GinkgoHelper()
		Expect(server.Manifest(ctx, fmt.Sprintf(
			"apiVersion: %s\nkind: %s\nmetadata: {namespace: team, name: %s}\nspec: {%s}", api, kind, name, spec))).To(Succeed())
		return clusterv1.ContractVersionedObjectReference{APIGroup: strings.Split(api, "/")[0], Kind: kind, Name: name}
	}
	cluster := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "team"}}
	if p.configKind == "KubeadmConfig" {
		cluster.Spec.InfrastructureRef = create(testbed.InfrastructureAPI, "AWSCluster", "region: us-east-1")
	} else {
		cluster.Spec.ControlPlaneRef = create(testbed.ControlPlaneAPI, "AWSManagedControlPlane",
			"region: us-east-1, eksClusterName: eks, "+p.controlPlane)
	}
	machinePool := &clusterv1.MachinePool{ObjectMeta: cluster.ObjectMeta}
	machinePool.Spec.Template.Spec.InfrastructureRef = create(testbed.InfrastructureAPI, p.kind, p.spec)
	group := suite.Must(provider.Locate(ctx, cluster, pool.From(machinePool)))
	in := capacity.Inputs{Machine: suite.Must(group.Machine(ctx, &infra.State{}))}
	if p.configKind != "" {
		ref := create("bootstrap.cluster.x-k8s.io/v1beta2", p.configKind, p.config)
		in.Kubelet = suite.Must(bootstrap.Kubelet(ctx, provider.objects, "team", ref))
	}
	return suite.Must(capacity.Compose(&in))
}

var _ = Describe("The first node of an empty pool", func() {
	const (
		patch   = "/etc/kubernetes/patches/kubeletconfiguration"
		dataAt  = "diskSetup: {filesystems: [{device: %s, filesystem: ext4, label: pods}]}, mounts: [[LABEL=pods, %s]]"
		twoDisk = "instanceType: m5.large, rootVolume: {size: 18}, nonRootVolumes: [{deviceName: /dev/sdb, size: 150}"
	)
	var (
		// 2 cpus and 16Gi.
		r5 = selfManaged("instanceType: r5.large, rootVolume: {size: 100}")
		// 2 cpus, 8Gi and 29 pods, for which EKS reserves 70m and 574Mi.
		m5         = selfManaged("instanceType: m5.large, rootVolume: {size: 100}")
		withVolume = selfManaged(twoDisk + "]")
		twoVolumes = selfManaged(twoDisk + ", {deviceName: /dev/sdc, size: 40}]")
		a100       = selfManaged("instanceType: p4d.24xlarge")
	)

	// Facts are amounts and labels as name=value, with no value for one that is absent. A note that starts with ! must
	// be absent too.
	DescribeTable("offers", func(given emptyPool, facts string, notes ...string) {
		offered := given.compose().Capacity
		have := map[string]string{}
		for name, amount := range offered.Resources {
			have[strings.TrimPrefix(string(name), "ephemeral-")] = amount.String()
		}
		for key, value := range offered.Labels {
			have[key] = value
		}
		for _, fact := range strings.Fields(facts) {
			name, value, _ := strings.Cut(fact, "=")
			Expect(have[name]).To(Equal(value), "%s of %v, with the notes %q", name, have, offered.Notes)
		}
		for _, note := range notes {
			absent, negated := strings.CutPrefix(note, "!")
			Expect(strings.Contains(strings.Join(offered.Notes, "\n"), absent)).To(Equal(!negated), "%q in %q", note,
				offered.Notes)
		}
	},
		Entry("the whole machine if kubeadm is told of no reservation", r5.kubeadm(""), "cpu=2 memory=16Gi storage=100Gi"),
		Entry("less the flags' reservations",
			r5.kubeadm("", "kube-reserved=cpu=300m,memory=3Gi", "eviction-hard=memory.available<1Gi"),
			"cpu=1700m memory=12Gi storage=100Gi", "taken off the machine's 2 cpu, 16Gi memory"),
		Entry("less the default thresholds beside them",
			r5.kubeadm("", "kube-reserved= cpu=0.1, memory=1Gi,", `system-reserved="cpu=100m,ephemeral-storage=5Gi,pid=9"`),
			"cpu=1800m memory=15260Mi storage=85Gi"),
		Entry("less thresholds in percent",
			r5.kubeadm("", "eviction-hard=memory.available<25%,nodefs.available<7%,imagefs.available<50%"),
			"memory=12Gi storage=93Gi"),
		Entry("with thresholds that are turned off",
			r5.kubeadm("", "eviction-hard=memory.available<0%,nodefs.available<100%"),
			"memory=16Gi storage=100Gi"),
		Entry("less reserved cpus, in place of the other reservations",
			selfManaged("instanceType: m5.4xlarge").kubeadm("", "reserved-cpus=0-1,8", "kube-reserved=cpu=1"), "cpu=13"),
		Entry("pods for each core", r5.kubeadm("", "pods-per-core=10", "max-pods=50"), "pods=20"),
		Entry("nothing of what is all reserved", r5.kubeadm("", "kube-reserved=memory=20Gi"), "memory=0", "leave none"),
		Entry("what can be read of reservations", r5.kubeadm("", "kube-reserved=cpu=1,memory=${MEMORY}"),
			"cpu=1 memory=16284Mi", "kube-reserved is not taken off memory"),
		Entry("less kubeadm's patches, in their order", r5.kubeadm(writing(
			patch+"1+merge.json", `{"kubeReserved": {"memory": "2Gi"}, "maxPods": 64}`,
			patch+"0+strategic.yaml", "kubeReserved: {cpu: 1, memory: 1Gi}\n---\nevictionHard: {memory.available: 1Gi}",
			"/etc/kubernetes/patches/etcd.yaml", "podsPerCore: 1")), "cpu=1 memory=13Gi pods=64 storage=100Gi"),
		Entry("less a JSON patch", r5.kubeadm(writing(patch+"+json.yaml", `[{op: replace, path: /logging/verbosity, value: 2},
  {op: add, path: /systemReserved, value: {cpu: 500m, memory: 9Gi}}, {op: remove, path: /systemReserved/memory},
  {op: add, path: /evictionHard/memory.available, value: 2Gi}]`)), "cpu=1500m memory=14Gi"),
		Entry("less a patch that keeps the default thresholds", r5.kubeadm(`files: [{path: `+patch+`.yaml, encoding: base64,
  content: `+base64.StdEncoding.EncodeToString([]byte(
			"{mergeDefaultEvictionSettings: true, evictionHard: {memory.available: 1Gi}}"))+"}]"), "memory=15Gi storage=90Gi"),
		Entry("less a flag, which replaces the whole of a patch's map",
			r5.kubeadm(writing(patch+".yaml", "kubeReserved: {cpu: 1, memory: 8Gi}"), "kube-reserved=memory=924Mi"),
			"cpu=2 memory=15Gi"),
		Entry("less the file that the config flag names, and its drop-ins", r5.kubeadm(writing(
			"/etc/kubelet.yaml", "kind: KubeletConfiguration\nsystemReserved: {cpu: 200m, memory: 1Gi}",
			"/etc/kubelet.d/10.conf", "evictionHard: {memory.available: 1Gi}", patch+".yaml", "maxPods: 5"),
			"config=/etc/kubelet.yaml", "config-dir=/etc/kubelet.d"), "cpu=1800m memory=14Gi storage=90Gi pods=110"),
		Entry("less the flags in the kubelet's environment", r5.kubeadm(writing("/etc/default/kubelet",
			`KUBELET_EXTRA_ARGS="--max-pods=40 --system-reserved=cpu=1 --node-labels=team=ml"`), "max-pods=9"),
			"cpu=1 pods=40 team=ml"),
		Entry("a note for a patch in a Secret",
			r5.kubeadm("files: [{path: "+patch+".yaml, contentFrom: {secret: {name: a, key: b}}}]"), "cpu=2", "files[0]"),
		Entry("a note for a file that kubeadm writes over",
			r5.kubeadm(writing("/var/lib/kubelet/config.yaml", "maxPods: 30")), "pods=110", "files[0] speaks of maxPods"),
		Entry("huge pages, out of its memory", r5.kubeadm(writing("/etc/sysctl.d/90.conf", "# 1\nvm.nr_hugepages = 1024")+
			`, preKubeadmCommands: ["echo 4 | sudo tee /sys/kernel/mm/hugepages/hugepages-1048576kB/nr_hugepages"]`),
			"hugepages-2Mi=2Gi hugepages-1Gi=4Gi memory=10Gi"),
		Entry("a note for huge pages that a script works out",
			r5.kubeadm(`preKubeadmCommands: [date, "sysctl -w vm.nr_hugepages=$PAGES"]`), "hugepages-2Mi= memory=16Gi",
			"preKubeadmCommands[1] speaks of nr_hugepages"),

		Entry("less EKS's formula under an EKSConfig", m5.with("EKSConfig", ""),
			"cpu=1930m memory=7518Mi storage=89Gi pods=29", "prefix delegation"),
		Entry("whatever its pod limit", m5.with("EKSConfig", `useMaxPods: false`), "memory=7518Mi pods=110",
			"!prefix delegation"),
		Entry("less a flag in the formula's place", m5.with("EKSConfig", `kubeletExtraArgs: {kube-reserved: memory=924Mi}`),
			"cpu=2 memory=7Gi storage=90Gi"),
		Entry("less what the bootstrap script leaves of its file", m5.with("EKSConfig", writing(
			"/etc/kubernetes/kubelet/kubelet-config.json", `{"kubeReserved": {"cpu": "1"}, "systemReserved": {"cpu": "30m"}}`)),
			"cpu=1900m"),
		Entry("less nodeadm's inline configuration, merged over the formula", m5.with("NodeadmConfig",
			`kubelet: {config: {maxPods: 50, kubeReserved: {cpu: 1}, evictionHard: {memory.available: 450Mi}}}`),
			"cpu=1 memory=7Gi storage=89Gi pods=50"),
		Entry("less a NodeConfig among the files", m5.with("NodeadmConfig", "kubelet: {config: {maxPods: 50}}, "+writing(
			"/etc/eks/nodeadm.d/a.yaml", "spec: {kubelet: {config: {maxPods: 60}, flags: [--reserved-cpus=0]}}")),
			"cpu=1 pods=60"),
		Entry("less the formula in a node group with no bootstrap config",
			nodeGroup("instanceType: m5.4xlarge, amiType: AL2023_x86_64_STANDARD, diskSize: 50"),
			"cpu=15890m memory=62607Mi storage=44Gi pods=110 eks.amazonaws.com/capacityType=ON_DEMAND", "!bootstrap config"),
		Entry("which on Bottlerocket goes by the capped limit",
			nodeGroup("instanceType: m5.4xlarge, amiType: BOTTLEROCKET_x86_64, diskSize: 50, capacityType: spot"),
			"memory=63971Mi storage=44Gi eks.amazonaws.com/capacityType=SPOT"),
		Entry("the least that any of its types has left", emptyPool{kind: selfManagedKind, spec: `awsLaunchTemplate: {},
  mixedInstancesPolicy: {overrides: [{instanceType: m5.large}, {instanceType: c5.xlarge}]}`}.with("EKSConfig", ""),
			"cpu=1930m memory=7199Mi"),
		Entry("nothing of a bootstrap config that CAPA does not use", nodeGroup("instanceType: m5.large").with("EKSConfig",
			"kubeletExtraArgs: {node-labels: team=ml, max-pods: '5'}"), "team= pods=29", "has an awsLaunchTemplate"),
		Entry("all of one that it does use", nodeGroup("awsLaunchTemplate: {instanceType: m5.large}").with("EKSConfig",
			"kubeletExtraArgs: {node-labels: team=ml, max-pods: '5'}"), "team=ml pods=5"),
		Entry("more pods with prefix delegation", nodeGroup("instanceType: m5.large").under(
			`addons: [{name: vpc-cni, version: v1, configuration: '{"env": {"ENABLE_PREFIX_DELEGATION": "true"}}'}]`),
			"pods=110 memory=7518Mi"),
		Entry("fewer with custom networking", nodeGroup("instanceType: m5.large").under(
			`vpcCni: {env: [{name: AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG, value: "true"}]}`), "pods=20"),
		Entry("a note for security groups for pods", m5.with("EKSConfig", "").under(
			`vpcCni: {env: [{name: ENABLE_POD_ENI, value: "true"}]}`), "", "vpc.amazonaws.com/pod-eni"),
		Entry("addresses on Windows", selfManaged("instanceType: m5.large, ami: {id: "+testbed.WindowsImage+"}").
			with("EKSConfig", ""), "vpc.amazonaws.com/PrivateIPv4Address=9 cpu=2 memory=7692Mi"),
		Entry("also in a node group", nodeGroup("instanceType: m5.xlarge, amiType: WINDOWS_CORE_2022_x86_64"),
			"vpc.amazonaws.com/PrivateIPv4Address=14"),
		Entry("but not outside EKS", selfManaged("instanceType: m5.large, ami: {id: "+testbed.WindowsImage+"}").kubeadm(""),
			"vpc.amazonaws.com/PrivateIPv4Address="),
		Entry("Neuron's devices and cores", nodeGroup("instanceType: inf2.xlarge, amiType: AL2023_x86_64_NEURON"),
			"aws.amazon.com/neuron=1 aws.amazon.com/neuroncore=2 cpu=3920m"),
		Entry("a fabric adapter", emptyPool{
			kind: templateKind, spec: "template: {spec: {instanceType: c5n.18xlarge, networkInterfaceType: efa}}",
		}, "vpc.amazonaws.com/efa=1"),

		Entry("the volume of the kubelet's directory",
			withVolume.kubeadm(fmt.Sprintf(dataAt, "/dev/xvdb", "/var/lib/kubelet/")),
			"storage=150Gi"),
		Entry("or of a parent, under its NVMe name", withVolume.kubeadm(fmt.Sprintf(dataAt, "/dev/nvme1n1", "/var")),
			"storage=150Gi"),
		Entry("less EKS's share of it", withVolume.with("EKSConfig", fmt.Sprintf(dataAt, "/dev/sdb", "/var/lib")),
			"storage=134Gi"),
		Entry("or of its root-dir", withVolume.kubeadm(fmt.Sprintf(dataAt, "/dev/sdb", "/data"), "root-dir=/data/kubelet"),
			"storage=150Gi"),
		Entry("or of a link to it", withVolume.kubeadm(fmt.Sprintf(dataAt, "/dev/sdb", "/data")+
			`, preKubeadmCommands: ["mkdir /data/k && ln -s /data/k /var/lib/kubelet"]`), "storage=150Gi"),
		Entry("also if it is bound onto itself", withVolume.kubeadm(fmt.Sprintf(dataAt, "/dev/sdb", "/var")+
			`, preKubeadmCommands: ["mount --bind /var/lib/kubelet /var/lib/kubelet"]`), "storage=150Gi"),
		Entry("or its partition", withVolume.kubeadm(`mounts: [[/dev/sdb2, /var/lib/kubelet]],
  diskSetup: {partitions: [{device: /dev/sdb, diskLayout: [{percentage: 80}, {percentage: 20}]}]}`), "storage=30Gi"),
		Entry("or of a mount command, whatever follows its paths", withVolume.kubeadm(
			`preKubeadmCommands: ["/bin/mount -t xfs /dev/sdb /var/lib/kubelet -o noatime 2>/dev/null || exit 1"]`),
			"storage=150Gi"),
		Entry("or of a line that a command adds to fstab", withVolume.with("EKSConfig", `preBootstrapCommands: [
  "sudo mkfs.xfs /dev/nvme1n1;sudo echo /dev/nvme1n1 /var/lib/kubelet xfs defaults 1 2 >> /etc/fstab", mount -a]`),
			"storage=134Gi"),
		Entry("or that a file adds, for a bind mount", withVolume.kubeadm(writing("/etc/fstab",
			"/dev/xvdb\t/data\text4\tdefaults 0 2\n/data/kubelet /var/lib/kubelet none bind 0 0")), "storage=150Gi"),
		Entry("or that names it by what a command prints", withVolume.kubeadm(`preKubeadmCommands: [
  'echo "UUID=$(blkid -s UUID -o value /dev/sdb) /var/lib/kubelet xfs defaults 0 2" | tee -a /etc/fstab']`),
			"storage=150Gi"),
		Entry("or of a mount unit, by the label that mkfs gives", twoVolumes.kubeadm(writing(
			"/etc/systemd/system/var-lib-kubelet.mount", "[Mount]\nWhere=/var/lib/kubelet\nWhat=/dev/disk/by-label/pods")+
			`, preKubeadmCommands: ["mkfs.xfs -f -L pods /dev/sdb"]`), "storage=150Gi", "!smallest"),
		Entry("or that Ignition gives", twoVolumes.kubeadm(fmt.Sprintf(
			"format: ignition, ignition: {containerLinuxConfig: {additionalConfig: %q}}", `
storage:
  filesystems:
  - {name: data, mount: {device: /dev/xvdb, format: xfs, label: data}}
systemd:
  units:
  - name: var-lib.mount
    contents: |
      [Mount]
      What=/dev/disk/by-label/data
      Where=/var/lib`)), "storage=150Gi", "!smallest"),
		// One disk of 475 GB. The root volume of such a type is /dev/xvda.
		Entry("the first NVMe disk, where that is the instance store", selfManaged("instanceType: i3.large").kubeadm(
			fmt.Sprintf(dataAt, "/dev/nvme0n1", "/var/lib/kubelet")), "storage=452995Mi"),
		Entry("a note for a variable that may be an array", selfManaged("instanceType: m5d.4xlarge").kubeadm(
			`preKubeadmCommands: ['mount "$TARGET" /var/lib/kubelet']`), "storage=286102Mi", "smallest one's"),
		Entry("but not containerd's", withVolume.kubeadm(fmt.Sprintf(dataAt, "/dev/sdb", "/var/lib/containerd")),
			"storage=18Gi", "!/dev/sdb"),
		Entry("nor a sibling's", withVolume.kubeadm(fmt.Sprintf(dataAt, "/dev/sdb", "/var/lib/kube")), "storage=18Gi"),
		Entry("a note for a disk that the pool does not attach",
			withVolume.kubeadm(fmt.Sprintf(dataAt, "/dev/xvdf", "/var/lib/kubelet")), "storage=18Gi", "size is not known"),
		Entry("the smaller of two that an NVMe name could mean",
			twoVolumes.kubeadm(fmt.Sprintf(dataAt, "/dev/nvme1n1", "/var/lib/kubelet")), "storage=40Gi", "smallest one's"),
		Entry("a note for a volume whose use is out of sight", withVolume.kubeadm(""), "storage=18Gi", "/dev/sdb"),
		Entry("Bottlerocket's second volume", nodeGroup(`amiType: BOTTLEROCKET_x86_64, awsLaunchTemplate: {
  instanceType: m5.large, rootVolume: {size: 8}, nonRootVolumes: [{deviceName: /dev/xvdb, size: 200}]}`),
			"storage=179Gi"),
		// Two disks of 300 GB.
		Entry("the instance store as nodeadm's array", selfManaged("instanceType: m5d.4xlarge").with("NodeadmConfig",
			writing("/etc/eks/nodeadm.d/a.yaml", "spec: {instance: {localStorage: {strategy: RAID0}}}")), "storage=513959Mi"),
		Entry("or as the image's script makes it", selfManaged("instanceType: m5d.4xlarge").with("EKSConfig",
			"preBootstrapCommands: [/bin/setup-local-disks raid0]"), "storage=513959Mi"),
		Entry("also without containerd", selfManaged("instanceType: m5d.4xlarge").with("EKSConfig",
			"preBootstrapCommands: [setup-local-disks --no-bind-containerd raid0]"), "storage=513959Mi"),
		Entry("but not without the kubelet", selfManaged("instanceType: m5d.4xlarge, rootVolume: {size: 100}").with(
			"EKSConfig", "preBootstrapCommands: [setup-local-disks --no-bind-kubelet raid0]"), "storage=89Gi"),
		Entry("but the root volume on a type that has none",
			m5.with("EKSConfig", "preBootstrapCommands: [export LOCAL_DISKS=raid0]"), "storage=89Gi"),

		Entry("MIG's slices, under both of their possible names",
			a100.kubeadm("", "node-labels=nvidia.com/mig.config=all-3g.20gb"),
			"nvidia.com/mig-3g.20gb=16 nvidia.com/gpu=8", "nvidia.com/mig.config"),
		Entry("as many as the card's memory holds",
			a100.kubeadm("", "node-labels=nvidia.com/mig.config=all-1g.10gb,nvidia.com/mig.strategy=mixed"),
			"nvidia.com/mig-1g.10gb=32 nvidia.com/gpu=0"),
		Entry("as GPUs under the single strategy",
			a100.kubeadm("", "node-labels=nvidia.com/mig.config=all-1g.5gb,nvidia.com/mig.strategy=single"),
			"nvidia.com/mig-1g.5gb= nvidia.com/gpu=56"),
		Entry("or as its compute units allow", selfManaged("instanceType: p5.48xlarge").with("NodeadmConfig",
			`kubelet: {flags: ["--node-labels=nvidia.com/mig.config=all-1g.10gb"]}`), "nvidia.com/mig-1g.10gb=56"),
		Entry("a note for another layout", a100.kubeadm("", "node-labels=nvidia.com/mig.config=all-balanced"),
			"nvidia.com/gpu=8", "nvidia.com/mig.config"),
	)
})
