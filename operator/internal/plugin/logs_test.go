package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("The log of a scaler in the management cluster", func() {
	const running, crashed = "state: {running: {}}",
		"state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}"
	pod := func(name, provider, status string) string {
		return fmt.Sprintf("{metadata: {name: %s, namespace: prod, labels: {app.kubernetes.io/name: cluster-autoscaler, "+
			"scalerbinding.dev/scaler: cluster-autoscaler}}, "+
			"spec: {containers: [{args: [--cloud-provider=%s, --namespace=leases]}]}, "+
			"status: {containerStatuses: [{name: cluster-autoscaler, %s}]}}", name, provider, status)
	}
	var asked url.Values
	// run has one stand-in play the API servers of both clusters. Pod b leads.
	run := func(ctx context.Context, scaler, line string, pods ...string) (out, said string) {
		answers := map[string]string{}
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if place, isLog := strings.CutSuffix(r.URL.Path, "/log"); isLog {
				asked = r.URL.Query()
				_, _ = fmt.Fprintf(w, "2026-03-01T12:00:00Z %s grows web\n2026-03-01T12:00:01Z and web-2\n", filepath.Base(place))
			} else if answer, found := answers[r.URL.Path]; found {
				w.Header().Set("Content-Type", "application/json")
				_, _ = w.Write(suite.Must(yaml.YAMLToJSON([]byte(answer))))
			} else {
				http.NotFound(w, r)
			}
		}))
		defer server.Close()
		kubeconfig := fmt.Sprintf("{apiVersion: v1, kind: Config, current-context: c, "+
			"contexts: [{name: c, context: {cluster: c, user: c, namespace: prod}}], users: [{name: c, user: {token: t}}], "+
			"clusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}]}", server.URL)
		secret := &corev1.Secret{Data: map[string][]byte{"value": []byte(kubeconfig)}}
		secret.Labels = map[string]string{"cluster.x-k8s.io/cluster-name": "prod"}
		binding := "{metadata: {name: web, namespace: prod}, spec: {scaler: " + scaler + "}, " +
			"status: {cluster: prod, mode: Cloud, group: 'arn:autoScalingGroupName/web', " +
			"conditions: [{type: Ready, status: 'False', reason: Frozen}]}}"
		const ours = "/apis/scalerbinding.dev/v1alpha1"
		answers = map[string]string{
			"/api": "versions: [v1]", "/api/v1": "resources: [{name: secrets, kind: Secret, namespaced: true}]",
			"/apis": "groups: [{name: scalerbinding.dev, versions: [{groupVersion: scalerbinding.dev/v1alpha1, " +
				"version: v1alpha1}]}]",
			ours: "resources: [{name: scalerbindings, kind: ScalerBinding, namespaced: true}]",
			ours + "/namespaces/prod/scalerbindings/web":      binding,
			ours + "/namespaces/prod/scalerbindings":          "items: [" + binding + "]",
			"/api/v1/namespaces/prod/secrets/prod-kubeconfig": string(suite.Must(json.Marshal(secret))),
			"/api/v1/namespaces/prod/pods":                    "items: [" + strings.Join(pods, ", ") + "]",
			"/api/v1/pods":                                    "items: []",

			"/apis/coordination.k8s.io/v1/namespaces/leases/leases": "items: [{spec: {holderIdentity: b}}]",
		}
		file := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
		Expect(os.WriteFile(file, []byte(kubeconfig), 0o600)).To(Succeed())
		streams, _, output, complaints := genericiooptions.NewTestIOStreams()
		Run(ctx, append(strings.Fields(line), "--kubeconfig="+file), streams)
		return output.String(), complaints.String()
	}
	const autoscaler = "cluster-autoscaler"

	It("is the leader's, of the binding's own autoscaler, with kubectl's options", func(ctx context.Context) {
		out, said := run(ctx, autoscaler, "logs sb/web -f --tail 7 --since 2m",
			pod("a", "aws", running), pod("b", "aws", running), pod("other", "clusterapi", running))
		Expect(said).To(And(ContainSubstring("leader, pod prod/b in the management"), Not(ContainSubstring("other"))))
		Expect(out).To(Equal("b grows web\nand web-2\n"))
		Expect(asked.Encode()).
			To(Equal("container=cluster-autoscaler&follow=true&sinceSeconds=120&tailLines=7&timestamps=true"))
	})

	It("is the previous one of a pod that has crashed, and can keep to the pool", func(ctx context.Context) {
		out, said := run(ctx, autoscaler, "logs web --only-pool -o json", pod("a", "aws", crashed))
		Expect(said).To(ContainSubstring("exited with 137 (OOMKilled)"))
		Expect(out).To(MatchJSON(`{"binding": "prod/web", "placement": "Management", "pod": "prod/a", "previous": true,
			"lines": [{"time": "2026-03-01T12:00:00Z", "text": "a grows web"}]}`))
		Expect(asked.Get("previous")).To(Equal("true"))
	})

	DescribeTable("is refused with the cause", func(ctx context.Context, scaler, line, cause string, pods ...string) {
		out, said := run(ctx, scaler, line, pods...)
		Expect(said).To(ContainSubstring(cause))
		Expect(out).To(BeEmpty())
	},
		Entry(nil, "aks", "logs web", "AKS cluster's diagnostic logs"), Entry(nil, "external", "logs web", "external scaler"),
		Entry(nil, autoscaler, "logs web", "has no pod; the binding says Frozen"),
		Entry(nil, autoscaler, "logs prod", "name a binding of that Cluster or pool: web"),
		Entry(nil, autoscaler, "logs web --tail=-2", "--tail must be"),
		Entry(nil, autoscaler, "logs web -p", "has not restarted", pod("a", "aws", running)),
		Entry(nil, autoscaler, "logs web --pod c", "no pod c; it has a", pod("a", "aws", running)),
		Entry(nil, autoscaler, "logs web", "has not started (ImagePullBackOff)",
			pod("a", "aws", "state: {waiting: {reason: ImagePullBackOff}}")))
})
