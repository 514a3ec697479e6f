// Package cell tells figures from words, and finds where a cell stands. It knows no language.
package cell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// Marks are the signs that point to a footnote.
const Marks = "*^†‡§¹²³⁴⁵⁶⁷⁸⁹⁰"

// Unmark parts a text from the footnotes' marks at its ends.
func Unmark(text string) (bare, marks string) {
	if !strings.ContainsAny(text, Marks) {
		return text, ""
	}
	right := strings.TrimRight(text, Marks+" ")
	bare = strings.TrimLeft(right, Marks+" ")
	before, after := strings.TrimSpace(right[:len(right)-len(bare)]), strings.TrimSpace(text[len(right):])
	if before == after { // emphasis
		return bare, ""
	}
	return bare, before + after
}

// Parse takes a cell apart. It fails where the cell does not begin with a number.
func Parse(c grid.Cell) (plaintext.Figure, bool) {
	const longest = 80
	exact := c.Kind == grid.Number
	if plaintext.IsPlain(c.Text) {
		return plaintext.Figure{Numeral: c.Text, Exact: exact}, true
	}
	if c.Kind == grid.Date || len(c.Text) > longest || !mayBeginFigure(c.Text) {
		return plaintext.Figure{}, false
	}
	if notation.IsNumber(c.Text) {
		return plaintext.Figure{Numeral: c.Text, Exact: exact}, true
	}
	bare, marks := Unmark(c.Text)
	if marks != "" && notation.IsNumber(bare) {
		return plaintext.Figure{Numeral: bare, Marks: marks, Exact: exact}, true
	}
	for end := len(c.Text); ; {
		if end = strings.LastIndexAny(c.Text[:end], " \n/"); end <= 0 {
			return plaintext.Figure{}, false
		}
		tail := strings.TrimSpace(c.Text[end:])
		if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(tail, "/( ")); unicode.IsLetter(first) && notation.IsNumber(c.Text[:end]) ||
			tail != "" && tail[0] == '/' && strings.ContainsAny(c.Text[:end], ".,") && notation.IsNumber(c.Text[:end]) && allDigits(tail[1:]) {
			return plaintext.Figure{Numeral: c.Text[:end], Tail: tail, Exact: exact}, true
		}
	}
}

// mayBeginFigure reports whether there is a digit, with nothing before it that is too long for a currency or begins a code such as A-17.
func mayBeginFigure(text string) bool {
	const longestCode = 3
	letters := 0
	for i := range len(text) {
		switch c := text[i]; {
		case '0' <= c && c <= '9':
			return letters != 1 || strings.ContainsFunc(text[:i], func(r rune) bool { return r == '$' || r > unicode.MaxASCII })
		case 'a' <= c|0x20 && c|0x20 <= 'z':
			if letters++; letters > longestCode {
				return false
			}
		}
	}
	return false
}

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789 ") == "" }

// IsFigure reports whether a cell is a number and no more.
func IsFigure(c grid.Cell) bool {
	f, ok := Parse(c)
	return ok && f.Tail == ""
}

// HasFigure reports whether any cell of a row is a number and no more.
func HasFigure(row *grid.Row) bool { return slices.ContainsFunc(row.Cells, IsFigure) }

// Trailing parts a label from the amount that ends it, as in "Bid $294,848.15".
func Trailing(text string) (label string, f plaintext.Figure, ok bool) {
	for i, r := range text {
		if unicode.IsSpace(r) && i > 0 && len(text)-i < 40 {
			if f, ok = Parse(grid.Cell{Text: strings.TrimSpace(text[i:])}); ok && f.LooksLikeMoney() && (f.Tail == "" || f.Tail[0] == '(') {
				return strings.TrimRight(text[:i], " :=-–"), f, true
			}
		}
	}
	return "", plaintext.Figure{}, false
}

// Span returns the stretch that a cell covers.
func Span(c grid.Cell) reading.Span {
	return reading.Span{Left: int(c.Column), Right: int(c.Column) + int(c.Across)}
}

// ColumnOf returns the index of the column that a cell stands in, or -1. On a printed page that is the one that
// it overlaps most. In a spreadsheet a merged cell belongs to its first column, unless it is a figure and ends in prices.
func ColumnOf(columns []reading.Column, c grid.Cell, positioned bool) int {
	span := Span(c)
	first, _ := slices.BinarySearchFunc(columns, span.Left, func(column reading.Column, left int) int { return column.At.Right - left })
	best, most := -1, 0
	for i := first; i < len(columns) && columns[i].At.Left <= span.Right; i++ {
		overlap := columns[i].At.Overlap(span)
		if best < 0 || positioned && overlap > most || !positioned && columns[i].Role.IsMoney() && IsFigure(c) {
			best, most = i, overlap
		}
	}
	return best
}

// Text returns a row's words as one passage.
func Text(cells []grid.Cell) string {
	texts := make([]string, len(cells))
	for i, c := range cells {
		texts[i] = c.Text
	}
	return notation.Clean(strings.Join(texts, " "))
}
