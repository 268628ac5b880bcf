package azureserver

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	scaleSets = "https://management.azure.com/subscriptions/sub/resourceGroups/rg" +
		"/providers/Microsoft.Compute/virtualMachineScaleSets"
	first = scaleSets + "?api-version=2026-04-01"
)

func get(t *testing.T, server *Server, link, token string) *httptest.ResponseRecorder {
	t.Helper()
	server.tokens["Bearer valid"] = true
	answer, request := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
	request.Header.Set("Authorization", "Bearer "+token)
	server.ServeHTTP(answer, request)
	return answer
}

func TestItRefusesWhatAzureRefuses(t *testing.T) {
	g, server := NewWithT(t), New()
	g.Expect(get(t, server, first, "other").Body).To(ContainSubstring("InvalidAuthenticationToken"))
	g.Expect(get(t, server, scaleSets, "valid").Body).To(ContainSubstring("MissingApiVersionParameter"))
	g.Expect(get(t, server, first+"-preview", "valid").Body).To(ContainSubstring("InvalidApiVersionParameter"))
	g.Expect(get(t, server, first, "valid").Code).To(Equal(http.StatusNotFound))
}

func TestAnAbandonedListLeavesNoOldPageForAnother(t *testing.T) {
	g, server := NewWithT(t), New()
	// read follows up to that many links, and returns the sizes that it saw and the link that is left.
	read := func(link string, pages int) (sizes []int64, _ string) {
		for ; link != "" && pages > 0; pages-- {
			var page struct {
				NextLink string
				Value    []struct{ SKU struct{ Capacity int64 } }
			}
			g.Expect(json.Unmarshal(get(t, server, link, "valid").Body.Bytes(), &page)).To(Succeed())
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
