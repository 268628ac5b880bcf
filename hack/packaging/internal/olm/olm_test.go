package olm

import (
	"encoding/base64"
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/blang/semver/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/source"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/suite"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/yamlfile"
)

func TestSuite(t *testing.T) { suite.Run(t, "OLM") }

// complaints runs the validators of `operator-sdk bundle validate`, and returns their errors and warnings.
func complaints(bundle *manifests.Bundle) (found []string) {
	validators := append(interfaces.Validators{
		validation.ObjectValidator, validation.OperatorHubV2Validator, validation.StandardCapabilitiesValidator,
		validation.StandardCategoriesValidator, validation.GoodPracticesValidator, validation.AlphaDeprecatedAPIsValidator,
	}, validation.DefaultBundleValidators...)
	for _, result := range validators.Validate(bundle.ObjectsToValidate()...) {
		for _, complaint := range append(result.Errors, result.Warnings...) {
			found = append(found, complaint.Error())
		}
	}
	return found
}

var _ = Describe("The committed bundle", func() {
	var bundle *manifests.Bundle
	BeforeEach(func() { bundle = suite.Must(manifests.GetBundleFromDir(suite.Root("bundle"))) })

	It("passes the validators with no warning", func() {
		Expect(complaints(bundle)).To(BeEmpty())
	})

	DescribeTable("would not pass them", func(spoil func(*v1alpha1.ClusterServiceVersion), want string) {
		spoil(bundle.CSV)
		Expect(complaints(bundle)).To(ContainElement(ContainSubstring(want)))
	},
		Entry("operatorhubv2", func(csv *v1alpha1.ClusterServiceVersion) { csv.Spec.Icon = nil }, "Icon not specified"),
		Entry("capabilities", func(csv *v1alpha1.ClusterServiceVersion) { csv.Annotations["capabilities"] = "Magic" },
			"Magic"),
		Entry("categories", func(csv *v1alpha1.ClusterServiceVersion) { csv.Annotations["categories"] = "Autoscaling" },
			"Autoscaling"),
		Entry("good-practices", func(csv *v1alpha1.ClusterServiceVersion) {
			csv.Spec.CustomResourceDefinitions.Owned[0].Description = ""
		}, "empty description"),
	)

	It("asks for nothing that OLM v1 refuses", func() {
		spec := bundle.CSV.Spec
		Expect(spec.InstallModes).
			To(ContainElement(v1alpha1.InstallMode{Type: v1alpha1.InstallModeTypeAllNamespaces, Supported: true}))
		Expect(spec).To(And(HaveField("CustomResourceDefinitions.Required", BeEmpty()), HaveField("NativeAPIs", BeEmpty()),
			HaveField("WebhookDefinitions", BeEmpty())))
	})

	It("has an icon that is well-formed SVG", func() {
		var icon struct{ XMLName xml.Name }
		Expect(xml.Unmarshal(suite.Must(base64.StdEncoding.DecodeString(bundle.CSV.Spec.Icon[0].Data)), &icon)).To(Succeed())
		Expect(icon.XMLName).To(Equal(xml.Name{Space: "http://www.w3.org/2000/svg", Local: "svg"}))
	})

	It("describes a binding to a console", func() {
		binding := bundle.CSV.Spec.CustomResourceDefinitions.Owned[0]
		Expect(binding.SpecDescriptors[0].Path).To(Equal("poolRef"))
		Expect(binding.SpecDescriptors).To(HaveEach(HaveField("Description", Not(BeEmpty()))))
		Expect(binding.SpecDescriptors).To(ContainElements(
			And(HaveField("Path", "scaler"),
				HaveField("XDescriptors", ContainElement("urn:alm:descriptor:com.tectonic.ui:select:escalator"))),
			And(HaveField("Path", "clusterAutoscaler.scaleDownGPUUtilizationThreshold"),
				HaveField("DisplayName", "Scale Down GPU Utilization Threshold")),
		))
		Expect(binding.StatusDescriptors).
			To(ContainElement(HaveField("XDescriptors", ConsistOf("urn:alm:descriptor:io.kubernetes.conditions"))))
		// operator-sdk 1.42 warns without this, though the library no longer does.
		Expect(binding.Resources).To(ContainElement(And(HaveField("Kind", "Event"), HaveField("Version", "v1"))))
	})
})

var _ = Describe("A release", func() {
	var operator *source.Operator
	var bundleDir, catalogDir string
	BeforeEach(func() {
		operator = suite.Must(source.Load(suite.Root("config")))
		bundleDir, catalogDir = filepath.Join(GinkgoT().TempDir(), "bundle"), filepath.Join(GinkgoT().TempDir(), "catalog")
	})

	It("has its version, and lists every image that it runs", func() {
		const image = "registry.test/scalerbinding:1.2.3"
		Expect(operator.SetImage(image)).To(Succeed())
		Expect(WriteBundle(operator, semver.MustParse("1.2.3"), bundleDir)).To(Succeed())
		bundle := suite.Must(manifests.GetBundleFromDir(bundleDir))
		Expect(complaints(bundle)).To(BeEmpty())
		Expect(bundle.CSV).To(
			And(HaveField("Name", "scalerbinding.v1.2.3"), HaveField("Annotations", HaveKeyWithValue("containerImage", image))))

		manager := bundle.CSV.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec.Containers[0]
		Expect(manager.Image).To(Equal(image))
		want := []any{v1alpha1.RelatedImage{Name: "manager", Image: image}}
		for _, variable := range operator.ScalerImages() {
			Expect(manager.Env).To(ContainElement(*variable))
			want = append(want, HaveField("Image", variable.Value))
		}
		Expect(bundle.CSV.Spec.RelatedImages).To(And(ConsistOf(want...),
			ContainElements(HaveField("Name", "cluster-autoscaler-1-35"), HaveField("Name", "escalator"),
				HaveField("Name", "spot-controller"))))
	})

	It("drops a manifest that config/ no longer has", func() {
		stale := filepath.Join(bundleDir, "manifests", "stale.yaml")
		Expect(yamlfile.WriteText(stale, "")).To(Succeed())
		Expect(WriteBundle(operator, semver.MustParse("1.2.3"), bundleDir)).To(Succeed())
		Expect(stale).NotTo(BeAnExistingFile())
	})

	It("refuses a kind that it does not know OLM to allow", func() {
		operator.Objects = append(operator.Objects,
			&unstructured.Unstructured{Object: map[string]any{"kind": "ValidatingAdmissionPolicy"}})
		Expect(WriteBundle(operator, semver.MustParse("1.2.3"), bundleDir)).
			To(MatchError(ContainSubstring("a kind that is not bundled")))
	})

	It("joins the catalog in the order of versions, once however often it is added", func() {
		for _, version := range []string{"0.10.0", "0.9.0", "0.10.0-rc.1", "0.10.0"} {
			Expect(WriteBundle(operator, semver.MustParse(version), bundleDir)).To(Succeed())
			Expect(AddToCatalog(bundleDir, "registry.test/bundle:"+version, catalogDir)).To(Succeed())
		}
		var path catalogChannel
		Expect(yamlfile.Read(filepath.Join(catalogDir, "scalerbinding", "channel.yaml"), &path)).To(Succeed())
		Expect(path.Entries).To(Equal([]channelEntry{
			{Name: "scalerbinding.v0.9.0"},
			{Name: "scalerbinding.v0.10.0-rc.1", Replaces: "scalerbinding.v0.9.0"},
			{Name: "scalerbinding.v0.10.0", Replaces: "scalerbinding.v0.10.0-rc.1"},
		}))

		var entry catalogBundle
		Expect(yamlfile.Read(filepath.Join(catalogDir, "scalerbinding", "scalerbinding.v0.9.0.yaml"), &entry)).To(Succeed())
		Expect(entry.Image).To(Equal("registry.test/bundle:0.9.0"))
		Expect(entry.RelatedImages).
			To(ContainElements(HaveField("Image", entry.Image), HaveField("Name", "manager"), HaveField("Name", "escalator")))
		Expect(entry.Properties).To(ContainElements(
			property{"olm.package", map[string]any{"packageName": "scalerbinding", "version": "0.9.0"}},
			property{"olm.gvk", map[string]any{"group": "scalerbinding.dev", "version": "v1alpha1", "kind": "ScalerProfile"}},
		))
		Expect(os.ReadFile(catalogDir + ".Dockerfile")).To(ContainSubstring("COPY catalog /configs"))
	})

	It("is what the samples ask for", func() {
		for _, sample := range []string{"v0/subscription.yaml", "v1/cluster_extension.yaml"} {
			Expect(os.ReadFile(suite.Root("config", "olm", sample))).
				To(And(MatchRegexp(`channels?: \[?%s\b`, channel), MatchRegexp(`  (name|packageName): %s\n +channel`, packageName)))
		}
	})
})
