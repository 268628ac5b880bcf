package release

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
)

func TestRepairsArePaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, edited := NewWithT(t), helm.Drift{Changed: "edited"}
		var paced repairs
		wait := func() (seconds int) {
			for ; !paced.due(edited); seconds++ {
				time.Sleep(time.Second)
			}
			return seconds
		}
		g.Expect(paced.due(helm.Drift{})).To(BeFalse())

		var waits []int
		for range 12 {
			waits = append(waits, wait())
			paced.made(edited, helm.Drift{})
		}
		g.Expect(waits).To(Equal([]int{0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300}), "while something undoes them")

		paced.made(edited, edited)
		g.Expect(wait()).To(Equal(3600), "when one changes nothing")
		paced.made(edited, helm.Drift{})
		g.Expect(wait()).To(Equal(1), "after a quiet spell")
	})
}
