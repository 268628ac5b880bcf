package generic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/test/providerapi"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// example is a template, and what an empty pool of it publishes.
type example struct {
	name string
	// only is the one version that takes the spec, if the others refuse it.
	only         string
	spec, status string
	// pinned is the pool's failure domain, and domains are the cluster's.
	pinned  string
	domains []clusterv1.FailureDomain
	// want has each resource and label that is not a default. If refusal is set, it is what remains once the user has
	// given the resources that the refusal asks for.
	want    string
	refusal string
	// notes has a part of each note.
	notes []string
}

// provider is a file of test/providerapi/facts with the examples of its machine template. The first is shaped like the
// provider's published one.
type provider struct {
	facts string
	// required are fields that every example gets, by version or under "" for all.
	required map[string]string
	examples []example
}

func (p *provider) crd() *apiextensionsv1.CustomResourceDefinition {
	all, err := providerapi.All()
	if err != nil {
		panic(err)
	}
	crds := all[slices.IndexFunc(all, func(one providerapi.Provider) bool { return one.Name == p.facts })].CRDs
	return crds[slices.IndexFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return strings.HasSuffix(crd.Spec.Names.Kind, "MachineTemplate")
	})]
}

func (p *provider) kind() schema.GroupKind {
	return schema.GroupKind{Group: p.crd().Spec.Group, Kind: p.crd().Spec.Names.Kind}
}

func (e *example) apply(ctx context.Context, kind schema.GroupVersionKind, name, required string) {
	GinkgoHelper()
	Expect(server.Manifest(ctx, fmt.Sprintf(
		"apiVersion: %s\nkind: %s\nmetadata: {namespace: default, name: %s}\nspec: {template: {spec: {%s}}}",
		kind.GroupVersion(), kind.Kind, name, required+e.spec))).To(Succeed())
	if e.status != "" {
		object := testbed.Object(kind.GroupVersion().String(), kind.Kind, "default", name)
		Expect(server.Merge(ctx, object, "status: {"+e.status+"}")).To(Succeed())
	}
}

func (e *example) read(
	ctx context.Context, objects *contract.Objects, kind schema.GroupKind, name string,
) (capacity.Machine, error) {
	deployment, cluster := &clusterv1.MachineDeployment{}, &clusterv1.Cluster{}
	deployment.Namespace, cluster.Status.FailureDomains = "default", e.domains
	deployment.Spec.Template.Spec = clusterv1.MachineSpec{
		FailureDomain:     e.pinned,
		InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: kind.Group, Kind: kind.Kind, Name: name},
	}
	group, err := Provider{Objects: objects}.Locate(ctx, cluster, pool.From(deployment))
	if err != nil {
		return capacity.Machine{}, err
	}
	return group.Machine(ctx, nil)
}

func (e *example) check(machine capacity.Machine, object string) {
	GinkgoHelper()
	in := &capacity.Inputs{Machine: machine}
	if e.refusal != "" {
		cause, missing, _ := strings.Cut(e.refusal, " => ")
		Expect(capacity.Compose(in)).Error().To(And(HaveField("Reason", v1alpha1.ReasonUnknownMachineType), MatchError(And(
			ContainSubstring(object), ContainSubstring(cause), HaveSuffix("set "+missing+" in spec.capacity.resources")))))
		in.Overrides = &v1alpha1.CapacityOverrides{Resources: v1alpha1.Resources{}}
		for name := range strings.SplitSeq(missing, " and ") {
			in.Overrides.Resources[corev1.ResourceName(name)] = v1alpha1.Quantity{Quantity: resource.MustParse("1")}
		}
	}
	offered := suite.Must(capacity.Compose(in)).Capacity
	var got []string
	for name, amount := range offered.Resources {
		if name != corev1.ResourcePods && offered.Sources.Resources[name] != v1alpha1.SourceOverride {
			got = append(got, string(name)+"="+amount.String())
		}
	}
	for key, value := range offered.Labels {
		if offered.Sources.Labels[key] != v1alpha1.SourceDefault {
			got = append(got, key+"="+value)
		}
	}
	Expect(got).To(ConsistOf(strings.Fields(spelledOut.Replace(" " + e.want))))
	var notes []any
	for _, note := range e.notes {
		notes = append(notes, And(ContainSubstring(note), Or(ContainSubstring(object), HavePrefix(noZone))))
	}
	if e.refusal != "" {
		notes = append(notes, HaveSuffix("not derived"))
	}
	Expect(offered.Notes).To(ConsistOf(notes...))
}

var spelledOut = strings.NewReplacer(" disk=", " ephemeral-storage=", " arch=", " kubernetes.io/arch=",
	" os=", " kubernetes.io/os=", " zone=", " topology.kubernetes.io/zone=", " region=", " topology.kubernetes.io/region=",
	" type=", " node.kubernetes.io/instance-type=")

func objects() *contract.Objects {
	return &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
}

var _ = Describe("The machine template of", func() {
	for _, p := range providers {
		crd, kind := p.crd(), p.kind()
		Describe(p.facts, Ordered, ContinueOnFailure, func() {
			It("is not watched while its CRD is absent, and is read once that arrives", func(ctx SpecContext) {
				// Two providers have the same kind.
				Eventually(func() error { return server.Delete(ctx, crd.DeepCopy()) }).WithTimeout(time.Minute).
					Should(Satisfy(apierrors.IsNotFound))
				var watched []schema.GroupVersionKind
				reader, first := objects(), &p.examples[0]
				reader.OnRead = func(kind schema.GroupVersionKind) error {
					watched = append(watched, kind)
					return nil
				}
				Expect(first.read(ctx, reader, kind, "early")).Error().To(HaveField("Reason", v1alpha1.ReasonWaitingForProvider))
				Expect(watched).To(BeEmpty())

				version := crd.Spec.Versions[len(crd.Spec.Versions)-1].Name
				Expect(server.ServeKind(kind.WithVersion(version))).To(Succeed())
				first.apply(ctx, kind.WithVersion(version), "early", cmp.Or(p.required[version], p.required[""]))
				first.check(suite.Must(first.read(ctx, reader, kind, "early")), kind.Kind+" early")
				Expect(watched).NotTo(BeEmpty())
			})
			for _, served := range crd.Spec.Versions {
				Describe(served.Name, func() { p.examplesAt(kind.WithVersion(served.Name)) })
			}
		})
	}

	It("every provider has examples", func() {
		tested := map[schema.GroupKind]bool{}
		for _, p := range providers {
			tested[p.kind()] = true
		}
		Expect(slices.Collect(maps.Keys(templates))).To(ConsistOf(slices.Collect(maps.Keys(tested))))
	})
})

func (p *provider) examplesAt(kind schema.GroupVersionKind) {
	BeforeAll(func() { Expect(server.ServeKind(kind)).To(Succeed()) })
	required := cmp.Or(p.required[kind.Version], p.required[""])
	for i, e := range p.examples {
		if e.only != "" && e.only != kind.Version {
			continue
		}
		It("gives "+e.name, func(ctx SpecContext) {
			name := fmt.Sprint(kind.Version, "-", i)
			e.apply(ctx, kind, name, required)
			machine := suite.Must(e.read(ctx, objects(), kind.GroupKind(), name))
			e.check(machine, kind.Kind+" "+name)
			expectQuietUpgrade(ctx, machine, kind, name)
		})
	}
}

// expectQuietUpgrade compares with the release that read only the status of every kind but vSphere's.
func expectQuietUpgrade(ctx context.Context, machine capacity.Machine, kind schema.GroupVersionKind, name string) {
	GinkgoHelper()
	before := capacity.Machine{Image: name, Shape: machine.Shape}
	if kind.GroupKind() != vSphereKind {
		stored := testbed.Object(kind.GroupVersion().String(), kind.Kind, "default", name)
		Expect(server.Get(ctx, client.ObjectKeyFromObject(stored), stored)).To(Succeed())
		var object infraObject
		Expect(json.Unmarshal(suite.Must(stored.MarshalJSON()), &object)).To(Succeed())
		before.Shape = capacity.Shape{}
		object.describe(&before)
	}
	old := suite.Must(capacity.Compose(&capacity.Inputs{Machine: before, Nodes: []*corev1.Node{readyNode()}}))
	// That release stored no settings.
	old.Observation.Settings = ""
	upgraded := suite.Must(capacity.Compose(&capacity.Inputs{Machine: machine, Remembered: old.Observation}))
	Expect(upgraded.Digest).To(Equal(old.Digest), "the scaler would restart")
	Expect(upgraded.Capacity.Resources.Memory().String()).To(Equal("1700Mi"), "the observation was lost")
}

func readyNode() *corev1.Node {
	return &corev1.Node{Status: corev1.NodeStatus{
		Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		Allocatable: corev1.ResourceList{cpu: resource.MustParse("1"), memory: resource.MustParse("1700Mi")},
	}}
}

// fromJSON skips the API server, for what a CRD would refuse.
func fromJSON(kind, spec string, pinned ...string) capacity.Machine {
	m := machine{object: kind + " web", pinned: pinned}
	m.readSpec(infra.InfrastructureKind(kind), json.RawMessage(spec))
	m.explain()
	return m.Machine
}

var _ = DescribeTable("A field of the wrong type is named, and gets no default", func(kind, spec, cause string) {
	e := example{refusal: cause + " => cpu and memory", notes: []string{cause + ", so ephemeral-storage"}}
	e.check(fromJSON(kind, spec), kind+" web")
},
	Entry(nil, "VSphereMachineTemplate", `{"numCPUs": "four", "memoryMiB": 4096}`, "numCPUs cannot be a JSON string"),
	Entry(nil, "ProxmoxMachineTemplate", `{"disks": {"bootVolume": [9]}}`, "disks.bootVolume cannot be a JSON array"),
	Entry(nil, "HarvesterMachineTemplate", `{"cpu": 1.5}`, "cpu cannot be a JSON number 1.5"),
	Entry(nil, "LinodeMachineTemplate", `"big"`, "spec.template.spec cannot be a JSON string"),
)

var _ = DescribeTable("An edit in place forgets old nodes and restarts the scaler", func(spec, zone string) {
	const kind = "GCPMachineTemplate"
	old := suite.Must(capacity.Compose(&capacity.Inputs{
		Machine: fromJSON(kind, `{"instanceType": "n2-custom-2-2048"}`, "us-east1-b"), Nodes: []*corev1.Node{readyNode()},
	}))
	edited := suite.Must(capacity.Compose(&capacity.Inputs{
		Machine: fromJSON(kind, spec, zone), Remembered: old.Observation,
	}))
	Expect(edited.Digest).NotTo(Equal(old.Digest))
	Expect(edited.Observation.Allocatable).To(BeEmpty())
},
	Entry("of the size", `{"instanceType": "n2-custom-2-8192"}`, "us-east1-b"),
	Entry("of the failure domain", `{"instanceType": "n2-custom-2-2048"}`, "us-east1-c"),
)

var _ = DescribeTable("The template of any other provider gives", func(ctx SpecContext, e example) {
	kind, name := infra.InfrastructureKind("ExampleTemplate"), fmt.Sprint("at-", CurrentSpecReport().LineNumber())
	e.apply(ctx, kind.WithVersion("v1beta1"), name, "")
	e.check(suite.Must(e.read(ctx, objects(), kind, name)), "ExampleTemplate "+name)
},
	Entry("its status", example{
		status: "capacity: {cpu: 8, memory: 32Gi}, nodeInfo: {architecture: arm64}", want: "cpu=8 memory=32Gi arch=arm64",
	}),
	Entry("nothing from its spec", example{
		spec: "cores: 4", refusal: "has no cpu and memory in status.capacity => cpu and memory",
	}),
	Entry("the one resource to add", example{
		status: "capacity: {cpu: 8}", want: "cpu=8", refusal: "has no memory in status.capacity => memory",
	}),
	Entry("no zone for a failure domain", example{
		status: "capacity: {cpu: 8, memory: 32Gi}", pinned: "rack-1", want: "cpu=8 memory=32Gi", notes: []string{noZone},
	}),
)
