package azureserver

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnAbandonedListLeavesNoOldPageForAnother(t *testing.T) {
	g, server := NewWithT(t), New()
	const first = "https://management.azure.com/subscriptions/sub/resourceGroups/rg" +
		"/providers/Microsoft.Compute/virtualMachineScaleSets"
	// read follows up to that many links, and returns the sizes that it saw and the link that is left.
	read := func(link string, pages int) (sizes []int64, _ string) {
		for ; link != "" && pages > 0; pages-- {
			var page struct {
				NextLink string
				Value    []struct{ SKU struct{ Capacity int64 } }
			}
			answer := httptest.NewRecorder()
			server.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, link, nil))
			g.Expect(json.Unmarshal(answer.Body.Bytes(), &page)).To(Succeed())
			for _, set := range page.Value {
				sizes = append(sizes, set.SKU.Capacity)
			}
			link = page.NextLink
		}
		return sizes, link
	}
	overlapped := func(pages int) []int64 {
		_, next := read(first, 1)
		read(first, 9)
		sizes, _ := read(next, pages)
		return sizes
	}

	server.With("rg", "web", func(set *ScaleSet) { set.Capacity = 3 })
	overlapped(2)
	server.With("rg", "web", func(set *ScaleSet) { set.Capacity = 5 })
	g.Expect(overlapped(9)).To(ConsistOf(int64(5)))
}
