package manifest

import (
	"fmt"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("A long list in YAML takes memory in proportion to its size", func() {
	var list strings.Builder
	list.WriteString("apiVersion: v1\nkind: List\nitems:\n")
	pods := 0
	for ; list.Len() < 3<<20; pods++ {
		fmt.Fprintf(&list, "- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: web-%d\n  spec:\n    containers:\n"+
			"    - name: web\n      image: example.com/web:1.2.3\n      env:\n", pods)
		for i := range 30 {
			fmt.Fprintf(&list, "      - name: SETTING_%d\n        value: some-value\n", i)
		}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	objects, err := Read([]string{Stdin}, strings.NewReader(list.String()))
	runtime.ReadMemStats(&after)

	Expect(objects, err).To(HaveLen(pods))
	// All that is ever allocated bounds the peak, and does not depend on when the collector runs.
	Expect((after.TotalAlloc - before.TotalAlloc) >> 20).To(BeNumerically("<", 250))
})
