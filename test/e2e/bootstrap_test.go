package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = It("The plugin and the operator read a bootstrap template, and warn of a kind that they cannot", func() {
	addBootstrapped := func(name, kind string) {
		GinkgoHelper()
		must(cluster.AddPoolOf(ctx, "MachineDeployment", name, "ExampleMachineTemplate",
			"{spec: {}, status: {capacity: {cpu: 2, memory: 8Gi}}}",
			testbed.PoolSpec{Pool: "spec: {template: {spec: {bootstrap: {dataSecretName: null, configRef: " +
				"{apiGroup: bootstrap.cluster.x-k8s.io, kind: " + kind + ", name: " + name + "}}}}}"}))
	}
	file := func(name, more string) string {
		return bindingFile(name, "poolRef: {kind: MachineDeployment, name: "+name+"}, scaler: cluster-autoscaler, "+
			"minReplicas: 0, maxReplicas: 5"+more)
	}
	Expect(bed.Management.Manifest(ctx, "{apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3, kind: TalosConfigTemplate, "+
		"metadata: {namespace: "+cluster.Name+", name: talos}, spec: {template: {spec: {generateType: worker, "+
		"strategicPatches: ['machine: {nodeLabels: {team: video}}']}}}}")).To(Succeed())
	addBootstrapped("talos", "TalosConfigTemplate")
	addBootstrapped("other", "MicroK8sConfigTemplate")
	files, noLabels := file("talos", "")+file("other", ""), file("other", ", capacity: {labels: {}}")

	Expect(plugin("", "generate", cluster.Name)).To(HaveField("Out", ContainSubstring("name: talos")))
	Expect(plugin(files, "plan", "-f", "-")).To(And(HaveField("Out", ContainSubstring("team=video")),
		HaveField("Err", ContainSubstring("MicroK8sConfigTemplate other are not read"))))

	Expect(bed.Management.Manifest(ctx, files)).To(Succeed())
	Eventually(binding("talos").ready).Should(beTrue("Ready"))
	Eventually(binding("other").ready).Should(beTrue("BootstrapNotRead", "MicroK8sConfigTemplate other"))
	Expect(plugin("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {nodeSelector: {team: video}, "+
		"containers: [{name: a, image: a}]}}", "why", cluster.Name, "-f", "-").Out).To(
		And(ContainSubstring("✓ talos"), ContainSubstring("MicroK8sConfigTemplate other are not read")))

	// Only a real API server shows that an empty map reaches the operator.
	Expect(bed.Management.Manifest(ctx, noLabels)).To(Succeed())
	Eventually(binding("other").ready).Should(beTrue("Ready"))
})
