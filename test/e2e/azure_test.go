package e2e

import (
	"maps"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const bounded = "minReplicas: 0\n  maxReplicas: 10"

// useAzure makes the spec's cluster an Azure one, whose resource group has capitals in its name.
func useAzure() (resourceGroup string) {
	GinkgoHelper()
	applyKeys("{clientSecret: " + azureserver.Secret + ", ARM_TENANT_ID: t, ARM_CLIENT_ID: c, ARM_CLIENT_SECRET: s}")
	Expect(bed.Management.ApplyInfrastructure(ctx, "AzureClusterIdentity", cluster.Name, "capz",
		"spec: {type: ServicePrincipal, tenantID: tenant, "+
			"clientID: capz, allowedNamespaces: {}, clientSecret: {name: keys, namespace: "+cluster.Name+"}}")).To(Succeed())
	Expect(cluster.UseInfrastructure(ctx, "AzureCluster",
		"spec: {subscriptionID: sub, location: westeurope, resourceGroup: RG-"+cluster.Name+
			", identityRef: {kind: AzureClusterIdentity, name: capz}}")).To(Succeed())
	return "RG-" + cluster.Name
}

const azureMachine = "vmSize: Standard_NC12s_v3, osDisk: {osType: Linux, diskSizeGB: 100}"

// addScaleSet makes a pool whose scale set Azure spells with a capital.
func addScaleSet(resourceGroup, name string, size int32) (pool *testbed.Pool, id string) {
	GinkgoHelper()
	bed.Azure().With(resourceGroup, "Set-"+name, func(set *azureserver.ScaleSet) {
		set.Capacity, set.Zones, set.Tags["owner"], id = int64(size), []string{"2"}, "capz", set.ID()
	})
	providerID := "azure://" + strings.NewReplacer(resourceGroup, strings.ToLower(resourceGroup), "Set-", "set-").
		Replace(id)
	return must(cluster.AddPoolOf(ctx, "MachinePool", name, "AzureMachinePool",
		"spec: {location: westeurope, providerID: '"+providerID+"', template: {"+azureMachine+"}}",
		testbed.PoolSpec{Replicas: &size})), id
}

func tagsOn(resourceGroup, scaleSet string) (tags map[string]string) {
	bed.Azure().With(resourceGroup, scaleSet, func(set *azureserver.ScaleSet) { tags = maps.Clone(set.Tags) })
	return tags
}

var _ = Describe("An Azure scale set", Label("matrix"), func() {
	const tagAt = "k8s.io_cluster-autoscaler_node-template_"

	It("is woken, mirrored, kept tagged and handed back", func() {
		group := useAzure()
		applyProfile("default", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
		pool, id := addScaleSet(group, "gpu", 0)
		with := func(use func(*azureserver.ScaleSet)) { bed.Azure().With(group, "Set-gpu", use) }
		tags := func() map[string]string { return tagsOn(group, "Set-gpu") }
		b := bind(pool, "maxReplicas: 10")
		Eventually(b.ready).Should(beFalse("BoundsRequired", "spec.minReplicas"))
		b.edit("minReplicas: 0, capacity: {labels: {example.com/team_name: ml}}")
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(scaledGroups()).To(ConsistOf("0:10:Set-gpu"))
		Expect(must(autoscaler()).Spec.Template.Spec.Containers[0].Env).
			To(ContainElement(corev1.EnvVar{Name: "ARM_RESOURCE_GROUP", Value: group}))
		published := And(HaveKeyWithValue(tagAt+"resources_nvidia.com_gpu", "2"),
			HaveKeyWithValue(tagAt+"label_example.com_team~2name", "ml"),
			HaveKeyWithValue(tagAt+"label_topology.kubernetes.io_zone", "westeurope-2"), HaveKeyWithValue("owner", "capz"))
		Expect(tags()).To(published)

		Expect(cluster.AddPendingPod(ctx, "train", `{nodeSelector: {example.com/team_name: ml},
      containers: [{name: c, image: c, resources: {limits: {nvidia.com/gpu: 2, ephemeral-storage: 80Gi}}}]}`)).
			To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(1))

		By("after CAPZ has erased the tags, and through Azure's refusals")
		with(func(set *azureserver.ScaleSet) {
			set.Tags, set.Capacity, set.Deleting = map[string]string{"owner": "capz"}, 6, []int{1}
		})
		Eventually(tags).Should(published)
		Eventually(replicasOf(pool)).Should(Equal(6))
		for mention, fault := range map[string]azureserver.Fault{
			"HTTP 429":            azureserver.Refuse(http.StatusTooManyRequests, "Throttled"),
			"AuthorizationFailed": azureserver.Refuse(http.StatusForbidden, "AuthorizationFailed"),
			"does not list":       azureserver.Refuse(http.StatusNotFound, "ResourceGroupNotFound"),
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

	DescribeTable("is bound, upgraded and unbound by an operator that dies at each write", Label("faults"),
		func(lands bool) {
			group := useAzure()
			applyProfile("default", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
			pool, _ := addScaleSet(group, "web", 3)
			survive := cutOffAtEachWrite(lands, keepsReplicas(pool))
			b := bind(pool, bounded)
			Expect(survive(b.isReady)).To(ContainElement(HaveSuffix("/tags/default")))

			bed.Azure().With(group, "Set-web", func(set *azureserver.ScaleSet) { set.Capacity = 5 })
			b.edit("maxReplicas: 8")
			Expect(survive(func(g Gomega) {
				b.isReady(g)
				g.Expect(scaledGroups()).To(ConsistOf("0:8:Set-web"))
			})).To(ContainElement(MatchRegexp("POST .*secrets pending-upgrade")))

			b.delete()
			Expect(survive(b.isGone)).To(ContainElement(HaveSuffix("/tags/default")))
			Expect(tagsOn(group, "Set-web")).To(Equal(map[string]string{"owner": "capz"}))
			Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
			Expect(replicasOf(pool)()).To(Equal(5))
			expectNoScalerLeft("cluster-autoscaler")
		}, bothSides)
})
