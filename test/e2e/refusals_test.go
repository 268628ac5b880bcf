package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const handInstalled = `
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %s, name: %s}
spec:
  replicas: %d
  selector: {matchLabels: {app: scaler}}
  template:
    metadata: {labels: {app: scaler}}
    spec:
      containers: [{name: scaler, image: "mirror.example.com:5000/autoscaling/cluster-autoscaler:v1.34.0"}]
`

var _ = Describe("Bad input", func() {
	It("waits for a missing pool, and binds it when it appears", func() {
		changes := changesSince()
		b := bindAs("web", "web")
		Eventually(b.ready).Should(beFalse("PoolNotFound", "MachinePool web"))
		Expect(b.condition(v1alpha1.ConditionReconciling)()).To(beTrue("PoolNotFound"))
		Expect(changes()).To(BeEmpty())

		addPool("web", 2)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(b.status()).To(HaveField("Conditions", HaveLen(5)), "Reconciling and Stalled are gone")
	})

	It("refuses a second binding for a pool, which takes over once the first has gone", func() {
		pool := addPool("web", 2)
		first := bindReady(pool)
		changes := changesSince()
		second := bindAs("second", "web", "maxReplicas: 5")
		Eventually(second.ready).Should(beFalse("PoolAlreadyBound", "ScalerBinding web"))
		Expect(second.condition(v1alpha1.ConditionStalled)()).To(beTrue("PoolAlreadyBound"))
		bindAs("third", "web").deleteAndWait()
		Consistently(changes).Should(BeEmpty())

		first.deleteAndWait()
		Eventually(second.ready).Should(beTrue("Ready"))
		Expect(scaledGroups()).To(ConsistOf("0:5:web"))
	})

	It("gets a clear answer and changes nothing", func() {
		changes := changesSince()

		By("min above max")
		pool := addPool("web", 2)
		Expect(bed.Management.Manifest(ctx,
			"{apiVersion: scalerbinding.dev/v1alpha1, kind: ScalerBinding, metadata: {name: web, namespace: "+cluster.Name+
				"}, spec: {poolRef: {name: web}, scaler: cluster-autoscaler, minReplicas: 5, maxReplicas: 2}}")).
			To(MatchError(ContainSubstring("lower minReplicas")))

		By("an unsupported pool or mode")
		must(cluster.AddPoolOf(ctx, "MachinePool", "other", "ExampleMachinePool", "spec: {}", testbed.PoolSpec{}))
		Eventually(bindAs("other", "other", "maxReplicas: 5").ready).
			Should(beFalse("UnsupportedPool", "ExampleMachinePool", "could grow but never shrink"))
		Eventually(apply("escalator", "poolRef: {name: other}", "scaler: escalator").ready).
			Should(beFalse("UnsupportedPool", "cluster-autoscaler (mode ClusterAPI)"))
		Eventually(apply("aks", "poolRef: {name: web}", "scaler: aks").ready).
			Should(beFalse("UnsupportedPool", "escalator or spot"))
		Eventually(bindAs("mode", "web", "mode: ClusterAPI").ready).Should(beFalse("UnsupportedPool", "mode Cloud"))

		By("a group with no room to scale")
		Eventually(bind(addPool("fixed", 1, testbed.PoolSpec{Infrastructure: "{minSize: null, maxSize: null}"})).ready).
			Should(beFalse("BoundsRequired", "spec.maxSize"))

		By("someone else's mark")
		for _, value := range []string{"false", "rosa"} {
			marked := addPool("mark-"+value, 1,
				testbed.PoolSpec{Pool: fmt.Sprintf("metadata: {annotations: {%s: %q}}", mark, value)})
			Eventually(bind(marked).ready).Should(beFalse("ForeignManager", value))
		}

		By("a missing profile, and a profile's missing key")
		b := bind(pool, "profileRef: {name: keyed}")
		Eventually(b.ready).Should(beFalse("ProfileNotFound", "keyed"))
		applyKeys("{AWS_ACCESS_KEY_ID: id}")
		applyProfile("keyed", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
		Eventually(b.ready).Should(beFalse("InvalidCredentials", "AWS_SECRET_ACCESS_KEY"))

		By("a kubeconfig that would run a program")
		unsafe := must(
			cluster.Workload.KubeconfigFor(&clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{Command: "true"}}))
		Expect(cluster.SetKubeconfig(ctx, map[string][]byte{"value": unsafe})).To(Succeed())
		Eventually(b.ready).Should(beFalse("UnsafeKubeconfig", "exec plugin"))

		Expect(changes()).To(BeEmpty())
	})

	It("installs nothing beside a foreign autoscaler, however that runs", func() {
		pool := addPool("web", 2)
		changes := changesSince()
		Expect(cluster.Workload.Manifest(ctx, fmt.Sprintf(handInstalled, "default", "ours-by-hand", 1))).To(Succeed())
		b := bind(pool)
		Eventually(b.ready).Should(beFalse("ForeignScaler", "default/ours-by-hand"))

		By("stopped, but under the name that ours needs")
		Expect(cluster.Workload.Manifest(ctx, fmt.Sprintf(handInstalled, "kube-system", "cluster-autoscaler", 0))).
			To(Succeed())
		Expect(cluster.Workload.Manifest(ctx, fmt.Sprintf(handInstalled, "default", "ours-by-hand", 0))).To(Succeed())
		Eventually(b.ready).Should(beFalse("ForeignScaler", "kube-system/cluster-autoscaler", "has the name"))

		By("outside the cluster")
		holdLease(600)
		Expect(cluster.Workload.Delete(ctx, must(autoscaler()))).To(Succeed())
		Eventually(b.ready).Should(beFalse("ForeignScaler", "Lease"))
		Expect(changes()).To(BeEmpty())

		Expect(cluster.Workload.Delete(ctx,
			testbed.Object("coordination.k8s.io/v1", "Lease", "kube-system", "cluster-autoscaler"))).To(Succeed())
		Eventually(b.ready).Should(beTrue("Ready"))
	})
})
