package plugin

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/term"
	"sigs.k8s.io/yaml"
)

var formats = []string{"json", "yaml"}

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c *choice) String() string { return *c.value }

func (*choice) Type() string { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use %s", strings.Join(c.allowed, " or "))
	}
	*c.value = value
	return nil
}

// encode prints a value in a format.
func (s *session) encode(format string, value any) error {
	if format == "json" {
		encoder := json.NewEncoder(s.Out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "    ")
		return encoder.Encode(value)
	}
	text, err := yaml.Marshal(value)
	if err == nil {
		_, err = s.Out.Write(text)
	}
	return err
}

// harmless keeps text from a cluster or a cloud from steering the terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func (s *session) warn(format string, args ...any) {
	_, _ = fmt.Fprintln(s.ErrOut, harmless(fmt.Sprintf(format, args...)))
}

// page is text for people, which is written at once when it is whole.
type page struct {
	strings.Builder
	coloured bool
}

func (s *session) page() *page {
	file, isFile := s.Out.(*os.File)
	onTerminal := isFile && term.IsTerminal(int(file.Fd()))
	return &page{coloured: onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func (s *session) show(p *page) error {
	_, err := io.WriteString(s.Out, p.String())
	return err
}

func (p *page) printf(format string, args ...any) {
	_, _ = p.WriteString(harmless(fmt.Sprintf(format, args...)))
}

func (p *page) paint(colour color.Attribute, format string, args ...any) {
	brush := color.New(colour)
	if brush.DisableColor(); p.coloured {
		brush.EnableColor()
	}
	_, _ = p.WriteString(brush.Sprint(harmless(fmt.Sprintf(format, args...))))
}

// indented prints each line of a message after a margin.
func (p *page) indented(margin, message string) {
	for line := range strings.SplitSeq(message, "\n") {
		p.printf("%s%s\n", margin, line)
	}
}
