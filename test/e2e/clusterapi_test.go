package e2e

import (
	"encoding/json"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/openstackserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("ClusterAPI mode", func() {
	addDeployment := func(name, kind, body string, specs ...testbed.PoolSpec) *testbed.Pool {
		GinkgoHelper()
		return must(cluster.AddPoolOf(ctx, "MachineDeployment", name, kind, body, append(specs, testbed.PoolSpec{})[0]))
	}
	bindDeployment := func(name string, extra ...string) binding {
		return apply(name, append([]string{
			"poolRef: {kind: MachineDeployment, name: " + name + "}", "scaler: cluster-autoscaler", bounded,
		}, extra...)...)
	}
	// Its AWSMachines are paused, so that CAPA starts no instance.
	awsTemplate := func(instanceType, image string) string {
		return `spec: {template: {metadata: {annotations: {cluster.x-k8s.io/paused: ""}}, spec: {instanceType: ` +
			instanceType +
			", rootVolume: {size: 60}, ami: {id: " + image + "}}}}"
	}

	It("serves a MachineDeployment with an AWSMachineTemplate from the management cluster, and no other pool", Label(
		"real-scaler"), func() {
		cluster.Scalers.UseRealScalers()
		applyProfile("default", "{clusterAutoscaler: {scanInterval: 1s}}")
		addDeployment("unbound", "AWSMachineTemplate", awsTemplate("m5.large", testbed.LinuxImage))
		pool := addDeployment("arm", "AWSMachineTemplate", awsTemplate("m6g.xlarge", testbed.ArmImage), testbed.PoolSpec{
			Pool: "spec: {template: {metadata: {labels: {node-role.kubernetes.io/arm: ''}}, spec: {failureDomain: us-east-1a}}}",
		})
		b := bindDeployment("arm", "clusterAutoscaler: {scaleDownUnneededTime: 20m}")
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(b.status()).To(HaveField("Mode", v1alpha1.ModeClusterAPI))
		Expect(annotationsOf(pool)()).
			To(And(Not(HaveKey(mark)), HaveKeyWithValue(maxSize, "10"), HaveKeyWithValue(capacity+"memory", "16Gi"),
				HaveKeyWithValue("cluster.x-k8s.io/autoscaling-options-scaledownunneededtime", "20m"),
				HaveKeyWithValue(capacity+"labels",
					HavePrefix("kubernetes.io/arch=arm64,kubernetes.io/os=linux,node-role.kubernetes.io/arm="))))
		Expect(managementReleases()).To(ConsistOf(HaveField("Name", cluster.Name+"-cluster-autoscaler")))
		Expect(releases()).To(BeEmpty())
		for request, allowed := range map[[2]string]bool{
			{"patch", "machinedeployments/arm"}: true, {"patch", "machinedeployments/unbound"}: false,
		} {
			answer, _ := bed.Management.Run(ctx, "kubectl", "auth", "can-i", request[0], request[1], "--subresource=scale", "-n",
				cluster.Name,
				"--as=system:serviceaccount:"+cluster.Name+":"+cluster.Name+"-cluster-autoscaler")
			Expect(answer).To(HavePrefix(map[bool]string{true: "yes", false: "no"}[allowed]))
		}
		Expect(bed.Management.Run(ctx, "kubectl", "auth", "can-i", "watch", "awsmachinetemplates", "-n", cluster.Name,
			"--as=system:serviceaccount:"+cluster.Name+":"+cluster.Name+"-cluster-autoscaler")).To(HavePrefix("yes"))

		Expect(cluster.AddPendingPod(ctx, "build",
			`{nodeSelector: {kubernetes.io/arch: arm64, topology.kubernetes.io/zone: us-east-1a},
      containers: [{name: c, image: c, resources: {requests: {ephemeral-storage: 50Gi}}}]}`)).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(1))

		By("after a rollout to a new template")
		Expect(bed.Management.ApplyInfrastructure(ctx, "AWSMachineTemplate", cluster.Name, "bigger",
			awsTemplate("m6g.2xlarge", testbed.ArmImage))).To(Succeed())
		Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {template: {spec: {infrastructureRef: {name: bigger}}}}")).
			To(Succeed())
		Eventually(annotationsOf(pool)).Should(HaveKeyWithValue(capacity+"memory", "32Gi"))

		b.deleteAndWait()
		Expect(managementReleases()).To(BeEmpty())
		Expect(bed.Management.Run(ctx, "kubectl", "get", "roles,rolebindings", "-n", cluster.Name, "-o", "name")).
			To(BeEmpty())
		Expect(pool.Get(ctx)).To(And(HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(1))),
			HaveField("Labels", Not(HaveKey(v1alpha1.PoolLabel))),
			HaveField("Annotations", Not(HaveKey(MatchRegexp("capacity|autoscaling-options|scalerbinding"))))))
	})

	It("keeps an autoscaler before 1.35 from shrinking a MachineDeployment that is rolling out", Label("matrix"), func() {
		pool := must(cluster.AddWorkers(ctx, "MachineDeployment", "ml"))
		Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {replicas: 2}")).To(Succeed())
		b := bindDeployment("ml")
		Eventually(b.ready).Should(beTrue("Ready"))
		Eventually(pool.Nodes).Should(HaveLen(2))
		// The hook keeps the old Machines, and so the rollout, from ending.
		hook := func(value string) {
			GinkgoHelper()
			// kubectl fails when a Machine goes between its list and its patch.
			Eventually(func() (string, error) {
				return bed.Management.Run(ctx, "kubectl", "annotate", "machines", "--all", "--overwrite", "-n", cluster.Name,
					"pre-drain.delete.hook.machine.cluster.x-k8s.io/test"+value)
			}).Should(ContainSubstring("annotated"))
		}
		hook("=hold")
		Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {template: {spec: {version: v1.34.4}}}")).To(Succeed())
		Eventually(annotationsOf(pool)).Should(HaveKeyWithValue(minSize, "2"))
		Expect(cluster.Scalers.Starts()).To(Equal(1))

		By("also until its successor works")
		cluster.Scalers.FailProbes(true)
		applyProfile("default", "{clusterAutoscaler: {image: 'registry.test/cluster-autoscaler:v1.35.2'}}")
		Eventually(cluster.Scalers.Starts).Should(Equal(2))
		Consistently(annotationsOf(pool)).Should(HaveKeyWithValue(minSize, "2"))
		cluster.Scalers.FailProbes(false)
		Eventually(annotationsOf(pool)).Should(HaveKeyWithValue(minSize, "0"))
		applyProfile("default", "{clusterAutoscaler: {scanInterval: 10s}}")
		Eventually(annotationsOf(pool)).Should(HaveKeyWithValue(minSize, "2"))
		hook("-")
		Eventually(annotationsOf(pool)).Should(HaveKeyWithValue(minSize, "0"))
	})

	DescribeTable("is bound, upgraded and unbound by an operator that dies at each write", Label("matrix", "faults"),
		func(lands bool) {
			const template = "{spec: {}, status: {capacity: {cpu: 8, memory: 32Gi}}}"
			pool := addDeployment("web", "ExampleMachineTemplate", template, testbed.PoolSpec{Replicas: new(int32(3))})
			addDeployment("batch", "ExampleMachineTemplate", template)
			survive := cutOffAtEachWrite(lands, keepsReplicas(pool))
			web := bindDeployment("web")
			Expect(survive(web.isReady)).To(ContainElements(
				MatchRegexp("machinedeployments/web .*"+v1alpha1.PoolLabel), MatchRegexp("POST .*secrets pending-install"),
				MatchRegexp("/roles/")))

			Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {replicas: 5}")).To(Succeed())
			batch := bindDeployment("batch")
			Expect(survive(batch.isReady)).To(ContainElement(MatchRegexp("POST .*secrets pending-upgrade")))
			Eventually(managementReleases).Should(ConsistOf(HaveField("Status", "deployed")))

			web.delete()
			batch.delete()
			Expect(survive(func(g Gomega) {
				web.isGone(g)
				batch.isGone(g)
			})).To(ContainElements(MatchRegexp("PUT .*secrets.* uninstalling"),
				MatchRegexp("machinedeployments/web .*"+v1alpha1.ClaimAnnotation+`":null`)))
			Expect(pool.Get(ctx)).To(And(HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(5))),
				HaveField("Labels", Not(HaveKey(v1alpha1.PoolLabel))),
				HaveField("Annotations", Not(HaveKey(MatchRegexp("capacity|scalerbinding|"+mark))))))
			expectNoScalerLeft("cluster-autoscaler")
		}, bothSides)

	It("describes each provider's template", func() {
		By("an AzureMachineTemplate from its SKU")
		useAzure()
		pool := addDeployment("azure", "AzureMachineTemplate", "spec: {template: {spec: {"+azureMachine+"}}}")
		Eventually(bindDeployment("azure").ready).Should(beTrue("Ready"))
		Expect(annotationsOf(pool)()).
			To(And(HaveKeyWithValue(capacity+"memory", "224Gi"), HaveKeyWithValue(capacity+"ephemeral-disk", "100Gi")))

		By("an OpenStackMachineTemplate from its flavor and image")
		openstack := openstackserver.Start()
		DeferCleanup(openstack.Close)
		applyKeys(string(must(json.Marshal(openstack.Secret()))))
		Expect(cluster.UseInfrastructure(ctx, "OpenStackCluster", "spec: {identityRef: {name: keys, cloudName: openstack}}")).
			To(Succeed())
		pool = addDeployment("openstack", "OpenStackMachineTemplate",
			"spec: {template: {spec: {flavor: gpu, image: {filter: {name: ubuntu-arm}}, rootVolume: "+
				"{sizeGiB: 70}}}}")
		openstack.Refuse("nova", http.StatusForbidden)
		b := bindDeployment("openstack")
		Eventually(b.ready).Should(beFalse("CloudUnavailable", "Nova", "HTTP 403"))
		openstack.Refuse("nova", 0)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(annotationsOf(pool)()).
			To(And(HaveKeyWithValue(capacity+"cpu", "16"), HaveKeyWithValue(capacity+"gpu-count", "2"),
				HaveKeyWithValue(capacity+"ephemeral-disk", "70Gi"),
				HaveKeyWithValue(capacity+"labels", HavePrefix("kubernetes.io/arch=arm64"))))
	})
})

var _ = It("A ClusterClass pool is found by its entry, and bound once that has no replicas", func() {
	pool := addPool("workers-x7k2p", 2,
		testbed.PoolSpec{Pool: "metadata: {labels: {topology.cluster.x-k8s.io/pool-name: workers}}"})
	// There is no such class, so Cluster API's topology controller leaves the pool alone.
	setTopology := func(replicas string) {
		GinkgoHelper()
		Expect(bed.Management.Merge(ctx, cluster.Object(), "metadata: {labels: {"+testbed.UncheckedLabel+": ''}}")).
			To(Succeed())
		Expect(bed.Management.Merge(ctx, cluster.Object(), "spec: {topology: {classRef: {name: none}, version: v1.34.3, "+
			"workers: {machinePools: [{class: c, name: workers"+replicas+"}]}}}")).To(Succeed())
	}
	setTopology(", replicas: 2")
	b := apply("workers", "poolRef: {clusterName: "+cluster.Name+", topologyName: workers}",
		"scaler: cluster-autoscaler", bounded)
	Eventually(b.ready).Should(beFalse("TopologySetsReplicas", "itself the annotations"))
	Expect(annotationsOf(pool)()).NotTo(HaveKey(v1alpha1.ClaimAnnotation))

	setTopology("")
	Eventually(b.ready).Should(beTrue("Ready"))
	Expect(b.status()).To(HaveField("Pool.Name", pool.Name))
	Eventually(bindAs("by-name", pool.Name).ready).Should(beFalse("PoolAlreadyBound"))

	setTopology(", replicas: 2")
	Eventually(b.ready).Should(beFalse("TopologySetsReplicas"))
	b.delete()
	Eventually(b.ready).Should(beFalse("TopologySetsReplicas", "stays marked"))
})
