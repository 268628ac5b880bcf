package contract

import (
	"context"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var (
	ctx    = context.Background()
	server *testbed.APIServer
)

func TestSuite(t *testing.T) { suite.Run(t, "contract") }

var _ = BeforeSuite(func() {
	server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
})

// countingMapper counts the questions that can each cost a request for discovery.
type countingMapper struct {
	meta.RESTMapper
	asked int
}

func (m *countingMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	m.asked++
	return m.RESTMapper.RESTMapping(kind, versions...)
}

var _ = Describe("A provider's object", func() {
	var (
		ref     clusterv1.ContractVersionedObjectReference
		mapper  *countingMapper
		objects *Objects
	)
	// install stores the first version, and does not serve one that starts with a minus.
	install := func(labels string, versions ...string) {
		GinkgoHelper()
		var entries []string
		for i, version := range versions {
			name, unserved := strings.CutPrefix(version, "-")
			entries = append(entries, fmt.Sprintf(
				"{name: %s, served: %t, storage: %t, schema: {openAPIV3Schema: {type: object}}}", name, !unserved, i == 0))
		}
		Expect(server.Manifest(ctx, fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %s, labels: {%s}}
spec: {group: example.com, scope: Cluster, names: {kind: %s, plural: %ss}, versions: [%s]}`,
			Resource(ref), strings.ReplaceAll(labels, "contract/", "cluster.x-k8s.io/"), ref.Kind, strings.ToLower(ref.Kind),
			strings.Join(entries, ", ")))).To(Succeed())
		object := fmt.Sprintf("apiVersion: example.com/%s\nkind: %s\nmetadata: {name: web}", versions[0], ref.Kind)
		Eventually(server.Manifest).WithArguments(ctx, object).Should(Succeed())
	}
	versionRead := func() (string, error) {
		var object struct {
			APIVersion string `json:"apiVersion"`
		}
		err := objects.Get(ctx, "", ref, &object)
		return strings.TrimPrefix(object.APIVersion, "example.com/"), err
	}

	BeforeEach(func() {
		ref = clusterv1.ContractVersionedObjectReference{
			APIGroup: "example.com", Kind: fmt.Sprint("Kind", CurrentSpecReport().LineNumber()), Name: "web",
		}
		own := suite.Must(client.New(server.Config, client.Options{}))
		mapper = &countingMapper{RESTMapper: own.RESTMapper()}
		objects = &Objects{Reader: own, Mapper: mapper}
		// A running operator has seen the group before a provider adds its versions to it.
		suite.Must(own.RESTMapper().RESTMapping(CRD().GroupVersionKind().GroupKind()))
	})

	DescribeTable("is read at", func(expected, labels string, versions ...string) {
		install(labels, versions...)
		Expect(versionRead()).To(Equal(expected))
	},
		Entry("the highest version that its label names", "v1beta2", "contract/v1beta1: v1beta2_v1beta1",
			"v1beta1", "v1beta2", "v1"),
		Entry("that of the newer contract", "v1alpha1", "contract/v1beta1: v1beta1, contract/v1beta2: v1alpha1",
			"v1beta1", "v1alpha1"),
		Entry("its only version, if the label names another", "v1alpha2", "contract/v1beta1: v1beta1", "v1alpha2"),
		Entry("the next in the label, if the highest is not served", "v1beta1", "contract/v1beta1: v1beta1_v1beta2",
			"v1beta1", "-v1beta2", "v1"),
		Entry("that of the older contract, if the newer one's is absent", "v1beta1",
			"contract/v1beta1: v1beta1, contract/v1beta2: v1beta2", "v1beta1", "v1"),
		Entry("the highest that is served, if the label names none of them", "v1alpha4", "contract/v1beta2: v1beta2",
			"v1alpha3", "v1alpha4", "-v1"),
		Entry("the highest that is served, if it has no label", "v2", "", "v1", "v2"),
	)

	It("costs no more discovery for a version that is not served, until its CRD changes", func() {
		install("contract/v1beta1: v3", "v1alpha5")
		for range 3 {
			Expect(versionRead()).To(Equal("v1alpha5"))
		}
		Expect(mapper.asked).To(Equal(1))
		install("contract/v1beta1: v3", "v3", "v1alpha5")
		Expect(versionRead()).To(Equal("v3"))
	})
})
