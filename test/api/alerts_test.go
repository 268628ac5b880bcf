package api

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

type alert struct {
	Alert       string            `json:"alert"`
	Expr        string            `json:"expr"`
	For         string            `json:"for"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// ruleFile is a PrometheusRule's spec, which is what Prometheus itself reads.
type ruleFile struct {
	Groups []struct {
		Name  string  `json:"name"`
		Rules []alert `json:"rules"`
	} `json:"groups"`
}

var _ = Describe("The alerts", func() {
	var rules ruleFile
	var alerts []alert

	BeforeEach(func() {
		var object struct{ Spec ruleFile }
		Expect(yaml.Unmarshal([]byte(read("config", "prometheus", "rules.yaml")), &object)).To(Succeed())
		rules, alerts = object.Spec, nil
		for _, group := range rules.Groups {
			alerts = append(alerts, group.Rules...)
		}
		Expect(alerts).NotTo(BeEmpty())
	})

	It("each link to a runbook entry that has steps, and no entry is left over", func() {
		entries := map[string]string{}
		for _, section := range strings.Split(read("docs", "monitoring.md"), "\n### ")[1:] {
			name, text, _ := strings.Cut(section, "\n")
			entries[name] = text
		}
		for _, alert := range alerts {
			Expect(entries).To(HaveKeyWithValue(alert.Alert, ContainSubstring("\n1. ")))
			Expect(alert.Annotations).To(HaveKeyWithValue("runbook_url", HaveSuffix("/docs/monitoring.md#"+strings.ToLower(alert.Alert))))
		}
		Expect(entries).To(HaveLen(len(alerts)))
	})

	It("name only conditions and reasons that exist", func() {
		source := read("api", "v1alpha1", "conditions.go")
		var names []string
		for _, alert := range alerts {
			for _, matcher := range regexp.MustCompile(`(?:type|reason)[!=~]+"([^"]*)"`).FindAllStringSubmatch(alert.Expr, -1) {
				names = append(names, strings.Split(matcher[1], "|")...)
			}
		}
		Expect(names).NotTo(BeEmpty())
		for _, name := range names {
			Expect(source).To(ContainSubstring(`= "` + name + `"`))
		}
	})

	It("are loaded by a real Prometheus", func(ctx SpecContext) {
		if _, err := os.Stat(testbed.Root("bin", "tools", "kubernetes", "conda-meta")); err != nil {
			Skip("the test bed has Prometheus only where conda installed it")
		}
		dir, log := GinkgoT().TempDir(), gbytes.NewBuffer()
		Expect(os.WriteFile(filepath.Join(dir, "rules.yaml"), suite.Must(yaml.Marshal(rules)), 0o600)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "prometheus.yml"), []byte("rule_files: [rules.yaml]"), 0o600)).To(Succeed())
		prometheus := exec.CommandContext(ctx, suite.Must(testbed.Tool("prometheus")), "--web.listen-address=127.0.0.1:0")
		prometheus.Dir, prometheus.Stderr = dir, log
		Expect(prometheus.Start()).To(Succeed())
		DeferCleanup(func() { _, _ = prometheus.Process.Kill(), prometheus.Wait() })
		Eventually(log).Should(gbytes.Say("Server is ready to receive web requests"))
	})

	It("fire when they should, and only then, under promtool", func() {
		promtool := os.Getenv("PROMTOOL_BIN")
		if promtool == "" {
			Skip("PROMTOOL_BIN is not set")
		}
		dir := GinkgoT().TempDir()
		Expect(os.CopyFS(dir, os.DirFS(testbed.Root("test", "api", "testdata")))).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "rules.yaml"), suite.Must(yaml.Marshal(rules)), 0o600)).To(Succeed())
		for _, args := range [][]string{{"check", "rules", "rules.yaml"}, {"test", "rules", "alerts.yaml"}} {
			command := exec.CommandContext(ctx, promtool, args...)
			command.Dir = dir
			output, err := command.CombinedOutput()
			Expect(err).NotTo(HaveOccurred(), "%s", output)
		}
	})
})
