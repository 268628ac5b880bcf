package clusterautoscaler

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/scalers"
)

// FuzzStatus checks that any document gives either a short problem, or news of our own pools alone.
func FuzzStatus(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.yaml")
	for _, file := range files {
		document, err := os.ReadFile(file)
		NewWithT(f).Expect(err).NotTo(HaveOccurred())
		f.Add(string(document))
	}
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	head := "time: " + now.String() + "\nautoscalerStatus: Running\n"
	f.Add(head + "nodeGroups: [{name: web, scaleUp: {status: Backoff, backoffInfo: {errorMessage: " + strings.Repeat("x",
		9000) + "}}}, null]")
	f.Add(head + "a: &a [x, x, x]\nb: &b [*a, *a, *a]\nc: &c [*b, *b, *b]\nnodeGroups: *c")
	f.Fuzz(func(t *testing.T, document string) {
		g, release := NewWithT(t), scalers.Release{
			Pools: []scalers.Pool{{Binding: "ours", Group: scalers.Group{Name: "web"}}},
		}
		health := Scaler{}.Health(release, &corev1.ConfigMap{Data: map[string]string{"status": document}}, now)
		g.Expect(health.Problem == nil).To(Equal(health.Pools != nil))
		g.Expect(health.Pools).NotTo(HaveKey(Not(Equal("ours"))))
		if said := cmp.Or(health.Problem, health.Pools["ours"].Notice); said != nil {
			g.Expect(utf8.RuneCountInString(said.Message)).To(BeNumerically("<", 1000))
		}
	})
}

// FuzzGroupName checks that a group's name stays text in the priority expander's YAML and regular expressions.
func FuzzGroupName(f *testing.F) {
	for _, seed := range []string{"web", ".*", `a"], 9: ["b`, "{{ fail }}\n---", `\Qa\E|$(X)`, "ü\u2028\x7f"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		// Names come in JSON or XML, whose decoders give only valid text.
		name = strings.ToValidUTF8(name, "\uFFFD")
		g := NewWithT(t)
		var patterns map[int][]string
		g.Expect(yaml.Unmarshal([]byte(priorities([]scalers.Pool{{Group: scalers.Group{Name: name}}})), &patterns)).
			To(Succeed())
		g.Expect(patterns).To(And(HaveLen(1), HaveKeyWithValue(0, HaveLen(1))))
		g.Expect(name).To(MatchRegexp(patterns[0][0]))
		g.Expect(name + "x").NotTo(MatchRegexp(patterns[0][0]))
	})
}
