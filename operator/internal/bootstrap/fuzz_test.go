package bootstrap

import (
	"cmp"
	"encoding/json"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

// FuzzFlags checks that a map gives the same flags as the list of its entries, whatever was decoded before.
func FuzzFlags(f *testing.F) {
	for _, seed := range []string{
		`{"max-pods":"40","node-labels":"a=b"}`, `[{"name":"v","value":"2"},{"name":"v"},null]`, `{"a":"b","c":1}`,
		`{"":null}`, `null`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		g := NewWithT(t)
		var got flags
		var byName map[string]string
		var list []flag
		err := json.Unmarshal(text, &got)
		switch {
		case json.Unmarshal(text, &byName) == nil:
			for name, value := range byName {
				list = append(list, flag{Name: name, Value: value})
			}
			// A map has no order, and the result must not change from one read to the next.
			slices.SortFunc(list, func(a, b flag) int { return cmp.Compare(a.Name, b.Name) })
		case json.Unmarshal(text, &list) != nil:
			g.Expect(err).To(HaveOccurred())
			return
		}
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(got).To(HaveExactElements(list))
		used := flags{{Name: "stale", Value: "stale"}}
		g.Expect(json.Unmarshal(text, &used)).To(Succeed())
		g.Expect(used).To(HaveExactElements(list))
	})
}
