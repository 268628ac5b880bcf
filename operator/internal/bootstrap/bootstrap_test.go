package bootstrap

import (
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("Bootstrap settings", Ordered, func() {
	const group, olderGroup = "bootstrap.cluster.x-k8s.io", "older.bootstrap.cluster.x-k8s.io"
	read := func(group, kind, name string) (capacity.Kubelet, error) {
		ref := clusterv1.ContractVersionedObjectReference{APIGroup: group, Kind: kind, Name: name}
		return Kubelet(ctx, &contract.Objects{Reader: server, Mapper: server.RESTMapper()}, "default", ref)
	}

	// The real KubeadmConfig CRD once more, in a group of its own, as a provider on the older contract would label it.
	BeforeAll(func() {
		var crd apiextensionsv1.CustomResourceDefinition
		text := suite.Must(
			os.ReadFile(testbed.Root("bin/tools/capi-source/bootstrap/kubeadm/config/crd/bases", group+"_kubeadmconfigs.yaml")))
		Expect(yaml.Unmarshal(text, &crd)).To(Succeed())
		crd.Name, crd.Spec.Group, crd.Labels = "kubeadmconfigs."+olderGroup, olderGroup, map[string]string{
			"cluster.x-k8s.io/v1beta1": "v1alpha4_v1beta1",
		}
		for i := range crd.Spec.Versions {
			crd.Spec.Versions[i].Storage = crd.Spec.Versions[i].Name == "v1beta1"
		}
		suite.Must(envtest.InstallCRDs(server.Config,
			envtest.CRDInstallOptions{CRDs: []*apiextensionsv1.CustomResourceDefinition{&crd}}))
	})

	It("are parsed once, and again when they change", func() {
		labels := func(team string) map[string]string {
			Expect(server.Manifest(ctx, "apiVersion: "+group+"/v1beta2\nkind: EKSConfig\n"+
				"metadata: {namespace: default, name: edited}\nspec: {kubeletExtraArgs: {node-labels: team="+team+"}}")).
				To(Succeed())
			return suite.Must(read(group, "EKSConfig", "edited")).Labels
		}
		first := labels("a")
		Expect(fmt.Sprintf("%p", labels("a"))).To(Equal(fmt.Sprintf("%p", first)))
		Expect(labels("b")).To(HaveKeyWithValue("team", "b"))
	})

	DescribeTable("give labels, taints and the pod limit", func(api, kind, spec string, podsFromNetwork bool) {
		name := fmt.Sprint("config-", len(spec))
		Expect(server.Manifest(ctx,
			fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {namespace: default, name: %s}\nspec: %s", api, kind, name, spec))).
			To(Succeed())
		kubelet := suite.Must(read(strings.Split(api, "/")[0], kind, name))
		Expect(kubelet.Labels).To(Equal(map[string]string{"team": "ml"}))
		Expect(kubelet.Taints).To(ConsistOf(v1alpha1.Taint{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}))
		Expect(kubelet.Resources.Pods().Value()).To(BeEquivalentTo(40))
		Expect(kubelet.PodsFromNetwork).To(Equal(podsFromNetwork))
	},
		Entry("KubeadmConfig v1beta2", group+"/v1beta2", "KubeadmConfig",
			`{joinConfiguration: {nodeRegistration: {taints: [{key: gpu, effect: NoSchedule}],
      kubeletExtraArgs: [{name: node-labels, value: team=ml}, {name: max-pods, value: "40"}]}}}`, false),
		Entry("KubeadmConfig v1beta1", olderGroup+"/v1beta1", "KubeadmConfig", `{joinConfiguration: {nodeRegistration: {
      kubeletExtraArgs: {node-labels: team=ml, register-with-taints: "gpu:NoSchedule", max-pods: "40"}}}}`, false),
		Entry("EKSConfig", group+"/v1beta2", "EKSConfig",
			`{kubeletExtraArgs: {node-labels: team=ml, register-with-taints: "gpu:NoSchedule", max-pods: "40"}}`, true),
		Entry("EKSConfig without useMaxPods", group+"/v1beta2", "EKSConfig",
			`{useMaxPods: false, kubeletExtraArgs: {node-labels: team=ml, register-with-taints: "gpu:NoSchedule", max-pods: `+
				`"40"}}`, false),
		Entry("NodeadmConfig's flags", group+"/v1beta2", "NodeadmConfig",
			`{kubelet: {config: {maxPods: 9}, flags: [--node-labels=team=ml, "--register-with-taints=gpu:NoSchedule", `+
				`--max-pods=40]}}`, true),
		Entry("NodeadmConfig's file", group+"/v1beta2", "NodeadmConfig",
			`{kubelet: {flags: [--node-labels=team=ml], config: {maxPods: 40, kubeReserved: {cpu: 1}, registerWithTaints: `+
				`[{key: gpu, effect: NoSchedule}]}}}`, true),
		Entry("KubeadmConfigTemplate", group+"/v1beta2", "KubeadmConfigTemplate",
			`{template: {spec: {joinConfiguration: {nodeRegistration: {
      taints: [{key: gpu, effect: NoSchedule}], kubeletExtraArgs: [{name: node-labels, value: team=ml}, {name: `+
				`max-pods, value: "40"}]}}}}}`, false),
		Entry("EKSConfigTemplate", group+"/v1beta2", "EKSConfigTemplate",
			`{template: {spec: {kubeletExtraArgs: {node-labels: team=ml, register-with-taints: "gpu:NoSchedule", max-pods: `+
				`"40"}}}}`, true),
		Entry("NodeadmConfigTemplate", group+"/v1beta2", "NodeadmConfigTemplate",
			`{template: {spec: {kubelet: {flags: [--node-labels=team=ml, "--register-with-taints=gpu:NoSchedule"], config: `+
				`{maxPods: 40}}}}}`, true),
	)

	It("are the defaults for a template with no spec", func() {
		Expect(server.Manifest(ctx,
			"{apiVersion: "+group+"/v1beta2, kind: EKSConfigTemplate, metadata: {namespace: default, name: bare}, spec: "+
				"{template: {}}}")).To(Succeed())
		Expect(read(group, "EKSConfigTemplate", "bare")).
			To(Equal(capacity.Kubelet{
				PodsFromNetwork: true, UsesImageConfig: true, FormerlyUnread: true, Origin: "EKSConfigTemplate bare",
			}))
	})

	It("are unknown, not empty, while the config is missing", func() {
		Expect(read(group, "KubeadmConfig", "absent")).Error().
			To(MatchError(ContainSubstring("KubeadmConfig absent does not exist")))
	})

	It("get a note when they are of a kind that is not read", func() {
		kubelet := suite.Must(read(group, "MicroK8sConfig", "web"))
		Expect(kubelet.Notes).To(ConsistOf(ContainSubstring("spec.capacity")))
		Expect(kubelet.Unread).To(ContainSubstring("MicroK8sConfig web"))
	})
})
