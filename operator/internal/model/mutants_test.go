package model

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// mutants put a binding's steps out of order. Each has its wrong code in place of the right code only while
// mutant(name) is true, so that one build serves them all.
var mutants = []struct{ name, test, strategy, file, right, wrong, verdict string }{
	{
		name: "the scaler learns of the pool before it is marked", file: "cloudgroup.go", verdict: "two parties",
		right: "unlessHeld(s.admit, s.mark),",
		wrong: `unlessHeld(func(f *Facts, d *Decision) Action {
			if !mutant(NAME) { return s.admit(f, d) }
			entry, next := buildEntry(f, d)
			if next != nil { return next }
			d.published, d.Timers.claimCurrent = entry.Known, true
			if next := join(f, d); next != nil || d.status.Scaler != nil { return next }
			return wait
		}, s.mark),`,
	},
	{
		name: "the mark comes off before the scaler stops", file: "handover.go", verdict: "two parties",
		right: "waiting, next := leaveScaler(f, d)",
		wrong: "if mutant(NAME) { return nil }; waiting, next := leaveScaler(f, d)",
	},
	{
		name: "the mark comes off before the handover period", file: "cloudgroup.go", verdict: "nodes lost",
		right: "if agreedLongEnough(f, d) {",
		wrong: "if mutant(NAME) && f.group.Reading.State.Size == f.Pool.Replicas() || agreedLongEnough(f, d) {",
	},
	{
		name: "GKE's replicas are rounded down", strategy: "gke", file: "builtinsize.go", verdict: "nodes lost",
		right: "total := max(f.nodeCount.nodes, autoscaler.Size)",
		wrong: `total := max(f.nodeCount.nodes, autoscaler.Size)
			if mutant(NAME) { found.fullest = total / found.zones; return found }`,
	},
	{
		name: "GKE's zones are taken to be even", strategy: "gke", file: "builtinsize.go", verdict: "nodes lost",
		right: "found.zones = max(found.fewestZones, autoscaler.Zones.Count)",
		wrong: "found.zones = max(found.fewestZones, autoscaler.Zones.Count); if mutant(NAME) { found.fullest = 0 }",
	},
	{
		name: "GKE's autoscaling goes before the replicas are set", strategy: "gke", file: "builtinoff.go",
		verdict: "nodes lost",
		right:   "d.Timers.autoscalerOff = false",
		wrong: `d.Timers.autoscalerOff = false
			if mutant(NAME) { return SetAutoscaler{Patch: f.group.Spec.BuiltIn.Set(nil)} }`,
	},
	{
		name: "ROSA's mark goes before its autoscaling", strategy: "rosa", file: "builtinoff.go", verdict: "two parties",
		right: "return SetAutoscaler{Patch: f.group.Spec.BuiltIn.Set(nil), Why:",
		wrong: `if patch := f.Pool.Patch(); mutant(NAME) && f.Pool.Marked() {
				patch.Unmark(f.Binding.Spec.Scaler)
				return patchPool(f, patch, PatchPool{purpose: toSync})
			}
			return SetAutoscaler{Patch: f.group.Spec.BuiltIn.Set(nil), Why:`,
	},
	{
		name: "a pool is taken over while its external scaler runs", test: "InAMigration", file: "takeover.go",
		verdict: "(two parties|lapsed)",
		right:   "if obstacle != nil {",
		wrong:   "if obstacle != nil && !mutant(NAME) {",
	},
}

const mutantSwitch = `package binding
import "os"
func mutant(name string) bool { return os.Getenv("MUTANT") == name }`

// TestMutants shows that the model can fail.
func TestMutants(t *testing.T) {
	binary := buildMutants(t)
	for _, mutant := range mutants {
		t.Run(mutant.name, func(t *testing.T) {
			run := exec.CommandContext(t.Context(), binary, "-test.run=TestPromises"+mutant.test+"$",
				"-rapid.shrinktime=0s", "-strategy="+cmp.Or(mutant.strategy, cloudMode.name))
			run.Env = append(os.Environ(), "MUTANT="+mutant.name)
			output, err := run.CombinedOutput()
			g := NewWithT(t)
			g.Expect(err).To(HaveOccurred())
			g.Expect(string(output)).To(MatchRegexp(`failed after \d+ tests: ` + mutant.verdict))
		})
	}
}

// buildMutants returns this package's test binary, built with the mutants laid over the source.
func buildMutants(t *testing.T) string {
	g, dir := NewWithT(t), t.TempDir()
	original, err := filepath.Abs(filepath.Join("..", "binding"))
	g.Expect(err).NotTo(HaveOccurred())
	sources := map[string]string{"mutant.go": mutantSwitch}
	for _, mutant := range mutants {
		if sources[mutant.file] == "" {
			source, err := os.ReadFile(filepath.Join(original, mutant.file))
			g.Expect(err).NotTo(HaveOccurred())
			sources[mutant.file] = string(source)
		}
		g.Expect(strings.Count(sources[mutant.file], mutant.right)).To(Equal(1), "%q no longer fits", mutant.name)
		wrong := strings.ReplaceAll(mutant.wrong, "NAME", `"`+mutant.name+`"`)
		sources[mutant.file] = strings.Replace(sources[mutant.file], mutant.right, wrong, 1)
	}

	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for file, source := range sources {
		overlay.Replace[filepath.Join(original, file)] = filepath.Join(dir, file)
		g.Expect(os.WriteFile(filepath.Join(dir, file), []byte(source), 0o600)).To(Succeed())
	}
	encoded, err := json.Marshal(overlay)
	g.Expect(err).NotTo(HaveOccurred())
	overlayFile, binary := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "model.test")
	g.Expect(os.WriteFile(overlayFile, encoded, 0o600)).To(Succeed())
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay="+overlayFile, "-o", binary)
	output, err := build.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	return binary
}
