package api

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

type alert struct {
	Alert       string            `json:"alert"`
	Expr        string            `json:"expr"`
	For         string            `json:"for,omitempty"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

type ruleGroup struct {
	Name  string  `json:"name"`
	Rules []alert `json:"rules"`
}

// ruleFile is a PrometheusRule's spec, which is what Prometheus itself reads.
type ruleFile struct {
	Groups []ruleGroup `json:"groups"`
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
			Expect(alert.Annotations).
				To(HaveKeyWithValue("runbook_url", HaveSuffix("/docs/monitoring.md#"+strings.ToLower(alert.Alert))))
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

	It("fire when they should, and only then, under promtool", func() {
		for _, alert := range alerts {
			Expect(read("test", "api", "testdata", "alerts.yaml")).To(ContainSubstring(`alertname="` + alert.Alert + `"`))
		}
		Expect(promtool(rules, "check", "rules", "--lint-fatal", "rules.yaml")).
			To(ContainSubstring("SUCCESS: %d rules found", len(alerts)))
		Expect(promtool(rules, "test", "rules", "alerts.yaml")).To(ContainSubstring("SUCCESS"))
	})
})

var _ = It("The dashboard's panels are valid PromQL", func() {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	Expect(json.Unmarshal([]byte(read("config", "grafana", "scalerbinding.json")), &dashboard)).To(Succeed())
	var queries []alert
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, alert{
				Alert: fmt.Sprint("Query", len(queries)), Expr: strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"),
			})
		}
	}
	Expect(queries).NotTo(BeEmpty())
	Expect(promtool(ruleFile{Groups: []ruleGroup{{Name: "panels", Rules: queries}}}, "check", "rules", "rules.yaml")).To(
		ContainSubstring("SUCCESS: %d rules found", len(queries)))
})

// promtool runs in a folder that has the test data, and the rules as rules.yaml.
func promtool(rules ruleFile, args ...string) string {
	GinkgoHelper()
	command := exec.CommandContext(ctx, suite.Must(testbed.Tool("promtool")), args...)
	command.Dir = GinkgoT().TempDir()
	Expect(os.CopyFS(command.Dir, os.DirFS(testbed.Root("test", "api", "testdata")))).To(Succeed())
	Expect(os.WriteFile(filepath.Join(command.Dir, "rules.yaml"), suite.Must(yaml.Marshal(rules)), 0o600)).To(Succeed())
	output, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}
