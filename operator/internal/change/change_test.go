package change

import (
	"context"
	"errors"

	"github.com/go-logr/logr/funcr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var _ = Describe("A write", func() {
	var (
		logged []string
		sent   int
	)
	resize := Change{
		Kind: "MachinePool", Name: "team/web", Why: "Copied the size",
		Before: map[string]int{"replicas": 2}, After: map[string]int{"replicas": 5},
	}
	do := func(writer Writer, change Change, failure error) error {
		logged, sent = nil, 0
		logger := funcr.NewJSON(func(line string) { logged = append(logged, line) }, funcr.Options{})
		return writer.Do(log.IntoContext(context.Background(), logger), change, func() error {
			sent++
			return failure
		}, "pool", "web")
	}

	It("is logged once, with whose it is, what changed and why", func() {
		Expect(do(Writer{}, resize, nil)).To(Succeed())
		Expect(sent).To(Equal(1))
		Expect(logged).To(HaveExactElements(MatchJSON(`{"logger": "", "level": 0, "msg": "Copied the size",
			"pool": "web", "object": "MachinePool team/web", "changes": ["replicas: 2 -> 5"]}`)))
	})

	It("is logged by its summary alone, if it has one", func() {
		summarized := resize
		summarized.Summary = []string{"resized"}
		Expect(do(Writer{}, summarized, nil)).To(Succeed())
		Expect(logged).To(HaveExactElements(And(ContainSubstring("resized"), Not(ContainSubstring("replicas")))))
	})

	It("is not logged if it fails", func() {
		denied := errors.New("denied")
		Expect(do(Writer{}, resize, denied)).To(MatchError(denied))
		Expect(logged).To(BeEmpty())
	})

	It("is only recorded in a dry run", func() {
		var recorded []Change
		Expect(do(Writer{DryRun: func(change Change) { recorded = append(recorded, change) }}, resize, nil)).To(Succeed())
		Expect(recorded).To(HaveExactElements(resize))
		Expect(sent).To(BeZero())
		Expect(logged).To(BeEmpty())
	})
})
