package release

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("Repairs are paced", func() {
	now, edited := start, Drift{Changed: "edited"}
	var paced repairs
	wait := func() (seconds int) {
		for ; !paced.due(edited, now); seconds++ {
			now = now.Add(time.Second)
		}
		return seconds
	}
	Expect(paced.due(Drift{}, now)).To(BeFalse())

	var waits []int
	for range 12 {
		waits = append(waits, wait())
		paced.made(edited, Drift{}, now)
	}
	Expect(waits).To(Equal([]int{0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300}), "while something undoes them")

	paced.made(edited, edited, now)
	Expect(wait()).To(Equal(3600), "when one changes nothing")
	paced.made(edited, Drift{}, now)
	Expect(wait()).To(Equal(1), "after a quiet spell")
})
