package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const (
	rke2Template = `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: RKE2ConfigTemplate
metadata: {namespace: %s, name: fast}
spec:
  template:
    spec:
      agentConfig:
        nodeLabels: [disk=fast]
        nodeTaints: ["disk=fast:NoSchedule"]
        kubelet: {extraArgs: [cloud-provider=external]}`
	vSphereTemplate = `
spec:
  template:
    spec:
      template: ubuntu-2404
      network: {devices: [{networkName: VM Network, dhcp4: true}]}
      cloneMode: fullClone
      numCPUs: 4
      numCoresPerSocket: 2
      memoryMiB: 16384
      diskGiB: 40`
	proxmoxTemplate = `
spec:
  template:
    spec:
      sourceNode: pve
      templateID: 100
      network: {networkDevices: [{name: net0, bridge: vmbr0}]}
      numSockets: 2
      numCores: 3
      memoryMiB: 12288`
)

// verdictsOn returns what the autoscaler has said of a pending pod.
func verdictsOn(pod string) (verdicts []string, err error) {
	var events corev1.EventList
	err = cluster.Workload.List(ctx, &events, client.InNamespace("default"),
		client.MatchingFields{"involvedObject.name": pod, "source": "cluster-autoscaler"})
	for _, event := range events.Items {
		verdicts = append(verdicts, event.Reason+": "+event.Message)
	}
	return verdicts, err
}

var _ = It("Under the real autoscaler, an empty RKE2 pool on vSphere wakes only for a pod that fits it",
	Label("real-scaler"), slow, func() {
		cluster.Scalers.UseRealScalers()
		applyProfile("default", "{clusterAutoscaler: "+testbed.QuickAutoscaler+"}")
		bounds := fmt.Sprintf("metadata: {annotations: {%s: '0', %s: '3'}}\n", minSize, maxSize)
		Expect(bed.Management.Manifest(ctx, fmt.Sprintf(rke2Template, cluster.Name))).To(Succeed())
		pool := must(cluster.AddPoolOf(ctx, "MachineDeployment", "fast", "VSphereMachineTemplate", vSphereTemplate,
			testbed.PoolSpec{Pool: bounds + "spec: {template: {spec: {bootstrap: {dataSecretName: null, " +
				"configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: RKE2ConfigTemplate, name: fast}}}}}"}))
		other := must(cluster.AddPoolOf(ctx, "MachineDeployment", "other", "ProxmoxMachineTemplate", proxmoxTemplate,
			testbed.PoolSpec{Pool: bounds}))

		generated := plugin("", "generate", cluster.Name).Out
		Expect(plugin(generated, planArgs()...).Out).To(And(
			MatchRegexp(`/memory\W+16Gi`), MatchRegexp(`/taints\W+disk=fast:NoSchedule`), MatchRegexp(`/memory\W+12Gi`)))
		Expect(bed.Management.Manifest(ctx, generated)).To(Succeed())
		Eventually(allReady("fast", "other")).Should(Succeed())

		pending := func(name, tolerations, requests string) {
			GinkgoHelper()
			Expect(cluster.AddPendingPod(ctx, name, fmt.Sprintf("{nodeSelector: {disk: fast}, tolerations: [%s], "+
				"containers: [{name: c, image: c, resources: {requests: {%s}}}]}", tolerations, requests))).To(Succeed())
		}
		const tolerant = "{key: disk, value: fast, effect: NoSchedule}"
		pending("repelled", "", "cpu: 1")
		pending("too-big", tolerant, "cpu: 5")
		for pod, cause := range map[string]string{"repelled": "untolerated taint", "too-big": "Insufficient cpu"} {
			Eventually(verdictsOn).WithArguments(pod).ShouldNot(BeEmpty())
			Expect(verdictsOn(pod)).To(HaveEach(And(HavePrefix("NotTriggerScaleUp"), ContainSubstring(cause))))
			Expect(plugin("", "why", cluster.Name, "--pod", "default/"+pod).Out).To(ContainSubstring("✗ fast"))
		}
		Expect(replicasOf(pool)()).To(BeZero())

		pending("fits", tolerant, "cpu: 3, memory: 14Gi, ephemeral-storage: 30Gi")
		Eventually(verdictsOn).WithArguments("fits").Should(ContainElement(HavePrefix("TriggeredScaleUp")))
		Expect(replicasOf(pool)()).To(Equal(1))
		Expect(replicasOf(other)()).To(BeZero())
		Expect(plugin("{apiVersion: v1, kind: Pod, metadata: {name: wide}, spec: {containers: [{name: c, image: c, "+
			"resources: {requests: {cpu: 5}}}]}}", "why", cluster.Name, "-f", "-").Out).To(ContainSubstring("✓ other"))
	})
