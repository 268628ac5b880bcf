package e2e

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const operatorNamespace = "scalerbinding-system"

// serviceMonitor has the fields that decide what Prometheus asks for, and as whom.
type serviceMonitor struct {
	Spec struct {
		Selector  metav1.LabelSelector
		Endpoints []struct {
			Port, Path, Scheme string
			HonorLabels        bool
			Authorization      struct{ Credentials corev1.SecretKeySelector }
			TLSConfig          struct{ InsecureSkipVerify bool }
		}
	}
}

var _ = Describe("Monitoring", func() {
	It("serves the ServiceMonitor, and nobody else, every metric that an alert, a panel or the docs name", func() {
		monitor := readConfig[serviceMonitor]("prometheus", "monitor.yaml").Spec
		endpoint := monitor.Endpoints[0]
		Expect(endpoint.HonorLabels).To(BeTrue(), "the metrics have a namespace of their own")
		var services corev1.ServiceList
		Expect(bed.Management.List(ctx, &services, client.InNamespace(operatorNamespace),
			client.MatchingLabels(monitor.Selector.MatchLabels))).To(Succeed())
		Expect(services.Items).To(ConsistOf(HaveField("Spec.Ports", ContainElement(HaveField("Name", endpoint.Port)))))

		address := must(testbed.FreeAddress())
		// The other flags and the variable are here because a manager has to be started for them too.
		pinned := "cluster-autoscaler@sha256:" + strings.Repeat("ab", 32)
		bed.OperatorEnv = []string{"RELATED_IMAGE_CLUSTER_AUTOSCALER_1_34=registry.test/" + pinned}
		useOperator("--metrics-bind-address="+address, "--leader-elect", "--leader-election-namespace="+operatorNamespace,
			"--watch-filter=blue", "--namespace="+cluster.Name)
		bed.OperatorEnv = nil
		prometheus := &http.Client{
			Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: endpoint.TLSConfig.InsecureSkipVerify}},
		}
		scrapeWith := func(token string) (model.Vector, error) {
			return scrape(prometheus, endpoint.Scheme+"://"+address+endpoint.Path, token)
		}
		token := installScraper(endpoint.Authorization.Credentials.Name)
		samples := func() (model.Vector, error) { return scrapeWith(token) }

		By("serving only the Clusters that the watch filter names")
		applyProfile("default", "{registryMirror: mirror.test}")
		pool := addPool("web", 2)
		b := bind(pool, "minReplicas: 1", "maxReplicas: 7")
		Consistently(b.status).Should(HaveField("ObservedGeneration", BeEquivalentTo(-1)))
		Expect(bed.Management.Merge(ctx, cluster.Object(), "metadata: {labels: {cluster.x-k8s.io/watch-filter: blue}}")).
			To(Succeed())
		Eventually(b.ready).Should(beTrue("Ready"))

		By("running the scaler's image that OLM has pinned, through the profile's mirror")
		Expect(must(autoscaler()).Spec.Template.Spec.Containers[0].Image).To(Equal("mirror.test/" + pinned))

		By("making something for each metric to count")
		Expect(bed.Management.Manifest(ctx, `{apiVersion: scalerbinding.dev/v1alpha1, kind: ClusterScalerProfile,
metadata: {name: counted}, spec: {clusterSelector: {matchLabels: {none: none}}, rollout: {}}}`)).To(Succeed())
		DeferCleanup(func() {
			must(bed.Management.Run(ctx, "kubectl", "delete", "clusterscalerprofile", "counted"))
		})
		applySet("clusterSelector: {}, template: {spec: {scaler: cluster-autoscaler}}")
		pauseProvider(pool)
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 7)).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(7))
		cluster.Scalers.BackOff(pool.GroupName, "no capacity")
		Eventually(b.ready).Should(beTrue("BackingOff"))
		ofBinding := func(name, moreLabels string, value int) string {
			return fmt.Sprintf(`scalerbinding_%s{cluster=%[2]q, name="web", namespace=%[2]q, %[3]s} %[4]d`, name, cluster.Name,
				moreLabels, value)
		}
		const scaler = `scaler="cluster-autoscaler"`
		Eventually(samples).Should(WithTransform(asLines, ContainElements(
			ofBinding("replicas", scaler, 7), ofBinding("min_replicas", scaler, 1), ofBinding("max_replicas", scaler, 7),
			ofBinding("condition", `reason="BackingOff", `+scaler+`, type="ScalerReady"`, 1))))
		bed.AWS.Front.Inject(testbed.Refuse("DescribeAutoScalingGroups", http.StatusBadRequest, "Throttling"))
		Eventually(samples).
			Should(WithTransform(asLines, ContainElement(ofBinding("ready", `reason="CloudUnavailable", `+scaler, 0))))
		for _, counted := range []string{
			`mirror_lag_seconds_count`, `helm_actions_total{action="install", result="success"}`,
			`helm_action_duration_seconds_count{action="install"}`,
			`cloud_calls_total{cloud="aws", operation="DescribeAutoScalingGroups", result="success"}`,
			`cloud_calls_total{cloud="aws", operation="DescribeAutoScalingGroups", result="throttled"}`,
			`cloud_throttles_total{cloud="aws"}`,
		} {
			Expect(asLines(must(samples()))).
				To(ContainElement(MatchRegexp(`^scalerbinding_%s [1-9]`, regexp.QuoteMeta(counted))))
		}

		By("refusing a scrape with no token, or with one that lacks the role")
		Expect(scrapeWith("")).Error().To(MatchError(ContainSubstring("401")))
		Expect(scrapeWith(must(bed.Management.Token(ctx, operatorNamespace, "scalerbinding-manager")))).Error().
			To(MatchError(ContainSubstring("403")))

		By("finding all that is named")
		b.edit("headroom: {nodes: 1}")
		Eventually(b.status).Should(HaveField("Headroom", Not(BeNil())))
		Eventually(samples).Should(ContainElement(HaveField("Metric",
			ContainElement(BeEquivalentTo("scalerbinding_headroom_wanted_nodes")))))
		// Prometheus adds these itself.
		ofTarget := []string{"job", "namespace", "service"}
		labelsOf := map[string][]string{"up": ofTarget}
		for _, sample := range must(samples()) {
			name := string(sample.Metric[model.MetricNameLabel])
			labelsOf[name] = slices.Clone(ofTarget)
			for label := range sample.Metric {
				labelsOf[name] = append(labelsOf[name], string(label))
			}
		}
		for _, query := range shippedQueries() {
			metrics, labels := namesIn(query)
			Expect(metrics).NotTo(BeEmpty(), query)
			var available []string
			for _, metric := range metrics {
				Expect(labelsOf).To(HaveKey(metric), query)
				available = append(available, labelsOf[metric]...)
			}
			Expect(labels).To(Or(BeEmpty(), HaveEach(BeElementOf(available))), query)
		}
		var served []string
		for name := range labelsOf {
			if family := regexp.MustCompile(`_(bucket|sum|count)$`).ReplaceAllString(name, ""); strings.HasPrefix(family,
				"scalerbinding_") {
				served = append(served, family)
			}
		}
		documented := regexp.MustCompile(`scalerbinding_\w+`).
			FindAllString(string(must(os.ReadFile(testbed.Root("docs", "monitoring.md")))), -1)
		Expect(distinct(documented)).To(ConsistOf(distinct(served)))
	})
})

// installScraper applies the shipped identity, and returns the token that the token controller would put in its Secret.
func installScraper(secretName string) string {
	GinkgoHelper()
	for manifest := range strings.SplitSeq(
		must(bed.Management.Run(ctx, "kubectl", "kustomize", testbed.Root("config", "prometheus"))), "\n---\n") {
		if !strings.HasPrefix(manifest, "apiVersion: monitoring.coreos.com/") {
			Expect(bed.Management.Manifest(ctx, manifest)).To(Succeed())
		}
	}
	DeferCleanup(func() {
		must(bed.Management.Run(ctx, "kubectl", "delete", "-n", operatorNamespace, "-f",
			testbed.Root("config", "prometheus", "scraper.yaml")))
	})
	var secret corev1.Secret
	Expect(bed.Management.Get(ctx, client.ObjectKey{Namespace: operatorNamespace, Name: secretName}, &secret)).
		To(Succeed())
	return must(bed.Management.Token(ctx, operatorNamespace, secret.Annotations[corev1.ServiceAccountNameKey]))
}

func scrape(prometheus *http.Client, url, token string) (all model.Vector, err error) {
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, url, nil))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := prometheus.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the scrape got %s", response.Status)
	}
	decoder := expfmt.SampleDecoder{
		Dec: expfmt.NewDecoder(response.Body, expfmt.ResponseFormat(response.Header)), Opts: &expfmt.DecodeOptions{},
	}
	for {
		var family model.Vector
		if err := decoder.Decode(&family); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, family...)
	}
}

// asLines writes our own samples as a name, sorted labels and a value.
func asLines(samples model.Vector) (lines []string) {
	for _, sample := range samples {
		if line := fmt.Sprint(sample.Metric, " ", sample.Value); strings.HasPrefix(line, "scalerbinding_") {
			lines = append(lines, line)
		}
	}
	return lines
}

// shippedQueries returns the PromQL of each alert, panel and dashboard variable.
func shippedQueries() (queries []string) {
	GinkgoHelper()
	type expression struct{ Expr string }
	rules := readConfig[struct {
		Spec struct {
			Groups []struct{ Rules []expression }
		}
	}]("prometheus", "rules.yaml")
	dashboard := readConfig[struct {
		Panels     []struct{ Targets []expression }
		Templating struct {
			List []struct{ Type, Query string }
		}
	}]("grafana", "scalerbinding.json")

	var alerts, panels []expression
	for _, group := range rules.Spec.Groups {
		alerts = append(alerts, group.Rules...)
	}
	for _, panel := range dashboard.Panels {
		panels = append(panels, panel.Targets...)
	}
	Expect(alerts).NotTo(BeEmpty())
	Expect(panels).NotTo(BeEmpty())
	for _, query := range slices.Concat(alerts, panels) {
		queries = append(queries, query.Expr)
	}
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			queries = append(queries,
				regexp.MustCompile(`^label_values\((.*), (\w+)\)$`).ReplaceAllString(variable.Query, "max by ($2) ($1)"))
		}
	}
	return queries
}

// namesIn takes every word of a query for a metric, unless it is a label, a function or an operator. Prometheus's own
// parser would bring in most of Prometheus.
func namesIn(query string) (metrics, labels []string) {
	word := regexp.MustCompile(`\b[a-zA-Z_]\w*`)
	query = regexp.MustCompile(`"[^"]*"|\[[^]]*]`).ReplaceAllString(query, "")
	query = regexp.MustCompile(`\b(?:by|ignoring|on|without) \([^)]*\)|\{[^}]*}`).
		ReplaceAllStringFunc(query, func(list string) string {
			labels = append(labels, word.FindAllString(list[strings.IndexAny(list, "({"):], -1)...)
			return ""
		})
	return word.FindAllString(regexp.MustCompile(`\w+\s*\(|\b(?:and|or|unless)\b`).ReplaceAllString(query, " "),
		-1), labels
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
