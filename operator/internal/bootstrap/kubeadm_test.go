package bootstrap

import (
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

var _ = DescribeTable("A KubeadmConfig", reads("KubeadmConfig"),
	Entry("gives a worker nothing of initConfiguration",
		`initConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: a=1}]}}`, "",
		"move them to joinConfiguration"),
)
