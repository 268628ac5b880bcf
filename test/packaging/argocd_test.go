package packaging

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = DescribeTableSubtree("The example for Argo CD", func(file string, path ...string) {
	var policy map[string]any
	BeforeEach(func() {
		example := parse(string(suite.Must(os.ReadFile(testbed.Root("config", "argocd", file)))))[0]
		var err error
		policy, _, err = unstructured.NestedMap(example.Object, path...)
		Expect(err).NotTo(HaveOccurred())
	})

	It("tries until the operator's CRDs exist, and takes up new commits meanwhile", func() {
		Expect(policy).To(HaveKeyWithValue("retry",
			And(HaveKeyWithValue("limit", BeNumerically("<", 0)), HaveKeyWithValue("refresh", true))))
		Expect(policy).To(HaveKeyWithValue("syncOptions", ContainElement("SkipDryRunOnMissingResource=true")))
	})

	It("leaves it to Cluster API to take a pruned Cluster apart", func() {
		Expect(policy).To(HaveKeyWithValue("syncOptions", ContainElement("PrunePropagationPolicy=background")))
	})
},
	Entry("of an Application", "application.yaml", "spec", "syncPolicy"),
	Entry("of an ApplicationSet", "applicationset.yaml", "spec", "template", "spec", "syncPolicy"),
)
