// Package prose holds a document as plain text in a few kinds of block, and writes it as Markdown
// or HTML. No text in a block can become markup, whoever wrote it.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind says what a Block is.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Item
	Table
	// Lines are those of an address or a signature, each a row of one cell. An empty one leaves room on paper.
	Lines
)

// A Block is a paragraph, a heading, one item of a list, or a table.
type Block struct {
	Kind Kind
	// Level is a heading's level or an item's depth, from 1.
	Level int
	Line  Line
	// Rows are a table's cells, the header first.
	Rows [][]Line
}

// A Line is the text of a block or of a cell.
type Line []Span

// A Span is text in one style.
type Span struct {
	Text   string
	Strong bool
	// Anchor and Title make the span, in HTML only, a link to a place on the same page.
	Anchor, Title string
}

// Plain returns text as a Line with no style.
func Plain(text string) Line { return Line{{Text: text}} }

// String returns the text without its styles.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Clean makes text safe to show on one line of a terminal or a page. It drops what is invisible
// or changes the direction of writing, and turns line breaks and other controls into one space.
func Clean(text string) string { return strings.Join(strings.Fields(Visible(text)), " ") }

// Visible is Clean, but keeps the spaces as they are.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case unicode.IsSpace(r) || unicode.IsControl(r):
			return ' '
		case r == '\u200c' || r == '\u200d': // Persian and Indic spelling needs these joiners.
			return r
		case unicode.In(r, unicode.Cf, unicode.Co):
			return -1
		}
		return r
	}, text)
}

// Clip is Clean, cut to at most limit characters.
func Clip(text string, limit int) string {
	text = Clean(text)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return strings.TrimSpace(string([]rune(text)[:limit-1])) + "…"
}
