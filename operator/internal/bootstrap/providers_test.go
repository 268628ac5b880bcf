package bootstrap

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/test/providerapi"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const (
	bootstrapGroup = "bootstrap.cluster.x-k8s.io"
	// secret is what the fixtures have wherever a message could quote them.
	secret = "hunter2"
)

// provider is what the shared suite needs to know of a kind of config. Specs are the inside of a YAML flow map.
type provider struct {
	kind     string
	versions []string
	// source is the folder of bin/tools that has the real CRDs. Without one, they are built from facts.
	source string
	// least is the smallest spec that the CRD takes, and defaults is what a node then offers.
	least, defaults string
	// published is shaped like the provider's own example, and changes nothing.
	published string
	// full sets the label team=ml, the taint gpu=yes:NoSchedule, 64 pods and a kube-reserved of 500m and 1Gi.
	full, offers string
	// malformed has a bad label in the field badField, a bad pod limit, and secrets.
	malformed, badField string
	// mistyped has the wrong type in mistypedField.
	mistyped, mistypedField string
}

var providers []provider

// passesSharedSuite runs the same cases on a config and on a template, at each version.
//
//nolint:unparam // The result lets a file call it at its top level, as with Describe.
func passesSharedSuite(p provider) bool {
	providers = append(providers, p)
	for _, version := range p.versions {
		Describe(p.kind+" "+version, func() {
			p.describeKind(p.kind, version, "{%s}")
			p.describeKind(p.kind+"Template", version, "{template: {spec: {%s}}}")
		})
	}
	return It(p.kind+" names a field of the wrong type, and does not quote it", func() {
		kubelet := parse(p.kind, p.mistyped)
		Expect(kubelet.Unread).To(HavePrefix(p.kind + " web: " + p.mistypedField + " has the wrong type"))
		Expect(kubelet.Notes).To(ContainElement(HavePrefix(kubelet.Unread)))
		Expect(fmt.Sprint(kubelet.Notes)).NotTo(ContainSubstring(secret))
	})
}

func (p provider) describeKind(kind, version, outline string) {
	// Each version has a group of its own, so that none is converted to another.
	group := version + "." + bootstrapGroup
	read := func(name string) (capacity.Kubelet, error) {
		return Kubelet(ctx, &contract.Objects{Reader: server, Mapper: server.RESTMapper()}, "default",
			clusterv1.ContractVersionedObjectReference{APIGroup: group, Kind: kind, Name: name})
	}
	store := func(name, spec string) capacity.Kubelet {
		GinkgoHelper()
		Expect(server.Manifest(ctx, fmt.Sprintf("apiVersion: %s/%s\nkind: %s\nmetadata: {namespace: default, name: %s}\n%s",
			group, version, kind, name, spec))).To(Succeed())
		return suite.Must(read(name))
	}
	with := func(name, spec string) capacity.Kubelet {
		GinkgoHelper()
		return store(name, "spec: "+fmt.Sprintf(outline, strings.ReplaceAll(spec, "SECRET", secret)))
	}

	Describe("as a "+kind, Ordered, ContinueOnFailure, func() {
		var crd *apiextensionsv1.CustomResourceDefinition
		BeforeAll(func() {
			By("waiting while the CRD is absent")
			Expect(read("web")).Error().To(MatchError(ContainSubstring(kind + " web does not exist")))
			crd = p.crd(kind, version)
			crd.Name, crd.Spec.Group = crd.Spec.Names.Plural+"."+group, group
			crd.Labels = map[string]string{providerapi.ContractPrefix + "v1beta1": version}
			crd.Spec.Versions = slices.DeleteFunc(crd.Spec.Versions,
				func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name != version })
			crd.Spec.Versions[0].Storage = true
			suite.Must(envtest.InstallCRDs(server.Config, envtest.CRDInstallOptions{
				CRDs: []*apiextensionsv1.CustomResourceDefinition{crd}, PollInterval: 10 * time.Millisecond, MaxTime: time.Minute,
			}))
		})

		It("has the distribution's defaults if it is empty, or like the provider's example", func() {
			all := []capacity.Kubelet{with("least", p.least), with("published", p.published)}
			if root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema; !slices.Contains(root.Required, "spec") {
				all = append(all, store("bare", ""))
			}
			for _, kubelet := range all {
				Expect(offeredBy(&kubelet)).To(ConsistOf(strings.Fields(p.defaults)))
				Expect(kubelet.Notes).To(BeEmpty())
			}
		})

		It("gives labels, taints, the pod limit and reservations", func() {
			kubelet := with("full", p.full)
			Expect(offeredBy(&kubelet)).To(ConsistOf(strings.Fields("team=ml gpu=yes:NoSchedule pods=64 " + p.offers)))
			Expect(kubelet.Notes).To(BeEmpty())
			Expect(kubelet.Unread).To(BeEmpty())
		})

		It("names the object and the field of a malformed value, and quotes no secret", func() {
			kubelet := with("malformed", p.malformed)
			result := compose(&kubelet, capacity.Observation{})
			Expect(kubelet.Notes).To(HaveEach(HavePrefix(kind + " malformed: ")))
			Expect(result.Capacity.Notes).To(ContainElements(
				And(ContainSubstring(p.badField), ContainSubstring("label")), ContainSubstring("max-pods is skipped")))
			Expect(string(suite.Must(json.Marshal(result)))).NotTo(ContainSubstring(secret))
		})

		if !slices.Contains(alwaysRead, kind) {
			It("keeps what was observed under a release that did not read it", func() {
				seen := compose(&capacity.Kubelet{}, capacity.Observation{}).Observation
				seen.Allocatable = map[corev1.ResourceName]int64{corev1.ResourceCPU: 1234}
				kubelet := with("full", p.full)
				Expect(new(compose(&kubelet, seen)).Capacity.Resources.Cpu().String()).To(Equal("1234m"))
			})
		}
	})
}

func (p provider) crd(kind, version string) *apiextensionsv1.CustomResourceDefinition {
	if p.source == "" {
		return suite.Must(providerapi.CRD(schema.GroupVersionKind{Group: bootstrapGroup, Version: version, Kind: kind}))
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	Expect(yaml.Unmarshal(suite.Must(os.ReadFile(testbed.Root("bin/tools", p.source, "config/crd/bases",
		bootstrapGroup+"_"+strings.ToLower(kind)+"s.yaml"))), crd)).To(Succeed())
	return crd
}

var _ = It("The shared suite has every kind, at every version that is served", func() {
	var tested, served []string
	all := suite.Must(providerapi.All())
	for _, p := range providers {
		var crds []*apiextensionsv1.CustomResourceDefinition
		for _, version := range p.versions {
			tested, crds = append(tested, p.kind+" "+version), append(crds, p.crd(p.kind, version))
		}
		for _, release := range all {
			crds = append(crds, release.CRDs...)
		}
		for _, crd := range crds {
			for _, version := range crd.Spec.Versions {
				if version.Served && crd.Spec.Names.Kind == p.kind {
					served = append(served, p.kind+" "+version.Name)
				}
			}
		}
	}
	Expect(served).To(HaveEach(BeElementOf(tested)))
	for kind := range maps.Keys(registry) {
		Expect(tested).To(ContainElement(HavePrefix(kind + " ")))
	}
})

// compose describes a machine with 4 cpus, 16Gi of memory and 100Gi of disk, and a second disk of 500Gi.
func compose(kubelet *capacity.Kubelet, remembered capacity.Observation) capacity.Result {
	in := capacity.Inputs{Kubelet: *kubelet, Remembered: remembered}
	in.Machine.SetCount(corev1.ResourceCPU, 4, v1alpha1.SourceMachineType)
	in.Machine.SetBytes(corev1.ResourceMemory, 16<<30, v1alpha1.SourceMachineType)
	in.Machine.SetBytes(corev1.ResourceEphemeralStorage, 100<<30, v1alpha1.SourceMachineType)
	in.Machine.Disks.Volumes = map[string]int64{"/dev/sdb": 500 << 30}
	return suite.Must(capacity.Compose(&in))
}

// offeredBy lists the labels, taints and amounts that a config changes on that machine.
func offeredBy(kubelet *capacity.Kubelet) (facts []string) {
	offered, plain := compose(kubelet, capacity.Observation{}), compose(&capacity.Kubelet{}, capacity.Observation{})
	for key, value := range offered.Capacity.Labels {
		if old, has := plain.Capacity.Labels[key]; !has || old != value {
			facts = append(facts, key+"="+value)
		}
	}
	for _, taint := range offered.Capacity.Taints {
		facts = append(facts, fmt.Sprintf("%s=%s:%s", taint.Key, taint.Value, taint.Effect))
	}
	for name, amount := range offered.Capacity.Resources {
		if !amount.Equal(plain.Capacity.Resources[name]) {
			facts = append(facts, strings.Replace(string(name), "ephemeral-storage", "disk", 1)+"="+amount.String())
		}
	}
	return facts
}

// parse reads a spec without an API server.
func parse(kind, spec string) (kubelet capacity.Kubelet) {
	text := suite.Must(yaml.YAMLToJSON([]byte("{" + strings.ReplaceAll(spec, "SECRET", secret) + "}")))
	kubelet.FormerlyUnread = true
	describe(&kubelet, kind+" web", text, registry[kind]())
	return kubelet
}

// reads is the body of a table of one kind's spellings. Each case gives a spec, what it changes, and its notes.
func reads(kind string) func(spec, facts string, notes ...string) {
	return func(spec, facts string, notes ...string) {
		Expect(server.Manifest(ctx, fmt.Sprintf(
			"apiVersion: %s/%s\nkind: %s\nmetadata: {namespace: default, name: case-%d}\nspec: {%s}", bootstrapGroup,
			storedVersion(kind), kind, CurrentSpecReport().LineNumber(), spec))).To(Succeed())
		kubelet := parse(kind, spec)
		Expect(offeredBy(&kubelet)).To(ConsistOf(strings.Fields(facts)))
		said := slices.Clone(kubelet.Notes)
		for _, doubt := range kubelet.Doubts {
			said = append(said, doubt.Note)
		}
		Expect(said).To(HaveLen(len(notes)))
		for _, note := range notes {
			Expect(said).To(ContainElement(ContainSubstring(note)))
		}
		Expect(fmt.Sprint(said)).NotTo(ContainSubstring(secret))
	}
}

func storedVersion(kind string) string {
	if kind == "TalosConfig" {
		return "v1alpha3"
	}
	return "v1beta2"
}

var _ = It("A note on a malformed reservation names the object", func() {
	kubelet := parse("EKSConfig", `kubeletExtraArgs: {kube-reserved: "cpu=SECRET,a b"}`)
	Expect(compose(&kubelet, capacity.Observation{}).Capacity.Notes).To(ContainElements(
		HavePrefix("EKSConfig web: the kubelet's kube-reserved"), HavePrefix("EKSConfig web: an entry")))
})
