package bootstrap

import (
	. "github.com/onsi/ginkgo/v2"
)

const (
	canonicalLabels = "node-role.kubernetes.io/worker= k8sd.io/role=worker "
	canonicalLeft   = "memory=16284Mi disk=99Gi"
)

var _ = passesSharedSuite(provider{
	kind: "CK8sConfig", versions: []string{"v1beta2"},
	defaults: canonicalLabels + canonicalLeft,
	published: `controlPlane: {cloudProvider: external},
  extraKubeletArgs: {--provider-id: "openstack:///{{ instance_id }}"}`,
	full: `extraKubeletArgs: {--node-labels: team=ml, --register-with-taints: "gpu=yes:NoSchedule", --max-pods: "64",
  --kube-reserved: "cpu=500m,memory=1Gi"}`,
	offers:    "cpu=3500m memory=15260Mi disk=99Gi",
	malformed: `extraKubeletArgs: {--node-labels: "token SECRET", --max-pods: SECRET}`, badField: "extraKubeletArgs",
	mistyped: "extraKubeletArgs: [SECRET]", mistypedField: "extraKubeletArgs",
})

var _ = DescribeTable("A CK8sConfig reads", reads("CK8sConfig"),
	Entry("no taint of the control plane's", `controlPlane: {nodeTaints: ["a:NoSchedule"]}`,
		canonicalLabels+canonicalLeft, "controlPlane.nodeTaints is skipped"),
	Entry("a threshold in place of the snap's", `extraKubeletArgs: {--eviction-hard: "'memory.available<1Gi'"}`,
		canonicalLabels+"memory=15Gi"),
	Entry("a configuration file, whose thresholds lose to the snap's flag", `extraKubeletArgs: {--config: /etc/k.yaml},
  files: [{path: /etc/k.yaml, content: "{maxPods: 200, evictionHard: {memory.available: 1Gi}}"}]`,
		canonicalLabels+canonicalLeft+" pods=200"),
	Entry("the kubelet's disk from additionalUserData", `additionalUserData: {mounts: "[[/dev/sdb, /var/lib]]"}`,
		canonicalLabels+"memory=16284Mi disk=499Gi"),
)
