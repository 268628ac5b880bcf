// Package api submits objects to a real API server, to see what the CRDs accept.
package api

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var (
	ctx    = context.Background()
	server *testbed.APIServer
)

func TestSuite(t *testing.T) { suite.Run(t, "API") }

var _ = BeforeSuite(func() {
	server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
	suite.Must(server.Run(ctx, "kubectl", "apply", "--server-side", "-k", testbed.Root("config", "crd")))
	suite.Must(server.Run(ctx, "kubectl", "wait", "--for=condition=Established", "crd", "--all"))
	suite.Must(server.Run(ctx, "kubectl", "create", "namespace", "prod"))
})

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: scalerbinding.dev/v1alpha1\nkind: %s\nmetadata: {namespace: default, name: %s}\nspec: {%s}", kind, name, spec)
}

// judge expects a spec to be accepted, or refused with a message that has the given text.
func judge(kind, spec, refusal string) {
	GinkgoHelper()
	err := server.Manifest(ctx, manifest(kind, "judged", spec), client.DryRunAll)
	if refusal == "" {
		Expect(err).NotTo(HaveOccurred())
	} else {
		Expect(err).To(MatchError(ContainSubstring(refusal)))
	}
}

const usual = "poolRef: {name: web}, scaler: cluster-autoscaler, "

var _ = Describe("A ScalerBinding", func() {
	DescribeTable("is judged", func(spec, refusal string) { judge("ScalerBinding", usual+spec, refusal) },
		Entry(nil, "minReplicas: 3, maxReplicas: 3", ""),
		Entry(nil, "minReplicas: 4, maxReplicas: 3", "lower minReplicas or raise maxReplicas"),
		Entry(nil, "minReplicas: -1", "spec.minReplicas"),
		Entry(nil, "capacity: {resources: {cpu: 4, memory: 7.5Gi, example.com/dongle: '2'}}", ""),
		Entry(nil, "capacity: {resources: {cpu: -4}}", "cannot be negative"),
		Entry(nil, "capacity: {resources: {memory: 8GB}}", "spec.capacity.resources.memory"),
		Entry(nil, "capacity: {resources: {memory: '1e99999999999999999999'}}", "spec.capacity.resources.memory"),
		Entry(nil, "capacity: {resources: {'a b': 1}}", "must be a resource name"),
		Entry(nil, "capacity: {labels: {example.com/team: ml, role: ''}, taints: [{key: gpu, effect: NoSchedule}]}", ""),
		Entry(nil, "capacity: {labels: {'a,b': c}}", "must be a label key"),
		Entry(nil, "capacity: {labels: {a: 'b,c=d'}}", "spec.capacity.labels.a"),
		Entry(nil, "capacity: {taints: [{key: gpu, effect: Never}]}", "NoSchedule"),
		Entry(nil, "clusterAutoscaler: {scaleDownUnneededTime: 1h30m, scaleDownUtilizationThreshold: 0, priority: 5}", ""),
		Entry(nil, "clusterAutoscaler: {scaleDownUnneededTime: '10'}", "scaleDownUnneededTime"),
		Entry(nil, "clusterAutoscaler: {scaleDownUtilizationThreshold: 101}", "scaleDownUtilizationThreshold"),
	)

	DescribeTable("names its pool in one way", func(spec, refusal string) { judge("ScalerBinding", spec, refusal) },
		Entry(nil, "scaler: aks, poolRef: {clusterName: c, topologyName: t}, minReplicas: 1", ""),
		Entry(nil, "scaler: aks, poolRef: {clusterName: c}", "either name, or both"),
		Entry(nil, "scaler: aks, poolRef: {name: gpu, topologyName: t}", "either name, or both"),
		Entry(nil, "scaler: aks, poolRef: {name: gpu}, profileRef: {name: p}", "takes only bounds"),
	)

	It("gets its defaults, and cannot be pointed elsewhere", func() {
		Expect(server.Manifest(ctx, manifest("ScalerBinding", "fixed", usual))).To(Succeed())
		var binding v1alpha1.ScalerBinding
		Expect(server.Get(ctx, client.ObjectKey{Namespace: "default", Name: "fixed"}, &binding)).To(Succeed())
		Expect(binding).To(And(HaveField("Spec.PoolRef.Kind", v1alpha1.PoolKindMachinePool),
			HaveField("Spec.DeletionPolicy", v1alpha1.DeletionPolicyRelease), HaveField("Status.ObservedGeneration", int64(-1))))

		Expect(server.Merge(ctx, &binding, "spec: {maxReplicas: 5}")).To(Succeed())
		Expect(server.Merge(ctx, &binding, "spec: {poolRef: {name: other}}")).To(MatchError(ContainSubstring("poolRef cannot be changed")))
		Expect(server.Merge(ctx, &binding, "spec: {scaler: escalator}")).To(MatchError(ContainSubstring("scaler cannot be changed")))
		Expect(server.Merge(ctx, &binding, "spec: {mode: Cloud}")).To(MatchError(ContainSubstring("mode cannot be changed")))
		Expect(server.Manifest(ctx, manifest("ScalerBinding", "moded", usual+"mode: Cloud"))).To(Succeed())
		for _, spec := range []string{usual, usual + "mode: ClusterAPI"} {
			Expect(server.Manifest(ctx, manifest("ScalerBinding", "moded", spec))).To(MatchError(ContainSubstring("mode cannot be changed")))
		}
	})
})

var _ = DescribeTable("A ScalerProfile is judged", func(spec, refusal string) { judge("ScalerProfile", spec, refusal) },
	Entry(nil, "", ""),
	Entry(nil, "registryMirror: 'mirror.test:5000/k8s', namespace: scaling, placement: Management", ""),
	Entry(nil, "registryMirror: 'https://mirror.test'", "spec.registryMirror"),
	Entry(nil, "scheduling: {tolerations: [{operator: Exists}, {key: a, value: b, effect: NoExecute, tolerationSeconds: 5}]}", ""),
	Entry(nil, "scheduling: {tolerations: [{key: a, operator: Exists, value: b}]}", "Exists takes no value"),
	Entry(nil, "scheduling: {tolerations: [{key: a, tolerationSeconds: 5}]}", "needs effect NoExecute"),
	Entry(nil, "clusterAutoscaler: {scanInterval: 30s, extraArgs: [--v=4, --max-nodes-total=100, --nodes-extra, --leader-elect-lease-duration=30s]}", ""),
	Entry(nil, "clusterAutoscaler: {scanInterval: 0s}", "from 1s to 5m"),
	Entry(nil, "clusterAutoscaler: {extraArgs: ['--nodes=0:9:other']}", "the operator sets this flag"),
	Entry(nil, "clusterAutoscaler: {extraArgs: [--leader-elect]}", "the operator sets this flag"),
	Entry(nil, "clusterAutoscaler: {extraArgs: [--node_group_auto_discovery=x]}", "--name=value"),
	Entry(nil, "clusterAutoscaler: {extraArgs: ['--v 4']}", "--name=value"),
	Entry(nil, "clusterAutoscaler: {extraArgs: [--scan-interval=1s]}", "a field of its own"),
	Entry(nil, "clusterAutoscaler: {credentials: {podLabels: {a/b: c}, serviceAccountAnnotations: {a/b: 'any text'}}}", ""),
	Entry(nil, "clusterAutoscaler: {credentials: {podLabels: {scalerbinding.dev/scaler: x}}}", "labels itself"),
	Entry(nil, "clusterAutoscaler: {credentials: {serviceAccountAnnotations: {helm.sh/resource-policy: keep}}}", "Helm's own"),
	Entry(nil, "clusterAutoscaler: {credentials: {serviceAccountAnnotations: {'a b': c}}}", "must be an annotation key"),
	Entry(nil, "clusterAutoscaler: {credentials: {secretRef: {name: other/keys}}}", "secretRef.name"),
)

var _ = Describe("What we show people", func() {
	It("is accepted: the samples", func() {
		Expect(server.Run(ctx, "kubectl", "apply", "--dry-run=server", "--validate=strict", "-k", testbed.Root("config", "samples"))).To(ContainSubstring("created"))
	})

	It("is accepted: every binding and profile in the docs", func() {
		var count int
		for _, page := range append(suite.Must(filepath.Glob(testbed.Root("docs", "*.md"))), testbed.Root("README.md")) {
			for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(suite.Must(os.ReadFile(page))), -1) {
				if strings.HasPrefix(block[1], "apiVersion: scalerbinding.dev/") {
					count++
					Expect(server.Manifest(ctx, block[1], client.DryRunAll)).To(Succeed(), page)
				}
			}
		}
		Expect(count).To(BeNumerically(">", 2))
	})

	It("has an entry in the troubleshooting page for every reason", func() {
		page := string(suite.Must(os.ReadFile(testbed.Root("docs", "troubleshooting.md"))))
		source := string(suite.Must(os.ReadFile(testbed.Root("api", "v1alpha1", "conditions.go"))))
		reasons := regexp.MustCompile(`Reason\w+ += "(\w+)"`).FindAllStringSubmatch(source, -1)
		Expect(reasons).NotTo(BeEmpty())
		for _, reason := range reasons {
			Expect(page).To(ContainSubstring("`" + reason[1] + "`"))
		}
	})
})
