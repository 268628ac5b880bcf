package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("Trust", Label("faults"), func() {
	It("lets no secret into a log, an event, a status, a release or a tag, even when things fail", func() {
		useOperator("--zap-log-level=10")
		logged := len(must(os.ReadFile(bed.Operator.Log)))
		pool, front := addPool("web", 1), frontWorkload()
		pauseProvider(pool)
		Expect(bed.Management.Manifest(ctx, fmt.Sprintf(`
{apiVersion: v1, kind: Namespace, metadata: {name: capa-system}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: capa-system, name: %[1]s},
  stringData: {AccessKeyID: operator, SecretAccessKey: marker-static, SessionToken: marker-session}}
---
{apiVersion: %[2]s, kind: AWSClusterStaticIdentity, metadata: {name: %[1]s}, spec: {secretRef: %[1]s, `+
			`allowedNamespaces: {}}}`,
			cluster.Name, testbed.InfrastructureAPI))).To(Succeed())
		Expect(bed.Management.Merge(ctx, testbed.Object(testbed.InfrastructureAPI, "AWSCluster", cluster.Name, cluster.Name),
			"spec: {identityRef: {kind: AWSClusterStaticIdentity, name: "+cluster.Name+"}}")).To(Succeed())
		applyKeys("{AWS_ACCESS_KEY_ID: marker-id, AWS_SECRET_ACCESS_KEY: marker-scaler, OTHER: marker-other}")
		applyProfile("default", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
		b := bindReady(pool)

		By("AWS quotes the request that it refuses")
		bed.AWS.Front.Inject(func(call testbed.Call, w http.ResponseWriter) bool {
			w.WriteHeader(http.StatusForbidden)
			_, _ = fmt.Fprintf(w,
				"<ErrorResponse><Error><Code>SignatureDoesNotMatch</Code><Message>No match.\n\nExpected "+
					"'x-amz-security-token:%s'</Message></Error></ErrorResponse>",
				call.Header.Get("X-Amz-Security-Token"))
			return true
		})
		Eventually(b.ready).Should(beFalse("CloudUnavailable", "SignatureDoesNotMatch"))
		bed.AWS.Front.Inject(nil)

		By("the kubeconfig is revoked, is broken, and then would run a program")
		front.Rotate()
		Eventually(b.ready).Should(beFalse("ClusterUnreachable", "cannot be used"))
		Expect(cluster.SetKubeconfig(ctx, map[string][]byte{"value": []byte("users: marker-broken")})).To(Succeed())
		Eventually(b.ready).Should(beFalse("ClusterUnreachable", "usable kubeconfig"))
		trace := filepath.Join(GinkgoT().TempDir(), "ran")
		Expect(cluster.SetKubeconfig(ctx, map[string][]byte{
			"value": must(cluster.Workload.KubeconfigFor(&clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
				APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: "Never", Command: "touch", Args: []string{trace},
				Env: []clientcmdapi.ExecEnvVar{{Name: "KEY", Value: "marker-exec"}},
			}}))})).To(Succeed())
		Eventually(b.ready).Should(beFalse("UnsafeKubeconfig", "exec plugin"))
		Expect(trace).NotTo(BeAnExistingFile())

		for place, text := range map[string]string{
			"the log":     string(must(os.ReadFile(bed.Operator.Log))[logged:]),
			"the release": must(cluster.Workload.Run(ctx, "helm", "get", "all", "-n", "kube-system", "cluster-autoscaler")),
			"the objects": must(bed.Management.Run(ctx, "kubectl", "get", "sb,machinepools,events", "-n", cluster.Name, "-o",
				"yaml")),
			"the tags": fmt.Sprint(must(tagsOf(pool)())),
		} {
			Expect(secretIn(text)).To(BeEmpty(), place)
			Expect(text).To(ContainSubstring("cluster-autoscaler"), place)
		}
		Expect(cluster.Workload.Run(ctx, "kubectl", "get", "secret", "-n", "kube-system", "cluster-autoscaler-cloud-keys",
			"-o",
			"go-template={{range $key, $_ := .data}}{{$key}} {{end}}")).To(Equal("AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY "))
	})

	It("lets a binding reach no pool, profile, Secret or identity of another namespace", Label("matrix"), func() {
		pool, other := addPool("web", 1), cluster.Name+"-other"
		changes := changesSince()
		Expect(bed.Management.Manifest(ctx, fmt.Sprintf(`
{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: %[1]s, name: keys}, stringData: {AWS_ACCESS_KEY_ID: a, `+
			`AWS_SECRET_ACCESS_KEY: b}}
---
{apiVersion: scalerbinding.dev/v1alpha1, kind: ScalerProfile, metadata: {namespace: %[1]s, name: keyed}, spec: {}}
---
{apiVersion: %[2]s, kind: AWSClusterStaticIdentity, metadata: {name: %[1]s}, spec: {secretRef: keys, `+
			`allowedNamespaces: {list: [%[1]s]}}}
---
{apiVersion: scalerbinding.dev/v1alpha1, kind: ScalerBinding, metadata: {namespace: %[1]s, name: web, labels: `+
			`{cluster.x-k8s.io/cluster-name: %[3]s}},
  spec: {poolRef: {name: web}, scaler: cluster-autoscaler}}`, other, testbed.InfrastructureAPI,
			cluster.Name))).To(Succeed())
		must(bed.Management.Run(ctx, "kubectl", "wait", "-n", other, "sb/web",
			`--for=jsonpath={.status.conditions[?(@.type=="Ready")].reason}=PoolNotFound`))
		must(bed.Management.Run(ctx, "kubectl", "delete", "-n", other, "sb/web"))

		b := bind(pool, "profileRef: {name: keyed}")
		Eventually(b.ready).Should(beFalse("ProfileNotFound"))
		applyProfile("keyed", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
		Eventually(b.ready).Should(beFalse("InvalidCredentials", "does not exist"))
		Expect(bed.Management.Merge(ctx, testbed.Object(testbed.InfrastructureAPI, "AWSCluster", cluster.Name, cluster.Name),
			"spec: {identityRef: {kind: AWSClusterStaticIdentity, name: "+other+"}}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("IdentityNotAllowed", "may not be used from namespace "+cluster.Name))
		Expect(changes()).To(BeEmpty())
	})
})
