package bootstrap

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = DescribeTable("No secret reaches a pool's capacity or its notes", func(kind, spec string, notes int) {
	ref := clusterv1.ContractVersionedObjectReference{
		APIGroup: "bootstrap.cluster.x-k8s.io", Kind: kind, Name: fmt.Sprint("secret-", CurrentSpecReport().LineNumber()),
	}
	Expect(server.Manifest(ctx, fmt.Sprintf(
		"apiVersion: %s/v1beta2\nkind: %s\nmetadata: {namespace: default, name: %s}\nspec: {%s}",
		ref.APIGroup, kind, ref.Name, strings.ReplaceAll(spec, "SECRET", secret)))).To(Succeed())
	in := capacity.Inputs{
		Kubelet: suite.Must(Kubelet(ctx, &contract.Objects{Reader: server, Mapper: server.RESTMapper()}, "default", ref)),
	}
	in.Machine.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
	in.Machine.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
	result := suite.Must(capacity.Compose(&in))
	Expect(string(suite.Must(json.Marshal(result)))).NotTo(ContainSubstring(secret))
	Expect(result.Capacity.Notes).To(HaveLen(notes))
},
	Entry("from a token, a user, a file or a command", "KubeadmConfig", `users: [{name: a, passwd: SECRET}],
  joinConfiguration: {discovery: {bootstrapToken: {token: SECRET, unsafeSkipCAVerification: true}}},
  files: [{path: /SECRET, content: "maxPods: SECRET"}], mounts: [[/dev/SECRET, /var]],
  preKubeadmCommands: ["join --token SECRET --kube-reserved=SECRET --node-labels=SECRET"]`, 4),
	Entry("from malformed labels and taints", "EKSConfig", `kubeletExtraArgs: {
  node-labels: "token SECRET,a=SECRET!,$SECRET=b",
  register-with-taints: "a:NoSchedule --token=SECRET,SECRET!:NoSchedule"}`, 5),
	Entry("from malformed amounts", "EKSConfig", `kubeletExtraArgs: {max-pods: SECRET, pods-per-core: SECRET,
  kube-reserved: "cpu=SECRET,SECRET", eviction-hard: "memory.available<SECRET%,SECRET=1", reserved-cpus: SECRET,
  config: /SECRET}`, 7),
	Entry("from malformed patches", "KubeadmConfig", `joinConfiguration: {patches: {directory: /SECRET}}, files: [
  {path: /SECRET/kubeletconfiguration.yaml, content: "a: *SECRET"},
  {path: /SECRET/kubeletconfiguration+json.yaml, content: "SECRET"},
  {path: /SECRET/kubeletconfiguration1.yaml, encoding: base64, content: "SECRET!"},
  {path: /SECRET/kubeletconfiguration2.yaml, contentFrom: {secret: {name: SECRET, key: SECRET}}}]`, 4),
	Entry("from nodeadm's malformed configurations", "NodeadmConfig", `kubelet: {config: {maxPods: SECRET}},
  files: [{path: /etc/eks/nodeadm.d/SECRET.yaml, content: "spec: SECRET"}]`, 2),
)
