package profile_test

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/config/crd"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("A real API server", Ordered, ContinueOnFailure, func() {
	var server *testbed.APIServer
	BeforeAll(func() {
		server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
		DeferCleanup(server.Stop)
		Expect(server.InstallOperator(context.Background())).To(Succeed())
	})
	judge := func(kind, metadata, spec string) error {
		return server.Manifest(context.Background(),
			fmt.Sprintf("{apiVersion: scalerbinding.dev/v1alpha1, kind: %s, metadata: {%s}, spec: {%s}}", kind, metadata, spec),
			client.DryRunAll)
	}
	asProfile := func(spec string) error { return judge("ScalerProfile", "name: p, namespace: default", spec) }
	asLayer := func(spec string) error {
		return judge("ClusterScalerProfile", "name: p", "clusterSelector: {}, profile: {"+spec+"}")
	}

	DescribeTable("takes a placeholder, and judges its result as the operator does", func(field string) {
		layer := fmt.Sprintf(field, "${cluster.annotations.example.com/"+strings.Repeat("k", 60)+"}")
		Expect(asLayer(layer)).To(Succeed())
		values := []string{"", "a", "A_b.c", "-a", "a.", "a b", "a/b", "a\n", "é", "007", "true", "${a}"}
		for _, limit := range []int{63, 253, 256, 2048, 4096} {
			values = append(values, strings.Repeat("a", limit), strings.Repeat("a", limit+1), strings.Repeat("é", limit))
		}
		var verdicts []bool
		for _, value := range values {
			in := input(none, layer)
			in.Cluster.Annotations["example.com/"+strings.Repeat("k", 60)] = value
			if strings.HasPrefix(field, "spot") {
				in.Scaler = v1alpha1.ScalerSpot
			}
			typed := fmt.Sprintf(field, value)
			accepted := asProfile(typed) == nil
			verdicts = append(verdicts, accepted)
			Expect(profile.Resolve(in).Problem == nil).To(Equal(accepted), "substituted: %.20q of %d", value, len(value))
			if !strings.Contains(value, "${") {
				Expect(asLayer(typed) == nil).To(Equal(accepted), "typed in a layer: %.20q of %d", value, len(value))
			}
		}
		Expect(verdicts).To(ContainElements(true, false))
	},
		Entry(nil, autoscaler("credentials: {podLabels: {k: %q}}")),
		Entry(nil, autoscaler("credentials: {serviceAccountAnnotations: {k: %q}}")),
		Entry(nil, autoscaler("credentials: {secretRef: {name: %q}}")),
		Entry(nil, "spot: {credentials: {secretRef: {name: %q}}}"),
		Entry(nil, "spot: {clusterIdentifier: %q}"),
		Entry(nil, "pod: {env: [{name: A, value: %q}]}"),
	)

	It("takes a partial layer, but no placeholder elsewhere, and no profile without a selector", func() {
		const contradiction = "metrics: {service: false, serviceMonitor: true}"
		Expect(asLayer("")).To(Succeed())
		Expect(asLayer(contradiction)).To(Succeed())
		Expect(asProfile(contradiction)).NotTo(Succeed())
		Expect(asLayer("namespace: '${cluster.name}'")).To(MatchError(ContainSubstring("spec.profile.namespace")))
		Expect(asLayer("scheduling: {tolerations: [{value: a}]}")).To(MatchError(ContainSubstring("needs a key")))
		Expect(judge("ClusterScalerProfile", "name: p", "profile: {freeze: true}")).
			To(MatchError(ContainSubstring("spec.clusterSelector: Required")))
		Expect(judge("ClusterScalerProfile", "name: p", "clusterSelector: {matchExpressions: [{key: k, operator: In}]}")).
			To(MatchError(ContainSubstring("need values")))
	})
})

var _ = It("The schema lets a placeholder past a pattern in just the fields that are substituted", func() {
	var check func(schema *structuralschema.Structural, path string)
	check = func(schema *structuralschema.Structural, path string) {
		if limits := schema.ValueValidation; limits != nil && limits.Pattern != "" {
			Expect(strings.HasSuffix(limits.Pattern, `|\$\{`)).To(Equal(profile.Substituted(path)), path)
		}
		for name, field := range schema.Properties {
			check(&field, path+"."+name)
		}
		if schema.Items != nil {
			check(schema.Items, path+".*")
		}
		if schema.AdditionalProperties != nil && schema.AdditionalProperties.Structural != nil {
			check(schema.AdditionalProperties.Structural, path+".*")
		}
	}
	check(suite.Must(crd.SchemaOf("ClusterScalerProfile")).Structural, "")
})
