package api

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = DescribeTable("A profile's pod, replicas and metrics", func(spec, refusal string) {
	judge("ScalerProfile", spec, refusal)
},
	Entry("are written as in a Pod", `replicas: 2, metrics: {serviceMonitor: true}, pod: {
		hostNetwork: true, dnsPolicy: Default, env: [{name: HTTPS_PROXY, value: "http://proxy:3128"}, {name: empty}],
		annotations: {prometheus.io/scrape: "true"}, labels: {team: a}, caBundleRef: {name: roots},
		topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone,
			whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {team: a}}, nodeTaintsPolicy: Honor}],
		affinity: {
			nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
				{matchExpressions: [{key: pool, operator: In, values: [system]}]}]}},
			podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5, podAffinityTerm: {
				topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: team, operator: Exists}]}}}]}}}`,
		""),
	Entry(nil, "replicas: 0", "greater than or equal to 1"),
	Entry(nil, "replicas: 3", "less than or equal to 2"),
	Entry(nil, "metrics: {service: false, serviceMonitor: true}", "needs the Service"),
	Entry(nil, "pod: {env: [{name: AWS_REGION, value: x}]}", "the operator sets this variable"),
	Entry(nil, "pod: {env: [{name: AWS_SECRET_ACCESS_KEY, value: x}]}", "credentials.secretRef"),
	Entry(nil, "pod: {env: [{name: A}, {name: A}]}", "duplicate entries"),
	Entry(nil, "pod: {labels: {app.kubernetes.io/name: x}}", "selects its pods by"),
	Entry(nil, "pod: {annotations: {scalerbinding.dev/pools: x}}", "the operator sets"),
	Entry(nil, `pod: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
		{weight: 1, preference: {matchExpressions: [{key: pool, operator: In}]}}]}}}`, "the other operators need some"),
)

var _ = It("Each CRD fits in the annotation of a client-side kubectl apply, with room to grow", func() {
	for _, file := range suite.Must(os.ReadDir(testbed.Root("config", "crd", "bases"))) {
		encoded := suite.Must(yaml.YAMLToJSON([]byte(read("config", "crd", "bases", file.Name()))))
		Expect(len(encoded)).To(BeNumerically("<", apivalidation.TotalAnnotationSizeLimitB/2), file.Name())
	}
})
