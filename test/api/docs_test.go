package api

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/api/markdown"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// fragmentMark starts a YAML block that is not a whole object, such as Helm values.
const fragmentMark = "# Fragment"

func read(path ...string) string {
	GinkgoHelper()
	return string(suite.Must(os.ReadFile(testbed.Root(path...))))
}

func pages() []string {
	return append(suite.Must(filepath.Glob(testbed.Root("docs", "*.md"))),
		testbed.Root("README.md"), testbed.Root("CONTRIBUTING.md"))
}

// expectAccepted applies each document as a dry run, which refuses any field that the schema lacks.
func expectAccepted(place, manifest string) {
	GinkgoHelper()
	documents := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(manifest), 4096)
	for {
		var object unstructured.Unstructured
		err := documents.Decode(&object.Object)
		if errors.Is(err, io.EOF) {
			return
		}
		Expect(err).NotTo(HaveOccurred(), place)
		Expect(object.GetKind()).NotTo(BeEmpty(), "%s is no object; if that is meant, start it with %q", place, fragmentMark)
		Expect(server.InstallKindOf(ctx, &object)).To(Succeed(), place)
		namespaced, err := server.IsObjectNamespaced(&object)
		Expect(err).NotTo(HaveOccurred(), "%s: another project's API package must be in hack/tools/addons", place)
		if namespaced {
			object.SetNamespace(cmp.Or(object.GetNamespace(), metav1.NamespaceDefault))
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: object.GetNamespace()}}
			Expect(client.IgnoreAlreadyExists(server.Create(ctx, namespace))).To(Succeed())
		}
		Expect(server.Apply(ctx, client.ApplyConfigurationFromUnstructured(&object), client.FieldOwner("reader"),
			client.ForceOwnership, client.DryRunAll)).To(
			Succeed(), "%s: %s %s", place, object.GetKind(), object.GetName())
	}
}

var _ = Describe("What we show people", func() {
	DescribeTable("is accepted: the kustomization", func(folder string) {
		Expect(server.Run(ctx, "kubectl", "apply", "--dry-run=server", "--validate=strict", "-k",
			testbed.Root("config", folder))).To(ContainSubstring("(server dry run)"))
	}, Entry(nil, "samples"), Entry(nil, "policy"), Entry(nil, "prometheus"), Entry(nil, "grafana"))

	It("is accepted: each sample, listed in its kustomization or not, and the examples for Argo CD", func() {
		for _, pattern := range []string{"samples/*.yaml", "argocd/application*.yaml"} {
			files := suite.Must(filepath.Glob(testbed.Root("config", pattern)))
			Expect(files).NotTo(BeEmpty())
			for _, file := range files {
				if filepath.Base(file) != "kustomization.yaml" {
					expectAccepted(file, string(suite.Must(os.ReadFile(file))))
				}
			}
		}
	})

	It("is accepted: every manifest in the docs", func() {
		var manifests int
		for _, page := range pages() {
			for _, block := range suite.Must(markdown.Blocks(page)) {
				switch {
				case block.Language != "yaml":
					Expect(block.Text).NotTo(MatchRegexp(`(?m)^\W*apiVersion\W`),
						"%s has a manifest; put it in a yaml block, where it is checked", block.Place)
				case strings.HasPrefix(block.Text, fragmentMark):
					Expect(yaml.YAMLToJSONStrict([]byte(block.Text))).Error().NotTo(HaveOccurred(), block.Place)
				default:
					manifests++
					expectAccepted(block.Place, block.Text)
				}
			}
		}
		Expect(manifests).To(BeNumerically(">", 2))
	})

	It("adds the health check to Argo CD's settings and keeps the others, as a patch and as a component", func() {
		const settings = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: argocd-cm}, data: " +
			"{timeout.reconciliation: 60s}}"
		haveBoth := And(ContainSubstring("timeout.reconciliation: 60s"),
			ContainSubstring("resource.customizations.health.scalerbinding.dev_ScalerBinding:"))
		Expect(server.Manifest(ctx, settings)).To(Succeed())
		Expect(server.Run(ctx, "kubectl", "patch", "configmap", "argocd-cm", "--type=merge", "-o", "yaml",
			"--patch-file="+testbed.Root("config", "argocd", "argocd-cm.yaml"))).To(haveBoth)

		install := GinkgoT().TempDir()
		Expect(os.CopyFS(filepath.Join(install, "health"), os.DirFS(testbed.Root("config", "argocd")))).To(Succeed())
		Expect(os.WriteFile(filepath.Join(install, "settings.yaml"), []byte(settings), 0o600)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(install, "kustomization.yaml"),
			[]byte("{resources: [settings.yaml], components: [health]}"), 0o600)).To(Succeed())
		Expect(server.Run(ctx, "kubectl", "kustomize", install)).To(haveBoth)
	})

	It("links only to files and headings that exist", func() {
		link, unwanted := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]*))?\)`), regexp.MustCompile(`[^\w -]`)
		for _, page := range pages() {
			prose := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(string(suite.Must(os.ReadFile(page))), "")
			for _, match := range link.FindAllStringSubmatch(prose, -1) {
				target := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page)))
				Expect(target).To(BeAnExistingFile(), "%s links to it", page)
				if match[2] == "" {
					continue
				}
				var anchors []string
				for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).
					FindAllStringSubmatch(string(suite.Must(os.ReadFile(target))), -1) {
					anchors = append(anchors, strings.ReplaceAll(unwanted.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
				}
				Expect(anchors).To(ContainElement(match[2]), "%s links to %s", page, target)
			}
		}
	})

	It("has an entry in the troubleshooting page for every reason", func() {
		page := read("docs", "troubleshooting.md")
		reasons := regexp.MustCompile(`Reason\w+ += "(\w+)"`).FindAllStringSubmatch(read("api", "v1alpha1", "conditions.go"),
			-1)
		Expect(reasons).NotTo(BeEmpty())
		for _, reason := range reasons {
			Expect(page).To(ContainSubstring("`" + reason[1] + "`"))
		}
	})
})
