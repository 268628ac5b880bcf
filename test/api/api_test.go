// Package api submits objects to a real API server, to see what the CRDs and the policy accept. It checks the docs too.
package api

import (
	"context"
	"fmt"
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
	Expect(server.InstallProviderCRDs()).To(Succeed())
	Expect(server.InstallAddonCRDs()).To(Succeed())
	suite.Must(server.Run(ctx, "kubectl", "apply", "--server-side", "-k", testbed.Root("config", "default")))
	suite.Must(server.Run(ctx, "kubectl", "wait", "--for=condition=Established",
		"crd/scalerbindings.scalerbinding.dev", "crd/scalerprofiles.scalerbinding.dev"))
	suite.Must(server.Run(ctx, "kubectl", "create", "namespace", "prod"))
})

func manifest(kind, name, spec string) string {
	return fmt.Sprintf(
		"apiVersion: scalerbinding.dev/v1alpha1\nkind: %s\nmetadata: {namespace: default, name: %s}\nspec: {%s}", kind, name,
		spec)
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
		Expect(server.Merge(ctx, &binding, "spec: {poolRef: {name: other}}")).
			To(MatchError(ContainSubstring("poolRef cannot be changed")))
		Expect(server.Merge(ctx, &binding, "spec: {scaler: escalator}")).
			To(MatchError(ContainSubstring("scaler cannot be changed")))
		Expect(server.Merge(ctx, &binding, "spec: {mode: Cloud}")).To(MatchError(ContainSubstring("mode cannot be changed")))
		Expect(server.Manifest(ctx, manifest("ScalerBinding", "moded", usual+"mode: Cloud"))).To(Succeed())
		for _, spec := range []string{usual, usual + "mode: ClusterAPI"} {
			Expect(server.Manifest(ctx, manifest("ScalerBinding", "moded", spec))).
				To(MatchError(ContainSubstring("mode cannot be changed")))
		}
	})
})

var _ = DescribeTable("A ScalerProfile is judged", func(spec, refusal string) { judge("ScalerProfile", spec, refusal) },
	Entry(nil, "", ""),
	Entry(nil, "registryMirror: 'mirror.test:5000/k8s', namespace: scaling, placement: Management", ""),
	Entry(nil, "registryMirror: 'https://mirror.test'", "spec.registryMirror"),
	Entry(nil,
		"scheduling: {tolerations: [{operator: Exists}, {key: a, value: b, effect: NoExecute, tolerationSeconds: 5}]}", ""),
	Entry(nil, "scheduling: {tolerations: [{key: a, operator: Exists, value: b}]}", "Exists takes no value"),
	Entry(nil, "scheduling: {tolerations: [{key: a, tolerationSeconds: 5}]}", "needs effect NoExecute"),
	Entry(nil,
		"clusterAutoscaler: {scanInterval: 30s, extraArgs: [--v=4, --max-nodes-total=100, --nodes-extra, "+
			"--leader-elect-lease-duration=30s]}", ""),
	Entry(nil, "clusterAutoscaler: {scanInterval: 0s}", "from 1s to 5m"),
	Entry(nil, "clusterAutoscaler: {extraArgs: ['--nodes=0:9:other']}", "the operator sets this flag"),
	Entry(nil, "clusterAutoscaler: {extraArgs: [--leader-elect]}", "the operator sets this flag"),
	Entry(nil, "clusterAutoscaler: {extraArgs: [--node_group_auto_discovery=x]}", "--name=value"),
	Entry(nil, "clusterAutoscaler: {extraArgs: ['--v 4']}", "--name=value"),
	Entry(nil, "clusterAutoscaler: {extraArgs: [--scan-interval=1s]}", "a field of its own"),
	Entry(nil, "clusterAutoscaler: {credentials: {podLabels: {a/b: c}, serviceAccountAnnotations: {a/b: 'any text'}}}",
		""),
	Entry(nil, "clusterAutoscaler: {credentials: {podLabels: {scalerbinding.dev/scaler: x}}}", "labels itself"),
	Entry(nil, "clusterAutoscaler: {credentials: {serviceAccountAnnotations: {helm.sh/resource-policy: keep}}}",
		"Helm's own"),
	Entry(nil, "clusterAutoscaler: {credentials: {serviceAccountAnnotations: {'a b': c}}}", "must be an annotation key"),
	Entry(nil, "clusterAutoscaler: {credentials: {secretRef: {name: other/keys}}}", "secretRef.name"),
)
