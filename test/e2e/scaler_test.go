package e2e

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("The scaler", func() {
	It("makes a binding Ready only while it is looping and lists the pool", func() {
		pool := addPool("web", 2)
		cluster.Scalers.Silence(true)
		b := bind(pool)
		Eventually(b.ready).Should(beFalse("ScalerStarting", "has not written ConfigMap"))
		write := func(age time.Duration, state, group string) {
			GinkgoHelper()
			document := fmt.Sprintf("{time: %s, autoscalerStatus: %s, nodeGroups: [{name: %s}]}", time.Now().Add(-age).UTC(),
				state, group)
			Expect(cluster.Workload.Manifest(ctx, fmt.Sprintf(
				"{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: cluster-autoscaler-status}, data: "+
					"{status: %q}}", document))).To(Succeed())
		}
		write(0, "Initializing", pool.GroupName)
		Eventually(b.ready).Should(beFalse("ScalerStarting", "Initializing"))
		write(0, "Running", "another")
		Eventually(b.ready).Should(beFalse("PoolNotSeen", pool.GroupName))
		write(time.Hour, "Running", pool.GroupName)
		Eventually(b.ready).Should(beFalse("ScalerStale"))

		cluster.Scalers.Silence(false)
		Eventually(b.ready).Should(beTrue("Ready"))
		cluster.Scalers.BackOff(pool.GroupName, "We do not have sufficient m5.large capacity")
		Eventually(b.ready).Should(beTrue("BackingOff", "sufficient m5.large capacity"))
		Eventually(b.events).Should(ContainElement("BackingOff"))
	})

	It("is starting until its pod first works, and stale when that pod fails later", func() {
		cluster.Scalers.FailProbes(true)
		b := bind(addPool("web", 2))
		Eventually(cluster.Scalers.Starts).Should(Equal(1))
		Eventually(b.ready).Should(beFalse("ScalerStarting", "has not rolled out"))
		cluster.Scalers.FailProbes(false)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(b.events()).NotTo(ContainElement("ScalerStale"))

		cluster.Scalers.FailProbes(true)
		Eventually(b.ready).Should(beFalse("ScalerStale", "has stopped working"))
		cluster.Scalers.FailProbes(false)
		Eventually(b.ready).Should(beTrue("Ready"))
	})

	It("gets only the keys that it needs, outside Helm, and restarts when they change", func() {
		applyKeys(`{AWS_ACCESS_KEY_ID: marker-id, AWS_SECRET_ACCESS_KEY: "marker-one\n", OTHER: marker-other}`)
		applyProfile("default", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
		b := bindReady(addPool("web", 1))
		name := must(autoscaler()).Spec.Template.Spec.Containers[0].EnvFrom[0].SecretRef.Name
		copied := func() (map[string][]byte, error) {
			var secret corev1.Secret
			err := cluster.Workload.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: name}, &secret)
			return secret.Data, err
		}
		Expect(copied()).
			To(Equal(map[string][]byte{"AWS_ACCESS_KEY_ID": []byte("marker-id"), "AWS_SECRET_ACCESS_KEY": []byte("marker-one")}))

		applyKeys("{AWS_ACCESS_KEY_ID: marker-id, AWS_SECRET_ACCESS_KEY: marker-two}")
		Eventually(cluster.Scalers.Starts).Should(Equal(2))
		Expect(copied()).To(HaveKeyWithValue("AWS_SECRET_ACCESS_KEY", []byte("marker-two")))
		for _, text := range []string{
			must(cluster.Workload.Run(ctx, "helm", "get", "all", "-n", "kube-system", "cluster-autoscaler")),
			must(bed.Management.Run(ctx, "kubectl", "get", "sb,events", "-n", cluster.Name, "-o", "yaml")),
			string(must(os.ReadFile(bed.Operator.Log))),
		} {
			Expect(text).NotTo(ContainSubstring("marker-"))
		}

		By("moving to a web-identity role")
		applyProfile("default",
			`{clusterAutoscaler: {credentials: {serviceAccountAnnotations: {eks.amazonaws.com/role-arn: `+
				`"arn:aws:iam::1:role/ca"}}}}`)
		Eventually(cluster.Scalers.Starts).Should(Equal(3))
		Eventually(func() error { _, err := copied(); return err }).Should(MatchError(ContainSubstring("not found")))
		var account corev1.ServiceAccount
		Expect(cluster.Workload.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: "cluster-autoscaler"}, &account)).
			To(Succeed())
		Expect(account.Annotations).To(HaveKeyWithValue("eks.amazonaws.com/role-arn", "arn:aws:iam::1:role/ca"))
		Eventually(b.ready).Should(beTrue("Ready"))
	})

	It("keeps its profile while any binding agrees, and its settings when the profile goes", func() {
		applyProfile("slow", "{clusterAutoscaler: {scanInterval: 1m}}")
		applyProfile("fast", "{clusterAutoscaler: {scanInterval: 2s}}")
		a, b := bindReady(addPool("a", 1), "profileRef: {name: slow}"), bindReady(addPool("b", 1), "profileRef: {name: slow}")

		a.edit("profileRef: {name: fast}, maxReplicas: 5")
		Eventually(a.ready).Should(beFalse("ProfileConflict", "fast", "slow"))
		Expect(autoscalerArgs()).To(ContainElement("--scan-interval=1m"))
		Expect(scaledGroups()).To(ConsistOf("0:10:a", "0:10:b"), "it keeps its last good place")
		Eventually(b.ready).Should(beTrue("Ready"))

		b.edit("profileRef: {name: fast}")
		Eventually(scaledGroups).Should(ConsistOf("0:5:a", "0:10:b"))
		Eventually(a.ready).Should(beTrue("Ready"))

		Expect(bed.Management.Delete(ctx,
			testbed.Object("scalerbinding.dev/v1alpha1", "ScalerProfile", cluster.Name, "fast"))).To(Succeed())
		startOperator()
		Eventually(b.ready).Should(beFalse("ProfileNotFound"))
		a.deleteAndWait()
		Expect(scaledGroups()).To(ConsistOf("0:10:b"))
		Expect(autoscalerArgs()).To(ContainElement("--scan-interval=2s"))
	})

	It("gets its priorities in a ConfigMap, and someone else's holds up only the pool that needs it", func() {
		priorities := func() (map[string]string, error) {
			var configMap corev1.ConfigMap
			err := cluster.Workload.Get(ctx, client.ObjectKey{
				Namespace: "kube-system", Name: "cluster-autoscaler-priority-expander",
			}, &configMap)
			return configMap.Data, client.IgnoreNotFound(err)
		}
		must(cluster.Workload.Run(ctx, "kubectl", "create", "configmap", "-n", "kube-system",
			"cluster-autoscaler-priority-expander"))
		b := bind(addPool("first", 1), "clusterAutoscaler: {priority: 7}")
		Eventually(b.ready).Should(beFalse("ForeignScaler", "priority-expander"))
		bindReady(addPool("other", 1))

		must(cluster.Workload.Run(ctx, "kubectl", "delete", "configmap", "-n", "kube-system",
			"cluster-autoscaler-priority-expander"))
		Eventually(priorities).Should(HaveKeyWithValue("priorities", MatchRegexp(`0: .*other.*\n7: .*first`)))
		b.edit("clusterAutoscaler: null")
		Eventually(priorities).Should(BeEmpty())
	})

	It("follows the cluster through an upgrade", func() {
		var minor atomic.Int32
		minor.Store(33)
		// The test bed has one version of the API server, so a proxy reports another.
		frontWorkload().Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.URL.Path != "/version" {
				next.ServeHTTP(w, r)
				return
			}
			_, _ = fmt.Fprintf(w, `{"major": "1", "minor": "%[1]d+", "gitVersion": "v1.%[1]d.4-eks-abc"}`, minor.Load())
		})

		b := bindReady(addPool("web", 1))
		Expect(b.status()).To(HaveField("Scaler.Image", HaveSuffix(":v1.33.6")))
		minor.Store(34)
		Eventually(autoscaler).
			Should(HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Image", HaveSuffix(":v1.34.5")))))
	})

	It("stops in one place before it starts in another", func() {
		b := bindReady(addPool("web", 1))
		cluster.Scalers.HoldOldPods(true)
		applyProfile("default", "{namespace: autoscaling}")
		Eventually(b.ready).Should(beFalse("ScalerStopping"))
		Consistently(releases).Should(BeEmpty())

		cluster.Scalers.HoldOldPods(false)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(releases()).To(ConsistOf(HaveField("Namespace", "autoscaling")))
		Expect(b.status()).To(HaveField("Scaler.Namespace", "autoscaling"))

		By("and out of the management cluster, across restarts")
		applyProfile("default", "{placement: Management}")
		Eventually(b.status).Should(HaveField("Scaler", HaveValue(HaveField("Placement", v1alpha1.PlacementManagement))))
		Eventually(b.ready).Should(beTrue("Ready"))
		cluster.Scalers.HoldOldPods(true)
		startOperator()
		applyProfile("default", "{placement: Workload}")
		Eventually(b.ready).Should(beFalse("ScalerStopping"))
		startOperator()
		Consistently(releases).Should(BeEmpty())
		cluster.Scalers.HoldOldPods(false)
		Eventually(releases).Should(HaveLen(1))
	})
})
