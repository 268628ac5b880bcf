package e2e

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/nodetemplate"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const gpuPod = `{nodeSelector: {team: ml}, tolerations: [{key: gpu, operator: Exists}],
  containers: [{name: train, image: train, resources: {limits: {nvidia.com/gpu: 1, ephemeral-storage: 80Gi, cpu: 3, ` +
	`memory: 12Gi}}}]}`

var gpuPool = testbed.PoolSpec{
	Infrastructure: "awsLaunchTemplate: {instanceType: g4dn.xlarge, rootVolume: {size: 100}}",
	Bootstrap: `joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: "team=ml, ` +
		`host={{ ds.meta_data.hostname }},"},
	  {name: register-with-taints, value: ` +
		`"gpu:NoSchedule,node.cilium.io/agent-not-ready=true:NoExecute,example.com/warming:NoSchedule"}]}}`,
}

// This runs the real cluster-autoscaler when CLUSTER_AUTOSCALER_BIN names one.
var _ = Describe("Waking from zero", Label("real-scaler"), slow, func() {
	BeforeEach(func() { cluster.Scalers.UseRealScalers() })

	It("publishes all that a pod with a GPU, a disk, a label and a toleration asks for", func() {
		applyProfile("default", "{clusterAutoscaler: {scanInterval: 1s, startupTaints: [example.com/warming]}}")
		pool := addPool("gpu", 0, gpuPool)
		version := must(pool.LaunchTemplateVersion(ctx))
		b := bindReady(pool, "clusterAutoscaler: {priority: 10, scaleDownUnneededTime: 5m}")

		Expect(cluster.AddPendingPod(ctx, "train", gpuPod)).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(1))

		var pod corev1.Pod
		Expect(cluster.Workload.Get(ctx, client.ObjectKey{Namespace: "default", Name: "train"}, &pod)).To(Succeed())
		group := must(pool.Group(ctx))
		for _, node := range []*corev1.Node{
			nodetemplate.FromAWSTags(group.Tags), nodetemplate.FromAnnotations(must(annotationsOf(pool)())),
		} {
			Expect(nodetemplate.Fits(&pod, node)).To(BeTrue())
			Expect(node.Spec.Taints).To(ConsistOf(corev1.Taint{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}))
			Expect(node.Status.Allocatable.StorageEphemeral().String()).To(Equal("100Gi"))
		}
		for _, tag := range group.Raw.Tags {
			if strings.HasPrefix(*tag.Key, templateAt) {
				Expect(tag.PropagateAtLaunch).To(HaveValue(BeFalse()))
			}
		}
		Expect(group.Tags).To(HaveKeyWithValue(templateAt+"autoscaling-options/scaledownunneededtime", "5m"))
		Expect(autoscalerArgs()).
			To(ContainElements("--startup-taint=node.cilium.io/agent-not-ready", "--startup-taint=example.com/warming"))
		Expect(pool.LaunchTemplateVersion(ctx)).To(Equal(version))
		Expect(must(b.status()).Capacity).To(And(
			HaveField("Sources.Resources", HaveKeyWithValue(corev1.ResourceName("nvidia.com/gpu"), v1alpha1.SourceMachineType)),
			HaveField("Sources.Labels", HaveKeyWithValue("team", v1alpha1.SourceBootstrap)),
			HaveField("Notes", ConsistOf(ContainSubstring(`label "host" is skipped`),
				ContainSubstring("k8s.amazonaws.com/accelerator")))))
	})
})
