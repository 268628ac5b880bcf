package providerapi

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "providerapi") }

var _ = It("Every provider's facts agree with its real CRDs", func() {
	all := suite.Must(All())
	if os.Getenv("PROVIDER_CRDS") == "" {
		Skip("PROVIDER_CRDS is not set")
	}
	var checked, wrong []string
	for _, provider := range all {
		crds := suite.Must(provider.realCRDs())
		if crds == nil {
			AddReportEntry("Not checked, since PROVIDER_CRDS has no " + provider.Name + ".yaml")
			continue
		}
		checked = append(checked, provider.Name)
		for _, ours := range provider.CRDs {
			for _, difference := range compareCRDs(ours, crds[ours.Name]) {
				wrong = append(wrong, provider.Name+".yaml: "+difference)
			}
		}
	}
	Expect(checked).NotTo(BeEmpty(), "PROVIDER_CRDS needs a file with the name of one in facts")
	if len(wrong) > 0 {
		Fail(strings.Join(wrong, "\n"))
	}
})

const example = `
repository: example/provider
release: v1.0.0
group: example.com
contracts: {v1beta1: v1}
kinds:
- name: Pool
  versions: [v1alpha1, v1]
  spec:
    size!: integer >=1 <=9
    mode: string A|B =A
    disks@v1: [{name! class: string}]
    tags: map
  status: {capacity: quantities}
`

func edited(before, after string) []byte { return []byte(strings.Replace(example, before, after, 1)) }

var _ = DescribeTable("The comparison names a wrong fact", func(before, after, difference string) {
	ours, theirs := suite.Must(parse(edited(before, after))), suite.Must(parse([]byte(example)))
	Expect(compareCRDs(theirs[0], theirs[0])).To(BeEmpty())
	Expect(compareCRDs(ours[0], theirs[0])).To(ContainElement(ContainSubstring(difference)))
},
	Entry(nil, "versions:", "clusterScoped: true\n  versions:", "scope: the facts say Cluster"),
	Entry(nil, "[v1alpha1, v1]", "[v1]", "served versions: the facts say [v1], but the CRD says [v1 v1alpha1]"),
	Entry(nil, "versions:", "storage: v1alpha1\n  versions:", "v1 is stored: the facts say false"),
	Entry(nil, "v1beta1: v1", "v1beta2: v1", "contracts: the facts say map[v1beta2:v1]"),
	Entry(nil, "status:", "status@v1:", "v1alpha1 has the status subresource: the facts say false"),
	Entry(nil, "tags:", "labels:", "v1 .spec.labels: the CRD has no such field, only [disks mode size tags]"),
	Entry(nil, "disks@v1", "disks", "v1alpha1 .spec.disks: the CRD has no such field"),
	Entry(nil, "class: string", "class: integer", ".spec.disks[].class: the facts say integer, but the CRD says string"),
	Entry(nil, "quantities", "map", "the facts say map of string, but the CRD says map of quantity"),
	Entry(nil, "size!", "size", ".spec.size is required: the facts say false"),
	Entry(nil, "name! ", "", ".spec.disks[].name: the CRD requires it, but the facts lack it"),
	Entry(nil, "A|B", "A", "the facts say string A =A, but the CRD says string A|B =A"),
	Entry(nil, " =A", "", "the facts say string A|B, but"),
	Entry(nil, ">=1 <=9", ">=0 <=8", "the facts say integer >=0 <=8, but the CRD says integer >=1 <=9"),
	Entry(nil, "integer >=1 <=9", "object", ".spec.size: the facts say object"),
)

var _ = DescribeTable("A file of facts is refused", func(before, after, message string) {
	Expect(parse(edited(before, after))).Error().To(MatchError(ContainSubstring(message)))
},
	Entry(nil, "release: v1.0.0", "", "release"),
	Entry(nil, "contracts:", "contract:", "line 5: field contract not found"),
	Entry(nil, "versions:", "storage: v2\n  versions:", "Pool: versions must list"),
	Entry(nil, "class: string", "class: text", `Pool: .spec.disks[].name: the type "text" is not one of`),
	Entry(nil, "disks@v1", "disks@v2", `.spec.disks: "v2" is not among the kind's versions`),
	Entry(nil, "tags:", "tags size:", ".spec.size is given twice"),
	Entry(nil, ">=1", ">=one", `.spec.size: cannot read ">=one"`),
	Entry(nil, "tags: map", "tags: [a, b]", "line 13: a list must have one item"),
)
