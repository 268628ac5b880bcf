package profile_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "Profile") }

const none = "none"

func parse[T any](text string) *T {
	GinkgoHelper()
	var into T
	Expect(yaml.UnmarshalStrict([]byte("{"+text+"}"), &into)).To(Succeed())
	return &into
}

// input has a ScalerProfile named own, unless that is none, and ClusterScalerProfiles named a, b and so on.
func input(own string, shared ...string) profile.Input {
	GinkgoHelper()
	in := profile.Input{
		Scaler: v1alpha1.ScalerClusterAutoscaler, Name: "own",
		Cluster: &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{
			Namespace: "team", Name: "east", Labels: map[string]string{"example.com/ring.name": "canary", "empty": ""},
			Annotations: map[string]string{"odd": "a: \"b\"\n- {{ .c }} $1 ${cluster.name}", "yes": "true"},
		}},
	}
	if own != none {
		in.Profile = parse[v1alpha1.ScalerProfileSpec](own)
	}
	for i, text := range shared {
		in.ClusterProfiles = append(in.ClusterProfiles, &v1alpha1.ClusterScalerProfile{
			ObjectMeta: metav1.ObjectMeta{Name: string(rune('a' + i))},
			Spec:       v1alpha1.ClusterScalerProfileSpec{Profile: *parse[v1alpha1.ScalerProfileSpec](text)},
		})
	}
	return in
}

func autoscaler(text string) string { return "clusterAutoscaler: {" + text + "}" }

func role(text string) string {
	return autoscaler(fmt.Sprintf("credentials: {serviceAccountAnnotations: {example.com/role: %q}}", text))
}

func be(text string) OmegaMatcher {
	return WithTransform(json.Marshal, MatchJSON(suite.Must(json.Marshal(parse[v1alpha1.ScalerProfileSpec](text)))))
}

func say(reason string, texts ...string) OmegaMatcher {
	all := []OmegaMatcher{Not(BeNil()), HaveField("Reason", reason)}
	for _, text := range texts {
		all = append(all, HaveField("Message", ContainSubstring(text)))
	}
	return And(all...)
}

var _ = DescribeTable("Layers merge", func(want, own string, shared ...string) {
	in := input(own, shared...)
	got := profile.Resolve(in)
	Expect(got.Problem).To(Succeed())
	Expect(got.Spec).To(be(want))
	Expect(in).To(Equal(input(own, shared...)), "the cache's objects were changed")
},
	Entry("in order, field by field", "namespace: own, registryMirror: b, placement: Workload",
		"namespace: own", "namespace: a, registryMirror: a, placement: Workload", "namespace: b, registryMirror: b"),
	Entry("maps by key, an empty value included", "scheduling: {nodeSelector: {k: a, l: '', m: own}}",
		"scheduling: {nodeSelector: {l: '', m: own}}", "scheduling: {nodeSelector: {k: a, l: a}}"),
	Entry("an empty map as nothing", "scheduling: {nodeSelector: {k: a}}",
		"scheduling: {nodeSelector: {}}", "scheduling: {nodeSelector: {k: a}}"),
	Entry("lists whole", "imagePullSecrets: [{name: c}]",
		"imagePullSecrets: [{name: c}]", "imagePullSecrets: [{name: a}, {name: b}]"),
	Entry("an empty list as one that clears", "", autoscaler("extraArgs: []"), autoscaler("extraArgs: [--v=4]")),
	Entry("false and 0 as values", autoscaler("skipNodesWithSystemPods: false, scaleDownUtilizationThreshold: 0"), none,
		autoscaler("skipNodesWithSystemPods: true, scaleDownUtilizationThreshold: 60"),
		autoscaler("skipNodesWithSystemPods: false, scaleDownUtilizationThreshold: 0")),
	Entry("within an optional object", autoscaler("resources: {requests: {cpu: 0, memory: 1Gi}, limits: {memory: 2Gi}}"),
		autoscaler("resources: {requests: {cpu: 0}, limits: {memory: 2Gi}}"),
		autoscaler("resources: {requests: {cpu: 1, memory: 1Gi}}")),
	Entry("an empty optional object as being there", "metrics: {}", "", "metrics: {}"),
	Entry("without freeze", "namespace: a", "freeze: true", "namespace: a, freeze: true"),
	Entry("without another scaler's section, whose keys may be missing", "namespace: a", none,
		"namespace: a, spot: {clusterIdentifier: '${cluster.labels.ocean}'}"),
	Entry("without a placeholder that a later layer replaces", role("mine"), role("mine"), role("${cluster.labels.no}")),
	Entry("with a ScalerProfile's text as it is", "namespace: a, "+role("${cluster.name}$${"),
		role("${cluster.name}$${"), "namespace: a"),
	Entry("with other fields' text as it is", autoscaler("extraArgs: ['--a=${cluster.name}']"), none,
		autoscaler("extraArgs: ['--a=${cluster.name}']")),
	Entry("with variables substituted", "pod: {env: [{name: A, value: east}, {name: B, value: team}]}", none,
		"pod: {env: [{name: A, value: '${cluster.name}'}, {name: B, value: '${cluster.namespace}'}]}"),
)

var _ = Describe("The result", func() {
	It("is the ScalerProfile itself, or nothing, unless a ClusterScalerProfile sets something for the scaler", func() {
		in := input("escalator: {scanInterval: 5s}", "freeze: true", "", "spot: {image: a}")
		Expect(profile.Resolve(in)).To(And(HaveField("Spec", BeIdenticalTo(in.Profile)), HaveField("Admin", BeNil()),
			HaveField("ClusterProfiles", BeNil())))
		Expect(profile.Resolve(input(none, "freeze: true")).Spec).To(BeNil())
		Expect(profile.Resolve(input("namespace: a, freeze: true")).Spec).To(be("namespace: a"))
	})

	It("tells an admin's settings from a namespace's", func() {
		got := profile.Resolve(input("scheduling: {nodeSelector: {k: own}}", "scheduling: {nodeSelector: {k: a, l: a}}", "",
			autoscaler("credentials: {secretRef: {name: '${cluster.name}'}}")))
		Expect(got.Admin).
			To(be("scheduling: {nodeSelector: {k: a, l: a}}, " + autoscaler("credentials: {secretRef: {name: east}}")))
		Expect(got.ClusterProfiles).To(Equal([]string{"a", "c"}))
		Expect(got.Source("scheduling.nodeSelector.k")).To(Equal("ScalerProfile own"))
		Expect(got.Source("scheduling")).To(Equal("ClusterScalerProfile a with ScalerProfile own"))
		Expect(got.SecretSource()).To(Equal("ClusterScalerProfile c"))
	})

	It("is frozen by any layer, even one that cannot be used, and no later one undoes that", func() {
		all, frozenBy := input("freeze: false", "freeze: true, "+role("${typo}"), "freeze: false").Layers()
		Expect(fmt.Sprint(all)).To(Equal("[ClusterScalerProfile a ClusterScalerProfile b ScalerProfile own]"))
		Expect(frozenBy).To(Equal(all[:1]))
	})

	It("can have any field set back to false or 0 by a later layer", func() {
		var check func(t reflect.Type, path string)
		check = func(t reflect.Type, path string) {
			for field := range t.Fields() {
				switch kind := field.Type.Kind(); {
				case !field.IsExported() || field.Name == "Freeze":
				case kind == reflect.Struct:
					check(field.Type, path+field.Name+".")
				case kind == reflect.Pointer && field.Type.Elem().Kind() == reflect.Struct:
					check(field.Type.Elem(), path+field.Name+".")
				default:
					Expect(kind).To(BeElementOf(reflect.Pointer, reflect.String, reflect.Map, reflect.Slice),
						"make %s a pointer", path+field.Name)
				}
			}
		}
		check(reflect.TypeFor[v1alpha1.ScalerProfileSpec](), "")
	})
})

var _ = DescribeTable("A placeholder is replaced", func(text, want string) {
	got := profile.Resolve(input(none, role(text)))
	Expect(got.Problem).To(Succeed())
	Expect(got.Spec).To(be(role(want)))
},
	Entry(nil, "role/${cluster.namespace}-${cluster.name}${cluster.name}", "role/team-easteast"),
	Entry(nil, "${cluster.labels.example.com/ring.name}", "canary"),
	Entry(nil, "${ cluster.name }", "east"),
	Entry(nil, "<${cluster.labels.empty}>", "<>"),
	Entry(nil, "${cluster.annotations.yes}", "true"),
	Entry(nil, "${cluster.annotations.odd}", "a: \"b\"\n- {{ .c }} $1 ${cluster.name}"),
	Entry(nil, "$${cluster.name} $${ ${cluster.name} $ $$ $name {} }", "${cluster.name} ${ east $ $$ $name {} }"),
)

var _ = DescribeTable("Layers cannot be used", func(in func() profile.Input, texts ...string) {
	got := profile.Resolve(in())
	Expect(got.Problem).To(say(v1alpha1.ReasonInvalidProfile, append(texts, "Cluster east")...))
	Expect(profile.Resolve(in()).Problem).To(Equal(got.Problem))
},
	Entry("with a missing label", layers(none, "", role("${cluster.labels.account}")), "ClusterScalerProfile b",
		"clusterAutoscaler.credentials.serviceAccountAnnotations.example.com/role", `no label "account"; add it`),
	Entry("with a missing annotation", layers("", role("${cluster.annotations.a}")), `no annotation "a"`),
	Entry("with an unknown placeholder", layers(none, role("${cluster.Name}")), `"${cluster.Name}" is no`, "$${"),
	Entry("with no key", layers(none, role("${cluster.labels.}")), "is no placeholder"),
	Entry("with one that is not closed", layers(none, role("${cluster.name")), "never closed"),
	Entry("with a fault in a list",
		layers(none, "pod: {env: [{name: A, value: '${a}'}, {name: B, value: '${cluster.name}'}]}"), "pod.env", `"${a}"`),
	Entry("with results that their field refuses", layers("namespace: own",
		autoscaler("credentials: {podLabels: {k: '-${cluster.name}', l: '${cluster.name}-'}}")),
		"ClusterScalerProfile a cannot", "podLabels.k is not valid", `"-east" should match`),
	Entry("with a rule that only the merge breaks", layers("metrics: {service: false}", "metrics: {serviceMonitor: true}"),
		"ClusterScalerProfile a with ScalerProfile own", "needs the Service"),
	Entry("with a request above another layer's limit",
		layers(autoscaler("resources: {requests: {memory: 1Gi}}"), autoscaler("resources: {limits: {memory: 600Mi}}")),
		"ClusterScalerProfile a with ScalerProfile own", "memory, 1Gi, is above its limit, 600Mi"),
)

func layers(own string, shared ...string) func() profile.Input {
	return func() profile.Input { return input(own, shared...) }
}

var _ = DescribeTable("When the layer named old no longer matches, the scaler",
	func(deployed, annotation string, in func() profile.Input, changed string) {
		now := in()
		now.Cluster.Annotations[v1alpha1.DropProfilesAnnotation] = annotation
		got := profile.Resolve(now)
		held := got.Departed([]string{"a", "old"}, parse[v1alpha1.ScalerProfileSpec](deployed), got.Spec)
		if changed == "" {
			Expect(held).To(Succeed())
		} else {
			Expect(held).To(say(v1alpha1.ReasonProfileNotFound, "Profile old,", changed, "drop-profiles=old",
				"kubectl annotate", "an empty spec.profile"))
		}
	},
	Entry("keeps its role", role("r"), "", layers(none, ""), "serviceAccountAnnotations"),
	Entry("does not go back to an earlier layer's", role("r"), "", layers(none, role("base")), "example.com/role"),
	Entry("is not moved", "namespace: there", "", layers("", ""), "namespace"),
	Entry("does not get what that layer had cleared", "", "", layers(none, autoscaler("extraArgs: [--a]")), "extraArgs"),
	Entry("keeps what a new layer does not set", "namespace: there, "+role("r"), "", layers(none, "", role("b")),
		"let namespace change"),
	Entry("takes a new layer that sets it all", role("r"), "", layers(none, "", "namespace: b, "+role("b")), ""),
	Entry("goes on if nothing changes", autoscaler("resources: {limits: {cpu: 1}}, extraArgs: [--a]"), "",
		layers(autoscaler("extraArgs: [--a]"), autoscaler("resources: {limits: {cpu: 1000m}}")), ""),
	Entry("goes on if its ScalerProfile has it all", role("r"), "", layers(role("r"), ""), ""),
	Entry("drops it when asked", role("r"), "other, old", layers(none, ""), ""),
	Entry("but not when asked about another", role("r"), "older", layers(none, ""), "role"),
)

var _ = DescribeTable("A selector picks what Kubernetes' own would", func(text string) {
	own := suite.Must(metav1.LabelSelectorAsSelector(parse[metav1.LabelSelector](text)))
	selector := *parse[v1alpha1.LabelSelector](text)
	for _, set := range []labels.Set{nil, {"k": ""}, {"k": "a"}, {"k": "b", "l": "a"}, {"k": "a", "l": "a"}} {
		p := &v1alpha1.ClusterScalerProfile{Spec: v1alpha1.ClusterScalerProfileSpec{ClusterSelector: selector}}
		Expect(profile.Matches(p, &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Labels: set}}, nil)).
			To(Equal(own.Matches(set)), "of a Cluster with %v", set)
		p.Spec = v1alpha1.ClusterScalerProfileSpec{NamespaceSelector: selector}
		Expect(profile.Matches(p, &clusterv1.Cluster{}, set)).To(Equal(own.Matches(set)), "of a namespace with %v", set)
	}
},
	Entry(nil, ""),
	Entry(nil, "matchLabels: {k: ''}"),
	Entry(nil, "matchLabels: {l: a}, matchExpressions: [{key: k, operator: In, values: [a, '']}]"),
	Entry(nil, "matchExpressions: [{key: k, operator: In, values: ['']}]"),
	Entry(nil, "matchExpressions: [{key: k, operator: NotIn, values: [a, '']}]"),
	Entry(nil, "matchExpressions: [{key: k, operator: Exists}, {key: l, operator: DoesNotExist}]"),
)
