package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// applyRoots gives the Cluster's namespace the ConfigMap roots, with the certificate of the test bed's proxy.
func applyRoots() (proxy string) {
	GinkgoHelper()
	proxy, certificate, err := bed.AWS.Proxy()
	Expect(err).NotTo(HaveOccurred())
	Expect(bed.Management.Create(ctx, &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Name, Name: "roots"},
		Data:       map[string]string{"ca.crt": string(certificate)},
	})).To(Succeed())
	return proxy
}

// scalerObjects lists those of some kinds that have the Cluster's label.
func scalerObjects(server *testbed.APIServer, kinds string) func() ([]string, error) {
	return func() ([]string, error) {
		names, err := server.Run(ctx, "kubectl", "get", kinds, "-A", "-o", "name", "-l",
			v1alpha1.ClusterNameLabel+"="+cluster.Name)
		return strings.Fields(names), err
	}
}

var _ = Describe("A profile's pod, replicas and metrics", func() {
	It("are installed, repaired and removed in the management cluster", func() {
		const settings = "placement: Management, replicas: 2, pod: {caBundleRef: {name: roots}, labels: {team: a}}, " +
			"scheduling: {priorityClassName: absent}"
		applyProfile("default", "{"+strings.Replace(settings, "absent", "system-node-critical", 1)+"}")
		b := bind(addPool("web", 1))
		Eventually(b.ready).Should(beFalse("ProfileNotAllowed", "scheduling.priorityClassName", "--trusted-namespaces"))

		class := "polite-" + cluster.Name
		Expect(bed.Management.Manifest(ctx, "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: "+
			class+"}, value: 10, preemptionPolicy: Never}")).To(Succeed())
		allowed := strings.Replace(settings, "absent", class, 1)
		applyProfile("default", "{"+allowed+"}")
		Eventually(b.ready).Should(beFalse("InvalidCABundle", "create it in namespace "+cluster.Name))
		applyRoots()
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(cluster.Scalers.Starts()).To(Equal(2))

		applyProfile("default", "{"+allowed+", metrics: {}}")
		name, beside := cluster.Name+"-cluster-autoscaler", scalerObjects(bed.Management, "services,pdb,configmaps")
		whole := ConsistOf("service/"+name+"-metrics", "poddisruptionbudget.policy/"+name, "configmap/"+name+"-ca-bundle")
		Eventually(beside).Should(whole)
		must(bed.Management.Run(ctx, "kubectl", "delete", "services,pdb,configmaps", "-n", cluster.Name, "-l",
			v1alpha1.ClusterNameLabel))
		Eventually(beside).Should(whole)
		Expect(cluster.Scalers.Starts()).To(Equal(2))

		must(bed.Management.Run(ctx, "kubectl", "delete", "secrets", "-n", cluster.Name, "-l", "owner=helm"))
		b.deleteAndWait()
		Eventually(beside).Should(BeEmpty())
	})

	It("wait for the ServiceMonitor's CRD, and outlive it", Label("matrix"), func() {
		applyProfile("default", "{metrics: {serviceMonitor: true, serviceMonitorLabels: {release: prometheus}}}")
		b := bind(addPool("web", 1))
		Eventually(b.ready).Should(beTrue("OptionIgnored", "servicemonitors.monitoring.coreos.com"))
		must(cluster.Workload.Run(ctx, "kubectl", "create", "-f",
			testbed.Root("bin", "tools", "addon-crds", "monitoring.coreos.com_servicemonitors.yaml")))
		Eventually(scalerObjects(cluster.Workload, "servicemonitors")).Should(HaveLen(1))
		Eventually(b.ready).Should(beTrue("Ready"))
		must(cluster.Workload.Run(ctx, "kubectl", "delete", "crd", "servicemonitors.monitoring.coreos.com"))
		Eventually(b.ready).Should(beTrue("OptionIgnored"))
		Expect(cluster.Scalers.Starts()).To(Equal(1))
		b.deleteAndWait()
		Eventually(scalerObjects(cluster.Workload, "services")).Should(BeEmpty())
	})

	It("roll out and stop on one node, in the host's network", Label("matrix"), slow, func() {
		Expect(cluster.RunControllers(ctx)).To(Succeed())
		web := addPool("web", 2)
		b, beside := bindReady(web), bindReady(addPool("other", 1))
		running := func() (string, error) {
			return cluster.Workload.Run(ctx, "kubectl", "get", "pods", "-n", "kube-system",
				"--field-selector=status.phase=Running", "-o", "jsonpath={.items[*].spec.containers[0].env[1].value}")
		}

		applyProfile("default", "{pod: {hostNetwork: true}}")
		Eventually(b.ready).Should(beFalse("ScalerStarting", "violates PodSecurity"))
		Consistently(canGrow(web, 9)).Should(BeTrue(), "the old pod stays")
		must(cluster.Workload.Run(ctx, "kubectl", "label", "namespace", "kube-system", "pod-security.kubernetes.io/enforce-"))
		for _, step := range [][2]string{{"1", "a"}, {"1", "b"}, {"2", "c"}, {"2", "d"}} {
			applyProfile("default",
				fmt.Sprintf("{replicas: %s, pod: {hostNetwork: true, env: [{name: STEP, value: %s}]}}", step[0], step[1]))
			Eventually(running).Should(Equal(step[1]))
		}
		Eventually(b.ready).Should(beTrue("NoStandby", "free ports"))

		b.edit("freeze: true")
		Eventually(b.ready).Should(beFalse("Frozen"))
		Expect(canGrow(web, 3)()).To(BeFalse())
		Eventually(beside.ready).Should(beTrue("NoStandby"))
	})

	It("preempt no pod of the management cluster, unless the namespace is trusted", Label("matrix"), func() {
		node := testbed.Object("v1", "Node", "", "management")
		Expect(bed.Management.Manifest(ctx, "{apiVersion: v1, kind: Node, metadata: {name: management, labels: "+
			"{kubernetes.io/os: linux}}, spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}}")).
			To(Succeed())
		DeferCleanup(bed.Management.Delete, ctx, node)
		Expect(bed.Management.Merge(ctx, node,
			"status: {capacity: &offered {cpu: 4, memory: 16Gi, pods: 110}, allocatable: *offered}")).To(Succeed())
		Expect(bed.Management.Manifest(ctx, "{apiVersion: v1, kind: Pod, metadata: {namespace: default, name: neighbour}, "+
			"spec: {nodeName: management, containers: [{name: c, image: c, resources: {requests: {cpu: 2}}}]}}")).To(Succeed())
		neighbour := testbed.Object("v1", "Pod", "default", "neighbour")
		DeferCleanup(bed.Management.Delete, ctx, neighbour, client.GracePeriodSeconds(0))
		preempted := func() (bool, error) {
			err := bed.Management.Get(ctx, client.ObjectKeyFromObject(neighbour), neighbour)
			return neighbour.GetDeletionTimestamp() != nil, err
		}
		Expect(cluster.RunManagementScheduler()).To(Succeed())

		applyProfile("default", "{placement: Management, clusterAutoscaler: {resources: {requests: {cpu: 3}}}, "+
			"scheduling: {priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}}")
		web := addPool("web", 1)
		b := bind(web)
		Eventually(b.ready).Should(beFalse("ProfileNotAllowed", "priorityClassName", "tolerations"))
		Consistently(preempted).Should(BeFalse())
		Expect(annotationsOf(web)()).NotTo(HaveKey(mark))

		useOperator("--trusted-namespaces=other," + cluster.Name)
		Eventually(preempted).Should(BeTrue())
		Eventually(b.ready).Should(beTrue("Ready"))

		By("and a scaler that already runs that way goes on")
		startOperator()
		Eventually(b.ready).Should(beTrue("ProfileNotAllowed"))
		Expect(cluster.Scalers.Starts()).To(Equal(1))
		b.edit("maxReplicas: 7")
		Eventually(b.status).Should(haveMaximum(7))
	})
})
