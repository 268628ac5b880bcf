package problem

import (
	"fmt"
	"regexp"
	"strings"
)

// azureError finds the code and the message in the page that Azure's SDK makes of a refusal.
var azureError = regexp.MustCompile(`(?s)ERROR CODE: (\w+).*?"message": *"((?:[^"\\]|\\.)*)"`)

// unquotable is what differs between two tries, or may be a secret.
var unquotable = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(?i),? ?\(?\b(request|correlation|activity|tracking)[ -]?id: ?[\w-]+\)?`), ""},
	{regexp.MustCompile(` Encoded authorization failure.*`), ""},
	{regexp.MustCompile(`Value '.*' at '`), "Value at '"},
	{regexp.MustCompile(`(://)[^\s/@]+@`), "$1"},
	{regexp.MustCompile(`(://[^\s?]+)\?\S+`), "$1"},
	{regexp.MustCompile(`(?i)((?:password|secret|token|(?:user|custom)[ _-]?data)\\?["']? ?[:=] ?|bearer )` +
		`(?:"[^"]*"|'[^']*'|\S+)`), "${1}[hidden]"},
	// These are encoded data, a kubeadm token and an AWS key id.
	{regexp.MustCompile(`[A-Za-z0-9+/=]{40,}|\b[a-z0-9]{6}\.[a-z0-9]{16}\b|\bA[KS]IA[A-Z0-9]{16}\b`), "[hidden]"},
}

// Quote makes a provider's or a cloud's error fit for a message: one short line, without request ids or what looks
// like a secret.
func Quote(text string) string {
	if found := azureError.FindStringSubmatch(text); found != nil {
		text = found[1] + ": " + found[2]
	}
	text = strings.Join(strings.Fields(text), " ")
	for _, part := range unquotable {
		text = part.pattern.ReplaceAllString(text, part.with)
	}
	return fmt.Sprintf("%.600s", strings.TrimRight(text, " .:"))
}
