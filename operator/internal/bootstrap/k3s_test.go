package bootstrap

import (
	. "github.com/onsi/ginkgo/v2"
)

var _ = passesSharedSuite(provider{
	kind: "KThreesConfig", versions: []string{"v1beta1", "v1beta2"},
	defaults: "disk=95Gi",
	published: `agentConfig: {nodeName: "{{ ds.meta_data.local_hostname }}"},
  files: [{path: /etc/kubernetes/azure.json, permissions: "0644", contentFrom: {secret: {name: json, key: worker}}}]`,
	full: `agentConfig: {nodeLabels: [team=ml], nodeTaints: ["gpu=yes:NoSchedule"],
  kubeletArgs: [max-pods=64, "--kube-reserved=cpu=500m,memory=1Gi"]}`,
	offers:    "cpu=3500m memory=15Gi disk=95Gi",
	malformed: `agentConfig: {nodeLabels: [a=1, "token: SECRET"], kubeletArgs: [max-pods=SECRET, "--token SECRET"]}`,
	badField:  "agentConfig.nodeLabels[1]",
	mistyped:  "agentConfig: {nodeTaints: [{key: SECRET}]}", mistypedField: "agentConfig.nodeTaints",
})

var _ = DescribeTable("A KThreesConfig reads", reads("KThreesConfig"),
	Entry("the agent's drop-in files in order, where a plus adds and a plain key replaces",
		`agentConfig: {nodeLabels: [a=1], nodeTaints: ["old:NoSchedule"], kubeletArgs: [max-pods=30]}, files: [
  {path: /etc/rancher/k3s/config.yaml.d/2.yml, content: "node-label+: c=3"},
  {path: /etc/rancher/k3s/config.yaml.d/1.yaml,
   content: "{node-label+: [b=2], node-taint: ['new:NoExecute'], kubelet-arg: [system-reserved=cpu=1]}"},
  {path: /etc/rancher/k3s/config.yaml.d/old/3.yaml, content: "debug: true"}]`,
		"a=1 b=2 c=3 new=:NoExecute cpu=3 disk=95Gi"),
	Entry("past drop-in files that are malformed or in a Secret", `files: [
  {path: /etc/rancher/k3s/config.yaml.d/1.yaml, content: "SECRET: ["},
  {path: /etc/rancher/k3s/config.yaml.d/2.yaml, content: "{node-label: {a: SECRET}, kubelet-arg: max-pods=50}"},
  {path: /etc/rancher/k3s/config.yaml.d/3.yaml, contentFrom: {secret: {name: a, key: b}}}]`, "pods=50 disk=95Gi",
		"files[0] is skipped", "node-label of files[1] is skipped", "files[2] are not read"),
	Entry("the kubelet's drop-in files, then its config, then its config-dir",
		`agentConfig: {kubeletArgs: [config=/etc/k.yaml, config-dir=/etc/k.d]}, files: [
  {path: /etc/k.d/a.conf, content: "kubeReserved: {cpu: 1}"},
  {path: /etc/k.yaml, content: "{maxPods: 250, kubeReserved: {cpu: 2}}"},
  {path: /var/lib/rancher/k3s/agent/etc/kubelet.conf.d/01-own.conf,
   content: "{maxPods: 9, evictionHard: {memory.available: 1Gi}}"}]`, "pods=250 cpu=3 memory=15Gi disk=95Gi"),
	Entry("the taints of the kubelet's last drop-in file", `files: [
  {path: /var/lib/rancher/k3s/agent/etc/kubelet.conf.d/1.conf,
   content: "registerWithTaints: [{key: a, effect: NoSchedule}]"},
  {path: /var/lib/rancher/k3s/agent/etc/kubelet.conf.d/2.conf,
   content: "registerWithTaints: [{key: b, effect: NoSchedule}]"}]`, "b=:NoSchedule disk=95Gi"),
	Entry("past a lone word among the taints, which it does not quote", `agentConfig: {nodeTaints: [SECRET]}`, "disk=95Gi",
		"agentConfig.nodeTaints[0]: a taint is skipped"),
	Entry("a threshold flag in place of the default", `agentConfig: {kubeletArgs: ["eviction-hard=memory.available<1Gi"]}`,
		"memory=15Gi"),
	Entry("no label that a command adds",
		`preK3sCommands: ["echo 'node-label+: [a=SECRET]' > /etc/rancher/k3s/config.yaml.d/1.yaml"]`, "disk=95Gi",
		"labels or taints in preK3sCommands[0] are not read"),
)
