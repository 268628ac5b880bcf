package bootstrap

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
)

// kubeletOffers is what is left of the shared suite's machine under the kubelet's own thresholds.
const kubeletOffers = "cpu=3500m memory=15260Mi disk=90Gi"

func kubeadmWith(version string, published, full, malformed string) provider {
	registration := func(fields string) string { return "joinConfiguration: {nodeRegistration: {" + fields + "}}" }
	return provider{
		kind: "KubeadmConfig", versions: []string{version}, source: "capi-source/bootstrap/kubeadm",
		least:     "format: cloud-config",
		published: registration(`name: "{{ ds.meta_data.local_hostname }}", kubeletExtraArgs: ` + published),
		full:      registration(`taints: [{key: gpu, value: "yes", effect: NoSchedule}], kubeletExtraArgs: ` + full),
		offers:    kubeletOffers,
		malformed: registration("kubeletExtraArgs: " + malformed), badField: "nodeRegistration.kubeletExtraArgs",
		mistyped: registration("taints: SECRET"), mistypedField: "joinConfiguration.nodeRegistration.taints",
	}
}

var _ = passesSharedSuite(kubeadmWith("v1beta1", "{cloud-provider: external}",
	`{node-labels: team=ml, max-pods: "64", kube-reserved: "cpu=500m,memory=1Gi"}`,
	`{node-labels: "token SECRET", max-pods: SECRET}`))

var _ = passesSharedSuite(kubeadmWith("v1beta2", "[{name: cloud-provider, value: external}]",
	`[{name: node-labels, value: team=ml}, {name: max-pods, value: "64"},
  {name: kube-reserved, value: "cpu=500m,memory=1Gi"}]`,
	`[{name: node-labels, value: "token SECRET"}, {name: max-pods, value: SECRET}]`))

// patched is a spec with two patches of the kubelet's configuration, and then a JSON patch.
func patched(first, second, operations string) string {
	return fmt.Sprintf(`joinConfiguration: {patches: {directory: /p}}, files: [
  {path: /p/kubeletconfiguration0.yaml, content: %q}, {path: /p/kubeletconfiguration1.yaml, content: %q},
  {path: /p/kubeletconfiguration2+json.yaml, content: %q}]`, first, second, operations)
}

var _ = DescribeTable("A KubeadmConfig", reads("KubeadmConfig"),
	Entry("gives a worker nothing of initConfiguration",
		`initConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: a=1}]}}`, "",
		"move them to joinConfiguration"),
	Entry("takes a list of taints from the last patch that has one", patched(
		"registerWithTaints: [{key: a, effect: NoSchedule}]", "registerWithTaints: [{key: b, effect: NoSchedule}]",
		"[{op: add, path: /registerWithTaints/-, value: {key: c, effect: NoSchedule}}]"), "b=:NoSchedule c=:NoSchedule"),
	Entry("has no taints once a patch removes them", patched("registerWithTaints: [{key: a, effect: NoSchedule}]",
		"maxPods: 30", "[{op: remove, path: /registerWithTaints}]"), "pods=30"),
)
