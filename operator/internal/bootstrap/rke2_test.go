package bootstrap

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

var _ = passesSharedSuite(provider{
	kind: "RKE2Config", versions: []string{"v1beta1", "v1beta2"},
	least: "gzipUserData: false", defaults: "disk=95Gi",
	published: `gzipUserData: false, preRKE2Commands: [sleep 30],
  agentConfig: {airGapped: true, kubelet: {extraArgs: [--cloud-provider=external]}}`,
	full: `agentConfig: {nodeLabels: [team=ml], nodeTaints: ["gpu=yes:NoSchedule"],
  kubelet: {extraArgs: [--max-pods=64, "kube-reserved=cpu=500m,memory=1Gi"]}}`,
	offers:    "cpu=3500m memory=15Gi disk=95Gi",
	malformed: `agentConfig: {nodeLabels: ["token: SECRET"], kubelet: {extraArgs: [max-pods=SECRET]}}`,
	badField:  "agentConfig.nodeLabels[0]",
	mistyped:  "agentConfig: {nodeLabels: {a: SECRET}}", mistypedField: "agentConfig.nodeLabels",
})

var _ = DescribeTable("An RKE2Config reads", reads("RKE2Config"),
	Entry("empty values", `agentConfig: {nodeLabels: [spare=], nodeTaints: ["gpu:NoSchedule"]}`,
		"spare= gpu=:NoSchedule disk=95Gi"),
	Entry("nothing from flags that change no capacity", `agentConfig: {kubelet: {extraArgs: [
  --cloud-provider=external, "provider-id=openstack:///{{ ds.meta_data.uuid }}", fail-swap-on, ""]}}`, "disk=95Gi"),
	Entry("the last of two flags", `agentConfig: {kubelet: {extraArgs: [max-pods=30, max-pods=250]}}`,
		"pods=250 disk=95Gi"),
	Entry("flags that add to RKE2's own", `agentConfig: {kubelet: {extraArgs: [node-labels+=a=1, --node-labels-=b=2]}}`,
		"a=1 b=2 disk=95Gi"),
	Entry("labels from both places, where nodeLabels wins",
		`agentConfig: {nodeLabels: [a=1], kubelet: {extraArgs: ["node-labels=a=2,b=2"]}}`, "a=1 b=2 disk=95Gi"),
	Entry("taints from a flag", `agentConfig: {kubelet: {extraArgs: ["register-with-taints=b:NoSchedule"]}}`,
		"b=:NoSchedule disk=95Gi"),
	Entry("taints from both places, with a warning",
		`agentConfig: {nodeTaints: ["a:NoSchedule"], kubelet: {extraArgs: ["register-with-taints=b:NoSchedule"]}}`,
		"a=:NoSchedule b=:NoSchedule disk=95Gi", "nodes will lack the taints in agentConfig.nodeTaints,"),
	Entry("past a label that the node fills in",
		`agentConfig: {nodeLabels: ["host={{ ds.meta_data.hostname }}", a=1]}`, "a=1 disk=95Gi", `label "host" is skipped`),
	Entry("past a taint with no effect", `agentConfig: {nodeTaints: [gpu=true]}`, "disk=95Gi",
		`agentConfig.nodeTaints[0]: taint "gpu" is skipped`),
	Entry("past a value that follows a space", `agentConfig: {kubelet: {extraArgs: [v=2, --max-pods 150]}}`, "disk=95Gi",
		"extraArgs[1] is skipped"),
	Entry("past a configuration file that it does not have",
		`agentConfig: {kubelet: {extraArgs: [config=/etc/rancher/rke2/kubelet.yaml]}}`, "disk=95Gi",
		"not among the config's files"),
	Entry("the kubelet's drop-in files under its dataDir", `agentConfig: {dataDir: /data, nodeTaints: ["a:NoSchedule"]},
  files: [{path: /data/agent/etc/kubelet.conf.d/50.conf,
   content: "{maxPods: 250, registerWithTaints: [{key: b, effect: NoSchedule}]}"}]`,
		"pods=250 a=:NoSchedule b=:NoSchedule disk=95Gi", "nodes will lack the taints"),
	Entry("the kubelet's disk from additionalUserData", `agentConfig: {additionalUserData: {config:
  "{fs_setup: [{device: /dev/sdb, label: pods}], mounts: [[LABEL=pods, /var/lib/kubelet, ext4, defaults, 0, 2]]}"}}`,
		"disk=475Gi"),
)

var _ = DescribeTable("An RKE2 pool keeps what was observed when its files were not read", func(dropIn string) {
	earlier := capacity.Kubelet{FormerlyUnread: true}
	earlier.Args([]string{"--max-pods=150", "--kube-reserved=cpu=1"})
	running := compose(&earlier, capacity.Observation{})
	running.Observation.Allocatable = map[corev1.ResourceName]int64{corev1.ResourceCPU: 1234}
	spec := `agentConfig: {kubelet: {extraArgs: [max-pods=150, kube-reserved=cpu=1]}},
  files: [{path: /etc/rancher/rke2/config.yaml.d/1.yaml, content: "` + dropIn + `"}]`

	upgraded := compose(new(parse("RKE2Config", spec)), running.Observation)
	Expect(upgraded.Capacity.Resources.Cpu().String()).To(Equal("1234m"))
	Expect(upgraded.Digest).To(Equal(running.Digest), "no scaler restarts")

	edited := compose(new(parse("RKE2Config", strings.Replace(spec, "cpu=2", "cpu=3", 1))), upgraded.Observation)
	Expect(edited.Observation.Allocatable).To(BeEmpty())
},
	Entry("if they add flags", "kubelet-arg+: [system-reserved=cpu=2]"),
	Entry("if they replace its flags", "kubelet-arg: [system-reserved=cpu=2]"),
)
