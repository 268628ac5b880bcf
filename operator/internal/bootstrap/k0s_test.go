package bootstrap

import (
	. "github.com/onsi/ginkgo/v2"
)

var _ = passesSharedSuite(provider{
	kind: "K0sWorkerConfig", versions: []string{"v1beta1", "v1beta2"},
	published: `version: v1.32.6+k0s.0,
  args: [--enable-cloud-provider, '--kubelet-extra-args="--cloud-provider=external"', --debug=true]`,
	full: `args: [--labels=team=ml, "--taints=gpu=yes:NoSchedule",
  '--kubelet-extra-args="--max-pods=64 --kube-reserved=cpu=500m,memory=1Gi"']`,
	offers:    kubeletOffers,
	malformed: `args: ['--labels="token SECRET"', --kubelet-extra-args=--max-pods=SECRET, SECRET]`,
	badField:  "args --labels",
	mistyped:  "args: SECRET", mistypedField: "args",
})

var _ = DescribeTable("A K0sWorkerConfig reads", reads("K0sWorkerConfig"),
	Entry("several flags in an entry, and a flag in several entries",
		`args: ['--debug --labels "a=1,b=2" --taints', "'c:NoSchedule,d=4:NoExecute'", --labels=e=5]`,
		"a=1 b=2 e=5 c=:NoSchedule d=4:NoExecute"),
	Entry("past what the node fills in", `args: ["--labels=a={{ ds.meta_data.zone }},b=$(hostname -s),c=3"]`, "c=3",
		`label "a" is skipped`, `label "b" is skipped`),
	Entry("all the kubelet's arguments, and the last of each name", `args: [
  "--kubelet-extra-args='--node-labels=a=1 --max-pods=30'", --kubelet-extra-args=--node-labels=b=2]`, "b=2 pods=30"),
	Entry("them after a space, with a warning", `args: ['--kubelet-extra-args "--max-pods=30"']`, "pods=30",
		"args[0] may keep nodes from starting"),
	Entry("them in the next entry, with a warning", `args: [--kubelet-extra-args, --max-pods=30]`, "pods=30",
		"args[0] may keep nodes from starting"),
	Entry("none that the provider drops", `args: [--debug --kubelet-extra-args=--max-pods=30]`, "", "entry of its own"),
	Entry("those if it adds none of its own",
		`useSystemHostname: true, args: [--debug --kubelet-extra-args=--max-pods=30]`, "pods=30"),
	Entry("the kubelet's labels and taints in place of the worker's", `args: [--labels=a=1, "--taints=a:NoSchedule",
  "--kubelet-extra-args=--node-labels=b=2 --register-with-taints=b:NoSchedule"]`, "b=2 b=:NoSchedule",
		"the --labels in args are skipped", "the --taints in args are skipped"),
	Entry("drop-in files", `args: [--kubelet-extra-args=--config-dir=/etc/k.d],
  files: [{path: /etc/k.d/1.conf, content: "maxPods: 200"}]`, "pods=200"),
	Entry("no profile", `args: [--profile SECRET]`, "", "--profile in args"),
	Entry("Windows", `provisioner: {platform: windows}`, "kubernetes.io/os=windows"),
	Entry("the disk of its own directory", `preK0sCommands: [mount /dev/sdb /var/lib/k0s]`, "disk=500Gi"),
	Entry("the disk of another", `args: [--data-dir=/data], preK0sCommands: [mount /dev/sdb /data]`, "disk=500Gi"),
	Entry("not the disk of kubeadm's", `preK0sCommands: [mount /dev/sdb /var/lib/kubelet]`, ""),
)
