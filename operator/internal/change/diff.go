package change

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// longestValue keeps a line short enough for a log collector to take whole.
const longestValue = 1000

// Diff lists the fields in which the JSON forms of two values differ, as "path: old -> new".
func Diff(before, after any) []string {
	// Everything that the operator writes has a JSON form.
	was, _ := json.Marshal(before)
	is, _ := json.Marshal(after)
	return appendDiff(nil, "", was, is)
}

func appendDiff(lines []string, at string, was, is json.RawMessage) []string {
	if bytes.Equal(was, is) {
		return lines
	}
	oldValue, oldFields := split(was)
	newValue, newFields := split(is)
	if oldValue != newValue {
		lines = append(lines, fmt.Sprintf("%s: %.*s -> %.*s", at, longestValue, oldValue, longestValue, newValue))
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(oldFields)), maps.Keys(newFields))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		lines = appendDiff(lines, strings.TrimPrefix(at+"."+name, "."), oldFields[name], newFields[name])
	}
	return lines
}

// split returns the fields of an object, and the text of any other value.
func split(encoded json.RawMessage) (string, map[string]json.RawMessage) {
	switch {
	case len(encoded) == 0 || string(encoded) == "null":
		return "unset", nil
	case encoded[0] != '{':
		return string(encoded), nil
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(encoded, &fields) // It has just been encoded.
	return "unset", fields
}
