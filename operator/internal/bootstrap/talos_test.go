package bootstrap

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

const (
	talosLeft   = " cpu=3950m memory=15900Mi disk=91904Mi"
	talosWorker = "generateType: worker, "
	talosFull   = `"machine: {nodeLabels: {team: ml}, kubelet: {extraArgs: {max-pods: 64}, extraConfig: {
  kubeReserved: {cpu: 500m, memory: 1Gi}, registerWithTaints: [{key: gpu, value: yes, effect: NoSchedule}]}}}"`
	talosBad = `"machine: {token: SECRET, nodeLabels: {token SECRET: a}, kubelet: {extraArgs: {max-pods: SECRET}}}"`
)

func talosWith(published, full, malformed string, versions ...string) provider {
	return provider{
		kind: "TalosConfig", versions: versions,
		least: talosWorker, defaults: talosLeft, published: published,
		full: full, offers: "cpu=3450m memory=14876Mi disk=91904Mi",
		malformed: malformed, badField: "machine.nodeLabels",
		mistyped: "strategicPatches: [{machine: SECRET}]", mistypedField: "strategicPatches",
	}
}

var _ = passesSharedSuite(talosWith("generateType: join", "generateType: none, data: "+talosFull,
	"generateType: none, data: "+talosBad, "v1alpha2"))

var _ = passesSharedSuite(talosWith(talosWorker+`talosVersion: v1.9, configPatches: [
  {op: replace, path: /machine/install, value: {disk: /dev/sda}},
  {op: add, path: /machine/install/extraKernelArgs/-, value: net.ifnames=0},
  {op: add, path: /cluster/proxy, value: {disabled: true}},
  {op: add, path: /machine/kubelet/extraArgs, value: {cloud-provider: external, rotate-server-certificates: true}}]`,
	talosWorker+"strategicPatches: ["+talosFull+"]", talosWorker+"strategicPatches: ["+talosBad+"]",
	"v1alpha3", "v1beta1"))

var _ = DescribeTable("A TalosConfig reads", reads("TalosConfig"),
	Entry("JSON patches at any depth, in order", talosWorker+`configPatches: [
  {op: add, path: /machine/kubelet, value: {extraArgs: {node-labels: "a=1", max-pods: 30}}},
  {op: replace, path: /machine/kubelet/extraArgs/max-pods, value: 250},
  {op: replace, path: /machine/nodeLabels, value: {b: true, c: gone}},
  {op: add, path: /machine/nodeLabels/example.com~1d, value: "4"},
  {op: remove, path: /machine/nodeLabels/c}, {op: remove, path: /machine/kubelet/image},
  {op: add, path: /machine/kubelet/extraConfig/registerWithTaints/-, value: {key: e, effect: NoSchedule}}]`,
		"a=1 b=true example.com/d=4 pods=250 e=:NoSchedule"+talosLeft),
	Entry("data, then JSON patches, then strategic ones", `generateType: none,
  data: "machine: {nodeLabels: {a: data, b: data, c: data}}",
  configPatches: [{op: add, path: /machine/nodeLabels/b, value: json},
   {op: add, path: /machine/nodeLabels/c, value: json}],
  strategicPatches: ["machine: {nodeLabels: {c: strategic}}"]`, "a=data b=json c=strategic"+talosLeft),
	Entry("no data beside a generated configuration", talosWorker+`data: "machine: {nodeLabels: {a: b}}"`, talosLeft),
	Entry("labels as they were written", talosWorker+`strategicPatches: ["machine: {nodeLabels: {a: 1.10, b: no, c: }}"]`,
		"a=1.10 b=no c="+talosLeft),
	Entry("a JSON patch among the strategic ones",
		talosWorker+`strategicPatches: ["[{op: add, path: /machine/kubelet/extraConfig/maxPods, value: 200}]"]`,
		"pods=200"+talosLeft),
	Entry("lists that are joined, flags that are replaced, and deletions", talosWorker+`strategicPatches: [
  "machine: {nodeLabels: {z: 1}, kubelet: {extraArgs: {node-labels: [old=1]}, extraConfig: {registerWithTaints: [
   {key: a, effect: NoSchedule}, {key: b, effect: NoSchedule}]}}}",
  "machine: {nodeLabels: {z: {$patch: delete}}, kubelet: {extraArgs: {node-labels: [x=1, y=2]}, extraConfig: {
   registerWithTaints: [{key: c, effect: NoSchedule}, {key: a, $patch: delete}]}}}"]`,
		"x=1 y=2 b=:NoSchedule c=:NoSchedule"+talosLeft),
	Entry("a systemReserved in place of all of Talos's",
		talosWorker+`strategicPatches: ["machine: {kubelet: {extraConfig: {systemReserved: {cpu: 1}}}}"]`,
		"cpu=3 memory=16284Mi disk=90Gi"),
	Entry("no nodeTaints before 1.14",
		talosWorker+`talosVersion: v1.13, strategicPatches: ["machine: {nodeTaints: {a: 'b:NoSchedule'}}"]`, talosLeft,
		"machine.nodeTaints: a taint is skipped"),
	Entry("nodeTaints that the kubelet registers too", talosWorker+`strategicPatches: ["machine: {
  nodeTaints: {a: 'b:NoSchedule'}, kubelet: {extraArgs: {register-with-taints: 'a=b:NoSchedule'}}}"]`,
		"a=b:NoSchedule"+talosLeft),
	Entry("nodeTaints from 1.14",
		talosWorker+`talosVersion: v1.14.0, strategicPatches: ["machine: {nodeTaints: {a: 'b:NoSchedule', c: NoExecute}}"]`,
		"a=b:NoSchedule c=:NoExecute"+talosLeft),
	Entry("the documents of 1.14", talosWorker+`strategicPatches: [
  "{kind: KubeNodeConfig, labels: {a: 1}, taints: {b: NoSchedule}}\n---\n{kind: HostnameConfig}\n---\n
   {kind: KubeletConfig, extraArgs: {node-labels: c=3}, config: {maxPods: 200}}\n---\n"]`,
		"a=1 c=3 b=:NoSchedule pods=200"+talosLeft),
	Entry("no label that a worker may not give itself", talosWorker+`strategicPatches: ["machine: {nodeLabels: {
  node-role.kubernetes.io/worker: '', topology.kubernetes.io/zone: a, node.kubernetes.io/pool: b}}"]`,
		"topology.kubernetes.io/zone=a node.kubernetes.io/pool=b"+talosLeft, "a worker may not give it to itself"),
	Entry("huge pages", talosWorker+`strategicPatches: ["machine: {sysctls: {vm.nr_hugepages: 512},
  sysfs: {kernel.mm.hugepages.hugepages-1048576kB.nr_hugepages: 2}}"]`,
		"hugepages-2Mi=1Gi hugepages-1Gi=2Gi cpu=3950m memory=12828Mi disk=91904Mi"),
	Entry("no size of the volume EPHEMERAL",
		talosWorker+`strategicPatches: ["{kind: VolumeConfig, name: EPHEMERAL, provisioning: {maxSize: 40GiB}}"]`, talosLeft,
		"EPHEMERAL in strategicPatches[0]"),
	Entry("past malformed patches", talosWorker+`configPatches: [{op: SECRET, path: /machine/kubelet},
  {op: add, path: /machine/kubelet/extraArgs, value: {node-labels: {a: SECRET}, max-pods: "30"}}],
  strategicPatches: ["SECRET: [", SECRET, "machine: SECRET", "machine: {nodeLabels: [SECRET]}",
  "machine: {kubelet: {extraConfig: {maxPods: SECRET}}}"]`, "pods=30"+talosLeft,
		"configPatches[0] is skipped", "machine.kubelet.extraArgs is not a map of strings", "strategicPatches[0] is not",
		"strategicPatches[1] is not", "machine in strategicPatches[2]", "machine.nodeLabels is not a map",
		"machine.kubelet.extraConfig is not a valid KubeletConfiguration (maxPods has the wrong type)"),
	Entry("past a malformed taint of the kubelet's", talosWorker+`strategicPatches: [
  "machine: {kubelet: {extraConfig: {registerWithTaints: [{key: a, effect: SECRET}]}}}"]`, talosLeft,
		`machine.kubelet.extraConfig registerWithTaints: taint "a" is skipped`),
)

// FuzzPatchesAndArgs checks that any text gives the same result each time, since a change would be a write.
func FuzzPatchesAndArgs(f *testing.F) {
	for _, seed := range []string{
		`[{op: remove, path: /machine}, {op: add, path: /machine/nodeLabels/0, value: a}]`, "[null, 1, {op: add}]",
		"{kind: KubeletConfig, $patch: delete}", "machine: {kubelet: {extraConfig: {maxPods: .nan, 1: &a [*a]}}}",
		"machine: {install: {a: [{$patch: delete, b: [c]}]}}", `--labels "a=b --taints`, "--kubelet-extra-args",
		`[{op: add, path: /machine/nodeLabels/a/999999999999, value: a}]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, spec := range []configSpec{
			&talosSpec{GenerateType: "none", Data: text, StrategicPatches: []string{text}}, &k0sSpec{Args: []string{text}},
		} {
			var first, second capacity.Kubelet
			spec.describe(&first)
			spec.describe(&second)
			NewWithT(t).Expect(first).To(Equal(second))
		}
	})
}
