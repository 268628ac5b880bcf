package change

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("Diff", func(before, after string, lines ...string) {
	Expect(Diff(json.RawMessage(before), json.RawMessage(after))).To(HaveExactElements(lines))
},
	Entry("is empty for equal values", `{"a": 1, "b": {"c": "x"}}`, `{"b": {"c": "x"}, "a": 1}`),
	Entry("names a field by its path", `{"spec": {"n": 2, "m": 1}}`, `{"spec": {"n": 5, "m": 1}}`, "spec.n: 2 -> 5"),
	Entry("lists added and removed fields in order", `{"b": "x"}`, `{"a": 0}`, "a: unset -> 0", `b: "x" -> unset`),
	Entry("tells an empty value from none", `{}`, `{"a": ""}`, `a: unset -> ""`),
	Entry("cuts a long value short", `{}`, `{"a": `+strings.Repeat("1", 1001)+`}`,
		"a: unset -> "+strings.Repeat("1", 1000)),
	Entry("shows a list whole", `{"a": [1]}`, `{"a": [1, 2]}`, "a: [1] -> [1,2]"),
	Entry("lists every field of a new thing", `null`, `{"a": 1, "b": 2}`, "a: unset -> 1", "b: unset -> 2"),
	Entry("lists every field of a deleted thing", `{"a": 1}`, `null`, "a: 1 -> unset"),
)
