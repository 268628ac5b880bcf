package bootstrap

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// factsOf lists labels, taints, resources and reservations in the kubelet's spelling.
func factsOf(kubelet *capacity.Kubelet) (facts []string) {
	for key, value := range kubelet.Labels {
		facts = append(facts, key+"="+value)
	}
	for _, taint := range kubelet.Taints {
		facts = append(facts, fmt.Sprintf("%s=%s:%s", taint.Key, taint.Value, taint.Effect))
	}
	for name, amount := range kubelet.Resources {
		facts = append(facts, string(name)+"="+amount.String())
	}
	return append(facts, kubelet.Reservations...)
}

var _ = DescribeTableSubtree("RKE2", Ordered, ContinueOnFailure, func(kind, version, outline string) {
	ref := clusterv1.ContractVersionedObjectReference{APIGroup: "bootstrap.cluster.x-k8s.io", Kind: kind}
	BeforeAll(func() {
		Expect(server.ServeKind(ref.GroupKind().WithVersion(version))).To(Succeed())
	})

	DescribeTable("reads", func(spec, facts string, notes ...string) {
		ref.Name = fmt.Sprint(version, "-", CurrentSpecReport().LineNumber())
		Expect(server.Manifest(ctx, fmt.Sprintf(
			"apiVersion: %s/%s\nkind: %s\nmetadata: {namespace: default, name: %s}\nspec: %s",
			ref.APIGroup, version, kind, ref.Name, fmt.Sprintf(outline, spec)))).To(Succeed())
		objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
		kubelet := suite.Must(Kubelet(ctx, objects, "default", ref))
		Expect(factsOf(&kubelet)).To(ConsistOf(strings.Fields(facts)))
		Expect(kubelet.FormerlyUnread).To(BeTrue())
		Expect(kubelet.Notes).To(HaveLen(len(notes)))
		for _, note := range notes {
			Expect(kubelet.Notes).To(ContainElement(ContainSubstring(note)))
		}
	},
		Entry("labels, taints and the pod limit", `agentConfig: {nodeLabels: [disk=fast, spare=],
  nodeTaints: ["disk=fast:NoExecute", "gpu:NoSchedule"], kubelet: {extraArgs: [--max-pods=150]}}`,
			"disk=fast spare= disk=fast:NoExecute gpu=:NoSchedule pods=150"),
		Entry("nothing from an empty spec", "", ""),
		Entry("nothing from flags that change no capacity", `agentConfig: {kubelet: {extraArgs: [
  --cloud-provider=external, "provider-id=openstack:///{{ ds.meta_data.uuid }}", fail-swap-on, ""]}}`, ""),
		Entry("flags without dashes, of which the last wins", `agentConfig: {kubelet: {extraArgs: [
  max-pods=30, max-pods=250, "kube-reserved=cpu=300m,memory=1Gi"]}}`, "pods=250 kube-reserved=cpu=300m,memory=1Gi"),
		Entry("flags that add to RKE2's own", `agentConfig: {kubelet: {extraArgs: [node-labels+=a=1, --node-labels-=b=2]}}`,
			"a=1 b=2"),
		Entry("labels from both places, where nodeLabels wins",
			`agentConfig: {nodeLabels: [a=1], kubelet: {extraArgs: ["node-labels=a=2,b=2"]}}`, "a=1 b=2"),
		Entry("taints from a flag", `agentConfig: {kubelet: {extraArgs: ["register-with-taints=b:NoSchedule"]}}`,
			"b=:NoSchedule"),
		Entry("taints from both places, with a warning",
			`agentConfig: {nodeTaints: ["a:NoSchedule"], kubelet: {extraArgs: ["register-with-taints=b:NoSchedule"]}}`,
			"a=:NoSchedule b=:NoSchedule", "nodes will lack the taints in agentConfig.nodeTaints"),
		Entry("past a label that the node fills in",
			`agentConfig: {nodeLabels: ["host={{ ds.meta_data.hostname }}", a=1]}`, "a=1", `label "host" is skipped`),
		Entry("past values that are not valid",
			`agentConfig: {nodeLabels: ["a: b"], nodeTaints: [gpu=true], kubelet: {extraArgs: [max-pods=many]}}`, "",
			"not a valid key", "is not NoSchedule", "not a positive number"),
		Entry("past a value that follows a space", `agentConfig: {kubelet: {extraArgs: [v=2, --max-pods 150]}}`, "",
			"extraArgs[1] is skipped"),
		Entry("no configuration file", `agentConfig: {kubelet: {extraArgs: [config=/etc/rancher/rke2/kubelet.yaml]}}`, "",
			"configuration file is not read"),
	)
},
	Entry(nil, "RKE2Config", "v1beta1", "{%s}"),
	Entry(nil, "RKE2Config", "v1beta2", "{%s}"),
	Entry(nil, "RKE2ConfigTemplate", "v1beta1", "{template: {spec: {%s}}}"),
	Entry(nil, "RKE2ConfigTemplate", "v1beta2", "{template: {spec: {%s}}}"),
)
