// Package markdown finds the code blocks of a page, so that tests can try what the docs show.
package markdown

import (
	"fmt"
	"os"
	"strings"
)

// Block is a fenced code block.
type Block struct {
	// Place is the file and the line of its opening fence.
	Place    string
	Language string
	Text     string
}

// Blocks returns a page's blocks in order. One in a list loses the list's indentation.
func Blocks(path string) ([]Block, error) {
	page, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var blocks []Block
	var open *Block
	var indentation string
	for i, line := range strings.Split(string(page), "\n") {
		before, language, fence := strings.Cut(line, "```")
		switch fence = fence && strings.TrimSpace(before) == ""; {
		case fence && open == nil:
			open, indentation = &Block{Place: fmt.Sprintf("%s:%d", path, i+1), Language: strings.TrimSpace(language)}, before
		case fence:
			blocks, open = append(blocks, *open), nil
		case open != nil:
			open.Text += strings.TrimPrefix(line, indentation) + "\n"
		}
	}
	if open != nil {
		return nil, fmt.Errorf("%s: the block is never closed", open.Place)
	}
	return blocks, nil
}
