package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const bounded = "minReplicas: 0\n  maxReplicas: 10"

// useAzure makes the spec's cluster an Azure one, whose resource group has capitals in its name.
func useAzure() (resourceGroup string) {
	GinkgoHelper()
	applyKeys("{clientSecret: " + azureserver.Secret + ", ARM_TENANT_ID: t, ARM_CLIENT_ID: c, ARM_CLIENT_SECRET: s}")
	Expect(bed.Management.ApplyInfrastructure(ctx, "AzureClusterIdentity", cluster.Name, "capz", "spec: {type: ServicePrincipal, tenantID: tenant, "+
		"clientID: capz, allowedNamespaces: {}, clientSecret: {name: keys, namespace: "+cluster.Name+"}}")).To(Succeed())
	Expect(cluster.UseInfrastructure(ctx, "AzureCluster",
		"spec: {subscriptionID: sub, location: westeurope, resourceGroup: RG-"+cluster.Name+", identityRef: {kind: AzureClusterIdentity, name: capz}}")).To(Succeed())
	return "RG-" + cluster.Name
}

const azureMachine = "vmSize: Standard_NC12s_v3, osDisk: {osType: Linux, diskSizeGB: 100}"

// addScaleSet makes a pool whose scale set Azure spells with a capital.
func addScaleSet(resourceGroup, name string, size int32) (pool *testbed.Pool, id string) {
	GinkgoHelper()
	bed.Azure().With(resourceGroup, "Set-"+name, func(set *azureserver.ScaleSet) {
		set.Capacity, set.Zones, set.Tags["owner"], id = int64(size), []string{"2"}, "capz", set.ID()
	})
	providerID := "azure://" + strings.NewReplacer(resourceGroup, strings.ToLower(resourceGroup), "Set-", "set-").Replace(id)
	return must(cluster.AddPoolOf(ctx, "MachinePool", name, "AzureMachinePool",
		"spec: {location: westeurope, providerID: '"+providerID+"', template: {"+azureMachine+"}}", testbed.PoolSpec{Replicas: &size})), id
}

var _ = Describe("An Azure scale set", func() {
	const tagAt = "k8s.io_cluster-autoscaler_node-template_"

	It("is woken, mirrored, kept tagged and handed back", func() {
		group := useAzure()
		applyProfile("default", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
		pool, id := addScaleSet(group, "gpu", 0)
		with := func(use func(*azureserver.ScaleSet)) { bed.Azure().With(group, "Set-gpu", use) }
		tags := func() (copied map[string]string) {
			with(func(set *azureserver.ScaleSet) { copied = maps.Clone(set.Tags) })
			return copied
		}
		b := bind(pool, "maxReplicas: 10")
		Eventually(b.ready).Should(beFalse("BoundsRequired", "spec.minReplicas"))
		b.edit("minReplicas: 0, capacity: {labels: {example.com/team_name: ml}}")
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(scaledGroups()).To(ConsistOf("0:10:Set-gpu"))
		Expect(must(autoscaler()).Spec.Template.Spec.Containers[0].Env).To(ContainElement(corev1.EnvVar{Name: "ARM_RESOURCE_GROUP", Value: group}))
		published := And(HaveKeyWithValue(tagAt+"resources_nvidia.com_gpu", "2"), HaveKeyWithValue(tagAt+"label_example.com_team~2name", "ml"),
			HaveKeyWithValue(tagAt+"label_topology.kubernetes.io_zone", "westeurope-2"), HaveKeyWithValue("owner", "capz"))
		Expect(tags()).To(published)

		Expect(cluster.AddPendingPod(ctx, "train", `{nodeSelector: {example.com/team_name: ml},
      containers: [{name: c, image: c, resources: {limits: {nvidia.com/gpu: 2, ephemeral-storage: 80Gi}}}]}`)).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(1))

		By("after CAPZ has erased the tags, and through Azure's refusals")
		with(func(set *azureserver.ScaleSet) {
			set.Tags, set.Capacity, set.Deleting = map[string]string{"owner": "capz"}, 6, []int{1}
		})
		Eventually(tags).Should(published)
		Eventually(replicasOf(pool)).Should(Equal(6))
		for mention, fault := range map[string]azureserver.Fault{
			"HTTP 429": azureserver.Refuse(http.StatusTooManyRequests, "Throttled"), "AuthorizationFailed": azureserver.Refuse(http.StatusForbidden, "AuthorizationFailed"),
			"does not list": azureserver.Refuse(http.StatusNotFound, "ResourceGroupNotFound"),
		} {
			bed.Azure().Inject(fault)
			Eventually(b.ready).Should(beFalse("CloudUnavailable", mention))
			Expect(replicasOf(pool)()).To(Equal(6))
		}
		bed.Azure().Inject(nil)
		Eventually(b.ready).Should(beTrue("Ready"))

		for _, number := range []string{"0", "1"} {
			Expect(cluster.AddNode(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "vm" + number},
				Spec: corev1.NodeSpec{ProviderID: "azure://" + strings.ToLower(id) + "/virtualMachines/" + number}})).To(Succeed())
			editNode("vm"+number, beingRemoved)
		}
		b.deleteAndWait()
		Expect(nodeSpec("vm0")()).To(beSchedulable)
		Expect(nodeSpec("vm1")()).NotTo(beSchedulable, "that one is being deleted")
		Expect(tags()).To(Equal(map[string]string{"owner": "capz"}))
		Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
		Expect(replicasOf(pool)()).To(Equal(6))
	})

	It("conflicts with another resource group or mode, and can have ClusterAPI mode instead", func() {
		group := useAzure()
		first, _ := addScaleSet(group, "first", 1)
		elsewhere, _ := addScaleSet("elsewhere-"+cluster.Name, "elsewhere", 1)
		b := bindReady(first, bounded)
		other := bind(elsewhere, bounded)
		Eventually(other.ready).Should(beFalse("ScalerConflict", "resource group "+group))
		other.deleteAndWait()
		Eventually(apply("spot", "poolRef: {name: elsewhere}", "scaler: spot", "spot: {import: true}").ready).
			Should(beFalse("UnsupportedPool", "(mode Cloud) or cluster-autoscaler (mode ClusterAPI)"))

		other = bind(elsewhere, bounded, "mode: ClusterAPI")
		Eventually(other.ready).Should(beFalse("ScalerConflict", "same mode"))
		b.deleteAndWait()
		Eventually(other.ready).Should(beTrue("Ready"))
		Expect(annotationsOf(elsewhere)()).To(And(Not(HaveKey(mark)), HaveKeyWithValue(capacity+"gpu-count", "2")))
		Expect(releases()).To(BeEmpty())
		Expect(managementReleases()).To(HaveLen(1))
	})
})

var _ = Describe("AKS's own autoscaler", func() {
	bindAKS := func(name string, extra ...string) binding {
		return apply(name, append([]string{"poolRef: {name: " + name + "}", "scaler: aks"}, extra...)...)
	}
	specOf := func(pool *testbed.Pool) func() (string, error) {
		return func() (string, error) {
			object := pool.Infrastructure()
			err := bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object)
			return fmt.Sprint(object.Object["spec"]), err
		}
	}
	// report plays CAPZ, which marks the pool and copies the count once autoscaling is on.
	report := func(pool *testbed.Pool, count, replicas int) {
		GinkgoHelper()
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), fmt.Sprintf("status: {ready: true, replicas: %d}", count))).To(Succeed())
		Expect(bed.Management.Merge(ctx, pool.Object(), fmt.Sprintf("{metadata: {annotations: {%s: aks}}, spec: {replicas: %d}}", mark, replicas))).To(Succeed())
	}

	addAgents := func(pool string, count int) {
		GinkgoHelper()
		for i := range count {
			node := metav1.ObjectMeta{Name: fmt.Sprint("agent", i), Labels: map[string]string{"kubernetes.azure.com/agentpool": pool}}
			Expect(cluster.AddNode(ctx, &corev1.Node{ObjectMeta: node})).To(Succeed())
		}
	}

	DescribeTable("is turned on with the bounds, and off again at the size that the pool has", func(kind, spec, on, off string) {
		pool := must(cluster.AddPoolOf(ctx, "MachinePool", "system", kind, "spec: "+spec, testbed.PoolSpec{Replicas: new(int32(3))}))
		untouched := must(specOf(pool)())
		autoscaled := bindAs("autoscaled", "system", bounded)
		Eventually(autoscaled.ready).Should(beFalse("UnsupportedPool", "with aks"))
		autoscaled.deleteAndWait()
		b := bindAKS("system", bounded)
		Eventually(b.ready).Should(beFalse("BoundsOutOfRange", "system pool"))
		Expect(specOf(pool)()).To(Equal(untouched))

		b.edit("minReplicas: 4")
		Eventually(b.ready).Should(beFalse("WaitingForProvider", "fewer replicas than minReplicas"))
		b.edit("minReplicas: 1")
		Eventually(b.ready).Should(beFalse("WaitingForProvider", "not confirmed"))
		Eventually(specOf(pool)).Should(ContainSubstring(on, 10))
		Expect(annotationsOf(pool)()).NotTo(HaveKey(mark), "that is CAPZ's to set")
		report(pool, 7, 7)
		Eventually(b.ready).Should(beTrue("Ready"))

		b.edit("maxReplicas: 4")
		Eventually(b.ready).Should(beTrue("AboveMaximum"))
		Eventually(specOf(pool)).Should(ContainSubstring(on, 7), "AKS would remove nodes to meet 4")

		By("and with more nodes than CAPZ has heard of")
		addAgents("system", 8)
		b.edit("maxReplicas: 10")
		Eventually(specOf(pool)).Should(ContainSubstring(on, 10))
		b.edit("maxReplicas: 5")
		Eventually(specOf(pool)).Should(ContainSubstring(on, 8))
		b.delete()
		Eventually(b.ready).Should(beFalse("WaitingForProvider", "8 nodes but 7 replicas"))
		report(pool, 8, 9)
		Eventually(b.ready).Should(beFalse("WaitingForProvider", "count is not yet in spec.replicas"))
		Expect(specOf(pool)()).To(ContainSubstring(on, 8))
		report(pool, 8, 8)
		Eventually(b.exists).Should(BeFalse())
		Expect(specOf(pool)()).To(Equal(strings.Replace(untouched, "map[mode:System]", "map["+off+"mode:System]", 1)))
		Expect(replicasOf(pool)()).To(Equal(8))
		Expect(releases()).To(BeEmpty())
	},
		Entry("AzureManagedMachinePool", "AzureManagedMachinePool", "{mode: System, sku: small}", "scaling:map[maxSize:%d minSize:1]", ""),
		Entry("AzureASOManagedMachinePool", "AzureASOManagedMachinePool", "{resources: [{kind: Other}, {kind: ManagedClustersAgentPool, spec: {mode: System}}]}",
			"enableAutoScaling:true maxCount:%d minCount:1", "enableAutoScaling:false "),
	)

	It("is refused where a topology would keep turning it off", func() {
		pool := must(cluster.AddPoolOf(ctx, "MachinePool", "owned", "AzureASOManagedMachinePool",
			"spec: {resources: [{kind: ManagedClustersAgentPool, spec: {mode: User}}]}", testbed.PoolSpec{}))
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "metadata: {labels: {topology.cluster.x-k8s.io/owned: ''}}")).To(Succeed())
		Eventually(bindAKS("owned", bounded).ready).Should(beFalse("UnsupportedPool", "in the ClusterClass"))
		Expect(specOf(pool)()).NotTo(ContainSubstring("enableAutoScaling"))
	})

	It("stays on, with its old bounds, if it was on before", func() {
		pool := must(cluster.AddPoolOf(ctx, "MachinePool", "user", "AzureManagedMachinePool", "spec: {mode: User, sku: small, scaling: {minSize: 2, maxSize: 5}}", testbed.PoolSpec{}))
		report(pool, 3, 3)
		b := bindAKS("user", bounded)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(specOf(pool)()).To(ContainSubstring("maxSize:10 minSize:0"))
		b.deleteAndWait()
		Expect(specOf(pool)()).To(ContainSubstring("maxSize:5 minSize:2"))
		Expect(annotationsOf(pool)()).To(HaveKeyWithValue(mark, "aks"))
	})
})
