package manifest

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "manifest") }

const (
	web = "apiVersion: scalerbinding.dev/v1alpha1\nkind: ScalerBinding\nmetadata:\n  name: web\nspec:\n  poolRef: " +
		"{name: web}\n  scaler: cluster-autoscaler\n"
	webJSON = `{"apiVersion": "scalerbinding.dev/v1alpha1", "kind": "ScalerBinding", "metadata": {"name": "web"},
		"spec": {"poolRef": {"name": "web"}, "scaler": "cluster-autoscaler"}}`
	other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: other}\ndata:\n  text: |\n    ---\n    kind: " +
		"ScalerBinding\n"
)

// bindingsIn reads and admits those in a text.
func bindingsIn(text string) (bindings []v1alpha1.ScalerBinding, _ error) {
	objects, err := Read([]string{Stdin}, strings.NewReader(text))
	for _, object := range objects {
		if object.Namespace = "prod"; object.Ours() && err == nil {
			bindings = append(bindings, v1alpha1.ScalerBinding{})
			err = object.Admit(context.Background(), nil, &bindings[len(bindings)-1])
		}
	}
	if err != nil {
		return nil, err
	}
	return bindings, nil
}

var _ = Describe("A file", func() {
	DescribeTable("gives the same binding, with its defaults, when it has", func(text string) {
		Expect(bindingsIn(text)).
			To(ConsistOf(And(HaveField("Name", "web"), HaveField("Spec", Equal(v1alpha1.ScalerBindingSpec{
				PoolRef: v1alpha1.PoolReference{Kind: "MachinePool", Name: "web"}, Scaler: "cluster-autoscaler",
				DeletionPolicy: "Release",
			})))))
	},
		Entry("comments, empty documents and other kinds",
			"# head\n---\n---\n"+other+"--- # next\n"+web+"...\n---\nreplicas: 3\n"),
		Entry("CRLF and a byte-order mark", "\ufeff"+strings.ReplaceAll(other+"---\n"+web, "\n", "\r\n")),
		Entry("UTF-16", "\xff\xfe"+strings.Join(strings.Split(web, ""), "\x00")+"\x00"),
		Entry("an empty field and a status", web+"  capacity:\nstatus: {observedGeneration: 3}\n"),
		Entry("a merged key, and a repeated one in another kind",
			strings.Replace(web, "spec:\n", "spec:\n  <<: {scaler: spot}\n", 1)+"---\n"+other+"  text: again\n"),
		Entry("JSON", webJSON),
		Entry("one JSON value after another", `{"kind": "Other"}`+"\n"+webJSON),
		Entry("a JSON array", "["+webJSON+"]"),
		Entry("a List", `{"apiVersion": "v1", "kind": "List", "items": [`+webJSON+", null]}"),
		Entry("a typed list",
			"apiVersion: scalerbinding.dev/v1alpha1\nkind: ScalerBindingList\nitems:\n- metadata: {name: web}\n  spec: "+
				"{poolRef: {name: web}, scaler: cluster-autoscaler}"),
	)

	It("may write a whole number with a point, as kubectl allows", func() {
		Expect(bindingsIn(strings.Replace(webJSON, `"scaler"`, `"maxReplicas": 8.0, "scaler"`, 1))).
			To(ConsistOf(HaveField("Spec.MaxReplicas", HaveValue(BeEquivalentTo(8)))))
	})

	DescribeTable("is refused, by name, for", func(text, said string) {
		Expect(bindingsIn(text)).Error().To(MatchError(And(HavePrefix("standard input: "), ContainSubstring(said))))
	},
		Entry("an unknown field", web+"  capacity: {label: {a: b}}\n",
			"ScalerBinding web: unknown field spec.capacity.label"),
		Entry("a field in the wrong case", web+"  MaxReplicas: 3\n", "unknown field spec.MaxReplicas"),
		Entry("an unknown field in its metadata", strings.Replace(web, "  name: web\n", "  name: web\n  namespce: a\n", 1),
			"metadata.namespce"),
		Entry("a forgotten separator", web+web, `line 8: mapping key "apiVersion" already defined`),
		Entry("a repeated field in JSON", strings.Replace(webJSON, `"scaler"`, `"scaler": "spot", "scaler"`, 1),
			"duplicate field"),
		Entry("a repeated field", web+"  scaler: escalator\n", `key "scaler" already defined`),
		Entry("a tab", web+"\tfreeze: true\n", "line 8"),
		Entry("a quoted number", web+"  maxReplicas: '3'\n", "spec.maxReplicas"),
		Entry("a rule of the API's", web+"  minReplicas: 3\n  maxReplicas: 2\n", "lower minReplicas"),
		Entry("a name that no object can have", strings.Replace(web, "  name: web\n", "  name: Web_1\n", 1), "metadata.name"),
		Entry("text that is no manifest", "Dear team,", "bare value"),
	)

	DescribeTable("is refused from one byte over 64 MiB, in", func(mark string) {
		name := filepath.Join(GinkgoT().TempDir(), "large.yaml")
		tooLarge := MatchError(HavePrefix(name + ": it is over the limit of 64 MiB"))
		Expect(os.WriteFile(name, []byte(mark), 0o600)).To(Succeed())
		Expect(os.Truncate(name, 64<<20+1)).To(Succeed())
		Expect(Read([]string{name}, nil)).Error().To(tooLarge)
		Expect(os.Truncate(name, 64<<20)).To(Succeed())
		Expect(Read([]string{name}, nil)).Error().NotTo(tooLarge)
	},
		Entry("UTF-8", ""), Entry("UTF-8 with a byte-order mark", "\ufeff"), Entry("UTF-16", "\xff\xfe"),
	)

	It("is found in a folder and its folders, but for hidden ones", func() {
		dir := GinkgoT().TempDir()
		for _, name := range []string{"a.yaml", "deep/b.YML", "notes.txt", ".git/c.yaml"} {
			Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)).To(Succeed())
			Expect(os.WriteFile(filepath.Join(dir, name), []byte(web), 0o600)).To(Succeed())
		}
		Expect(Read([]string{dir}, nil)).
			To(ConsistOf(HaveField("File", HaveSuffix("a.yaml")), HaveField("File", HaveSuffix("b.YML"))))
	})
})

// FuzzRead checks that any text gives either objects in JSON, or an error that names the file.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{web, webJSON, other, "[[null]]", "? [a]\n: b", "kind: List\nitems: [1]", "\xff\xfea"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		objects, err := Read([]string{Stdin}, strings.NewReader(text))
		g.Expect(err).To(Or(Succeed(), MatchError(HavePrefix("standard input: "))))
		for _, object := range objects {
			g.Expect(json.Valid(object.JSON)).To(BeTrue())
		}
	})
}
