package model

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// TestMutants builds the controllers with their steps out of order, to show that the model can fail.
func TestMutants(t *testing.T) {
	for _, mutant := range []struct{ name, file, right, wrong, verdict string }{
		{
			name: "the scaler learns of the pool before it is marked", file: "cloudgroup.go", verdict: "two parties",
			right: "unlessHeld(s.admit, s.mark),",
			wrong: `unlessHeld(func(f *Facts, d *Decision) Action {
				d.published, d.Timers.claimCurrent = f.entry != nil && f.entry.Known, true
				if _, next := buildEntry(f, d); next != nil { return next }
				if next := join(f, d); next != nil || d.status.Scaler != nil { return next }
				return wait
			}, s.mark),`,
		},
		{
			name: "the mark comes off before the scaler stops", file: "handover.go", verdict: "two parties",
			right: "waiting, next := leaveScaler(f, d)",
			wrong: "waiting, next := (*problem.Problem)(nil), Action(nil)",
		},
		{
			name: "the mark comes off before the handover period", file: "cloudgroup.go", verdict: "nodes lost",
			right: "if agreedLongEnough(f, d) {",
			wrong: "if f.group.Reading.State.Size == f.Pool.Replicas() {",
		},
	} {
		t.Run(mutant.name, func(t *testing.T) {
			g, dir := NewWithT(t), t.TempDir()
			original, err := filepath.Abs(filepath.Join("..", "binding", mutant.file))
			g.Expect(err).NotTo(HaveOccurred())
			source, err := os.ReadFile(original)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(bytes.Count(source, []byte(mutant.right))).To(Equal(1), "the mutant no longer fits %s", mutant.file)

			mutated, overlay := filepath.Join(dir, mutant.file), filepath.Join(dir, "overlay.json")
			g.Expect(os.WriteFile(mutated, bytes.Replace(source, []byte(mutant.right), []byte(mutant.wrong), 1), 0o600)).To(Succeed())
			g.Expect(os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, original, mutated), 0o600)).To(Succeed())
			output, err := exec.CommandContext(t.Context(), "go", "test", "-overlay="+overlay, "-vet=off", "-run=TestPromises$", ".", "-rapid.shrinktime=0s").CombinedOutput()
			g.Expect(err).To(HaveOccurred())
			g.Expect(string(output)).To(MatchRegexp(`failed after \d+ tests: ` + mutant.verdict))
		})
	}
}
