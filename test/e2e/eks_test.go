package e2e

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("An EKS node group", func() {
	It("is mirrored from the figure that CAPA reads, and gets advice instead of tags", func() {
		Expect(cluster.BecomeEKS(ctx)).To(Succeed())
		pool := must(cluster.AddManagedPool(ctx, "eks", "t3.small", testbed.PoolSpec{
			Replicas:       ptr.To[int32](2),
			Infrastructure: "{diskSize: 50, labels: {team: web}, taints: [{key: web, value: only, effect: no-schedule}]}",
		}))
		cloudWrites := len(bed.AWS.Front.Calls(testbed.Call.Writes))
		b := bindReady(pool)
		Expect(scaledGroups()).To(ConsistOf("0:10:" + pool.GroupName))
		Expect(annotationsOf(pool)()).To(And(HaveKeyWithValue(capacity+"taints", "web=only:NoSchedule"),
			HaveKeyWithValue(capacity+"labels", ContainSubstring("team=web")), HaveKeyWithValue(capacity+"maxPods", "11")))

		b.edit("clusterAutoscaler: {scaleDownUnneededTime: 1m}")
		Eventually(b.ready).
			Should(beFalse("TagsRequired", "spec.additionalTags of AWSManagedMachinePool eks", "replaces no node"))
		_, lines, _ := strings.Cut(must(b.ready()).Message, "\n")
		var advised map[string]string
		Expect(yaml.Unmarshal([]byte(lines), &advised)).To(Succeed())
		Expect(advised).To(Equal(map[string]string{
			templateAt + "autoscaling-options/scaledownunneededtime": "1m", templateAt + "resources/ephemeral-storage": "44Gi",
			templateAt + "resources/pods": "11", templateAt + "resources/cpu": "1930m",
			templateAt + "resources/memory": "1572Mi",
		}))
		Expect(bed.AWS.Tag(ctx, pool.GroupName, map[string]string{"by": "hand"})).To(Succeed())
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(),
			"spec: {additionalTags: "+string(must(json.Marshal(advised)))+"}")).To(Succeed())
		Expect(pool.ReconcileNodegroup(ctx)).To(Succeed())
		Expect(tagsOf(pool)()).NotTo(HaveKey("by"))
		Eventually(b.condition(v1alpha1.ConditionCapacityPublished)).Should(beTrue("Published"))

		By("having the scaler grow it to a minimum that EKS refuses until then")
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "spec: {scaling: {minSize: 3}}")).To(Succeed())
		Expect(pool.ReconcileNodegroup(ctx)).To(MatchError(ContainSubstring("InvalidParameterException")))
		Eventually(b.ready).Should(beTrue("BelowMinimum"))
		Eventually(scaledGroups).Should(ConsistOf("3:10:" + pool.GroupName))
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 3)).To(Succeed())
		Expect(pool.SetNodegroupSize(ctx, 3)).To(Succeed())
		Expect(pool.ReconcileNodegroup(ctx)).To(Succeed())
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 2)).To(MatchError(ContainSubstring("ValidationError")))

		By("saying that its object is paused")
		const paused = "metadata: {annotations: {cluster.x-k8s.io/paused: %s}}"
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), fmt.Sprintf(paused, "''"))).To(Succeed())
		Eventually(b.ready).Should(beFalse("Paused", "AWSManagedMachinePool eks"))
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), fmt.Sprintf(paused, "null"))).To(Succeed())

		By("keeping the mark while EKS lags behind its Auto Scaling group")
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 5)).To(Succeed())
		b.delete()
		Eventually(b.ready).Should(beFalse("WaitingForProvider", "EKS reports a desired size of 3", "has 5"))
		Expect(replicasOf(pool)()).To(Equal(3))
		Expect(pool.SetNodegroupSize(ctx, 5)).To(Succeed())
		Eventually(b.exists).Should(BeFalse())
		Expect(replicasOf(pool)()).To(Equal(5))
		Expect(bed.AWS.Front.Calls(testbed.Call.Writes)).To(HaveLen(cloudWrites))
	})
})

var _ = Describe("Placement in the management cluster", slow, func() {
	// rotate gives the kubeconfig Secret a new token in CAPA's layout for EKS, and revokes the one before it.
	rotate := func() {
		GinkgoHelper()
		must(cluster.Workload.Run(ctx, "kubectl", "delete", "serviceaccount", "eks", "--ignore-not-found"))
		must(cluster.Workload.Run(ctx, "kubectl", "create", "serviceaccount", "eks"))
		token := must(cluster.Workload.Token(ctx, "default", "eks"))
		Expect(cluster.SetKubeconfig(ctx, map[string][]byte{
			"value":      must(cluster.Workload.KubeconfigFor(&clientcmdapi.AuthInfo{Token: token})),
			"relative":   must(cluster.Workload.KubeconfigFor(&clientcmdapi.AuthInfo{TokenFile: "./token-file"})),
			"token-file": []byte(token),
		})).To(Succeed())
	}

	It("wakes a pool, follows EKS's rotating token, and goes when the Cluster does", Label("real-scaler"), func() {
		cluster.Scalers.UseRealScalers()
		must(cluster.Workload.Run(ctx, "kubectl", "create", "clusterrolebinding", "eks", "--clusterrole=cluster-admin",
			"--serviceaccount=default:eks"))
		rotate()
		applyProfile("default", "{placement: Management, clusterAutoscaler: {scanInterval: 1s}}")
		pool := addPool("web", 0)
		b := bindReady(pool)
		Expect(managementReleases()).To(ConsistOf(HaveField("Name", cluster.Name+"-cluster-autoscaler")))
		Expect(releases()).To(BeEmpty())
		Expect(b.status()).To(HaveField("Scaler.Placement", v1alpha1.PlacementManagement))
		Expect(cluster.Workload.Delete(ctx, testbed.Object("v1", "Node", "", "control-plane"))).To(Succeed())
		Expect(cluster.AddPendingPod(ctx, "first", "{containers: [{name: c, image: c}]}")).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(1))

		By("a new token restarts no scaler")
		pod := must(deploymentIn(bed.Management, cluster.Name, cluster.Name+"-cluster-autoscaler")).Spec.Template.Spec
		Expect(pod.Containers[0].Args).To(ContainElement("--kubeconfig=/etc/workload/relative"))
		Expect(pod.Containers[0].VolumeMounts).To(ConsistOf(HaveField("SubPath", "")))
		Expect(pod.Volumes).To(ConsistOf(HaveField("Secret.Items", BeEmpty())))
		Expect(pod.AutomountServiceAccountToken).To(HaveValue(BeFalse()))
		node := must(pool.RegisterNodes(ctx))[0]
		rotate()
		Consistently(managementReleases).WithPolling(syncPeriod).Should(ConsistOf(HaveField("Revision", "1")))
		editNode(node, beingRemoved)
		b.edit("freeze: true")
		Eventually(b.ready).Should(beFalse("Frozen"))
		Expect(nodeSpec(node)()).To(beSchedulable, "the operator works with the new token")
		Expect(managementReleases()).To(BeEmpty())
		b.edit("freeze: false")
		Eventually(b.ready).Should(beTrue("Ready"))

		By("the scaler goes with the Cluster, even if clusterctl deletes the binding first")
		const moved = `metadata: {annotations: {clusterctl.cluster.x-k8s.io/delete-for-move: ""}}`
		Expect(bed.Management.Merge(ctx, cluster.Object(), "spec: {paused: true}")).To(Succeed())
		Expect(bed.Management.Merge(ctx, b.object(), moved)).To(Succeed())
		b.deleteAndWait()
		Consistently(managementReleases, syncPeriod).Should(HaveLen(1))
		Expect(bed.Management.Merge(ctx, cluster.Object(), moved)).To(Succeed())
		Eventually(managementReleases).Should(BeEmpty())
		Expect(annotationsOf(pool)()).To(HaveKey(mark))
	})
})
