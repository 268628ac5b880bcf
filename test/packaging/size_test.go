package packaging

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// Helm's own limit, that of its release Secret, is met or not when the chart is installed.
var _ = Describe("The size", func() {
	It("of each CRD fits the annotation that a client-side apply keeps it in", func() {
		crds := 0
		for _, object := range bundleFiles() {
			if object.GetKind() == "CustomResourceDefinition" {
				crds++
				Expect(len(suite.Must(object.MarshalJSON()))).
					To(BeNumerically("<", validation.TotalAnnotationSizeLimitB), object.GetName())
			}
		}
		Expect(crds).NotTo(BeZero())
	})

	It("of the bundle fits the ConfigMap that OLM v0 unpacks it to, even if that is not compressed", func() {
		total := 0
		for _, file := range suite.Must(filepath.Glob(testbed.Root("bundle", "manifests", "*"))) {
			total += len(suite.Must(os.ReadFile(file)))
		}
		Expect(total).To(And(BeNumerically(">", 0), BeNumerically("<", corev1.MaxSecretSize)))
	})
})
