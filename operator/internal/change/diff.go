package change

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// longestValue keeps a line short enough for a log collector to take whole.
const longestValue = 1000

// Diff lists the fields in which the JSON forms of two values differ, as "path: old -> new".
func Diff(before, after any) (lines []string) {
	was, is := flatten(before), flatten(after)
	for _, field := range sets.List(sets.KeySet(was).Union(sets.KeySet(is))) {
		if was[field] != is[field] {
			lines = append(lines, fmt.Sprintf("%s: %.*s -> %.*s",
				field, longestValue, cmp.Or(was[field], "unset"), longestValue, cmp.Or(is[field], "unset")))
		}
	}
	return lines
}

// flatten returns each field that is not an object, by its path.
func flatten(value any) map[string]string {
	fields := map[string]string{}
	var walk func(at string, encoded json.RawMessage)
	walk = func(at string, encoded json.RawMessage) {
		var children map[string]json.RawMessage
		if bytes.HasPrefix(encoded, []byte("{")) {
			_ = json.Unmarshal(encoded, &children) // It has just been encoded.
		} else if string(encoded) != "null" {
			fields[at] = string(encoded)
		}
		for name, child := range children {
			walk(strings.TrimPrefix(at+"."+name, "."), child)
		}
	}
	encoded, _ := json.Marshal(value) // Everything that the operator writes has a JSON form.
	walk("", encoded)
	return fields
}
