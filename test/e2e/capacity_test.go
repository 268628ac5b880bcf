package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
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

// These specs run the real cluster-autoscaler when CLUSTER_AUTOSCALER_BIN names one.
var _ = Describe("Waking from zero", Label("real-scaler"), func() {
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
			HaveField("Notes", ConsistOf(ContainSubstring(`label "host" is skipped`)))))
	})

	It("gets a changed shape to an autoscaler that is already running", func() {
		applyProfile("default", "{clusterAutoscaler: {scanInterval: 1s}}")
		pool := addPool("web", 0)
		b := bindReady(pool)
		Expect(cluster.AddPendingPod(ctx, "dongle",
			"{containers: [{name: c, image: c, resources: {limits: {example.com/dongle: 1}}}]}")).To(Succeed())
		Consistently(sizeOf(pool)).Should(BeZero())

		b.edit("capacity: {resources: {example.com/dongle: 2}}")
		Eventually(replicasOf(pool)).Should(Equal(1))
		Eventually(cluster.Scalers.Starts).Should(Equal(2))
	})
})

var _ = Describe("Capacity", func() {
	It("is what a node really offers once one has been seen, until the machine type changes", func() {
		pool := addPool("gpu", 1, gpuPool)
		b := bindReady(pool)
		nodes := must(pool.RegisterNodes(ctx, func(node *corev1.Node) {
			node.Status.Allocatable[corev1.ResourceMemory] = resource.MustParse("15000Mi")
			node.Status.Allocatable["nvidia.com/gpu"] = resource.MustParse("0")
			node.Spec.Taints = []corev1.Taint{
				{Key: "aws-node-termination-handler/spot-itn", Effect: corev1.TaintEffectNoSchedule},
			}
		}))
		observed := And(HaveKeyWithValue(templateAt+"resources/memory", "15000Mi"),
			HaveKeyWithValue(templateAt+"resources/nvidia.com/gpu", "1"),
			Not(HaveKey(ContainSubstring("spot-itn"))))
		Eventually(tagsOf(pool)).Should(observed)
		Expect(cluster.Scalers.Starts()).To(Equal(1), "the autoscaler has seen that node itself")

		By("with the pool empty and the operator restarted")
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 0)).To(Succeed())
		Expect(client.IgnoreNotFound(cluster.Workload.Delete(ctx, testbed.Object("v1", "Node", "", nodes[0])))).To(Succeed())
		startOperator()
		Consistently(tagsOf(pool)).Should(observed)
		Expect(must(b.status()).Capacity.Sources.Resources).
			To(HaveKeyWithValue(corev1.ResourceMemory, v1alpha1.SourceObserved))

		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "spec: {awsLaunchTemplate: {instanceType: m5.2xlarge}}")).
			To(Succeed())
		Eventually(tagsOf(pool)).Should(And(HaveKeyWithValue(templateAt+"resources/memory", "32Gi"),
			Not(HaveKey(templateAt+"resources/nvidia.com/gpu"))))
		Eventually(annotationsOf(pool)).ShouldNot(HaveKey(capacity + "gpu-count"))
		Eventually(cluster.Scalers.Starts).Should(Equal(2))
	})

	It("comes from the image that CAPA's own lookup found", func() {
		pool := addPool("win", 0, testbed.PoolSpec{
			Infrastructure: "awsLaunchTemplate: {ami: null, imageLookupBaseOS: windows-2022}",
		})
		bindReady(pool)
		Eventually(tagsOf(pool)).Should(And(
			HaveKeyWithValue(templateAt+"label/kubernetes.io/os", "windows"),
			HaveKeyWithValue(templateAt+"resources/ephemeral-storage", "15Gi")))

		By("even when CAPA's status is lost")
		pauseProvider(pool)
		awaitReads(3)
		changes := changesSince()
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(),
			"status: {launchTemplateID: null, launchTemplateVersion: null}")).To(Succeed())
		Consistently(changes).Should(BeEmpty())
	})

	It("is never guessed for an unknown machine type, and the pool keeps its place", func() {
		pool := addPool("web", 1)
		b := bindReady(pool)
		pauseProvider(pool)
		tags := must(tagsOf(pool)())
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "spec: {awsLaunchTemplate: {instanceType: z9.future}}")).
			To(Succeed())
		Eventually(b.ready).Should(beFalse("UnknownMachineType", "z9.future", "spec.capacity.resources"))
		Expect(tagsOf(pool)()).To(Equal(tags))
		Expect(scaledGroups()).To(ConsistOf("0:10:web"))

		b.edit("capacity: {resources: {cpu: 12, memory: 48Gi}}")
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(tagsOf(pool)()).To(HaveKeyWithValue(templateAt+"resources/cpu", "12"))
	})

	It("repairs its own tags, never touches others', and names those that do not fit", func() {
		pool := addPool("web", 0)
		theirs := map[string]string{templateAt + "resources/ephemeral-storage": "90G", templateAt + "label/theirs": "yes"}
		Expect(bed.AWS.Tag(ctx, pool.GroupName, theirs)).To(Succeed())
		before := must(tagsOf(pool)())
		b := bindReady(pool)
		Expect(b.condition(v1alpha1.ConditionCapacityPublished)()).
			To(beTrue("PartlyPublished", "resources/ephemeral-storage"))

		Expect(bed.AWS.Tag(ctx, pool.GroupName, map[string]string{templateAt + "resources/cpu": "99"})).To(Succeed())
		Eventually(tagsOf(pool)).Should(HaveKeyWithValue(templateAt+"resources/cpu", "2"))

		long := strings.Repeat("a", 60) + ".example.com/" + strings.Repeat("b", 30)
		labels := long + ": x"
		for i := range 45 {
			labels += fmt.Sprintf(", l%02d: x", i)
		}
		b.edit("capacity: {labels: {" + labels + "}}")
		Eventually(b.ready).Should(beFalse("TagLimitExceeded", long, "label/l44"))
		Expect(tagsOf(pool)()).To(HaveLen(50))

		b.deleteAndWait()
		Expect(tagsOf(pool)()).To(Equal(before))
	})
})
