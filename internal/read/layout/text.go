package layout

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// MaxLineLength is the most bytes on one line of plain text.
const MaxLineLength = 64 << 10

// advance is the width of a character, in heights of a line.
const advance = 0.6

var (
	// word matches what single spaces join.
	word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s\p{Zs}]+(?:[\s\p{Zs}][^\s\p{Zs}]+)*`) })
	// decoration matches a terminal's colours, the dots that lead to a value, and Markdown's marks of emphasis and headings.
	decoration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\x1b\[[\d;]*m|\.{4,}|_{4,}|^#+ +\pL|\*\*\pL[^*]*\*\*|\*\*[\d$€£][^*]*\*\*`)
	})
)

// Lines returns plain text as one sheet. Its columns may be set out with spaces, tabs or bars.
func Lines(text string) (*grid.Sheet, error) {
	lines, err := split(text)
	if err != nil {
		return nil, err
	}
	alignRagged(lines)
	s := &grid.Sheet{Positioned: true, Typed: strings.Split(text, "\n")}
	return s, fill(s, lines, 1/advance)
}

func split(text string) ([]*line, error) {
	if strings.Count(text, "\n") > MaxLines {
		return nil, errLines
	}
	page := &Page{}
	var lines []*line
	number, drawn := 0, 0
	for raw := range strings.Lines(text) {
		number++
		l := &line{at: offer.Place(fmt.Sprintf("line %d", number)), y: float64(number), size: 1, page: page, number: number}
		if len(raw) > MaxLineLength {
			return nil, fmt.Errorf("%s: it is over the limit of %d KiB for a line; break it into paragraphs", l.at, MaxLineLength>>10)
		}
		if !strings.ContainsFunc(raw, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			continue
		}
		parts := fields(decoration().ReplaceAllStringFunc(strings.TrimRight(raw, " \t\n"), undecorate))
		for i, field := range parts {
			left, end := float64(i)*advance, 0
			for _, m := range word().FindAllStringIndex(field, -1) {
				left += advance * columns(field[end:m[0]])
				right := left + advance*columns(field[m[0]:m[1]])
				if len(parts) > 1 { // The fields of two lines need not be aligned.
					right = left + advance
				}
				if drawn += 2; notation.Clean(field[m[0]:m[1]]) != "" {
					l.phrases = append(l.phrases, phrase{span: span{left, right}, text: notation.Clean(field[m[0]:m[1]]), y: l.y, size: 1, drawn: drawn})
				}
				left, end = right, m[1]
			}
		}
		if l.tidy(); len(l.phrases) > 0 {
			lines = append(lines, l)
		}
	}
	return lines, nil
}

// alignRagged sets the phrases of a line under those of the line above, if it has as many but they are out of step,
// as when a table was typed in a font whose letters differ in width.
func alignRagged(lines []*line) {
	for i := 1; i < len(lines); i++ {
		above, l := lines[i-1].phrases, lines[i].phrases
		if len(l) < 3 || len(l) != len(above) || !lines[i].hasNumber() || lines[i].number > lines[i-1].number+2 {
			continue
		}
		inStep, alike := true, true
		for j := range l {
			inStep = inStep && l[j].overlap(above[j].span) > 0 && (j == 0 || l[j].left > above[j-1].right && l[j-1].right < above[j].left)
			alike = alike && (l[j].number == above[j].number || !lines[i-1].hasNumber())
		}
		for j := 0; j < len(l) && alike && !inStep; j++ {
			l[j].span = above[j].span
		}
	}
}

// columns returns how wide a text is in a fixed-width font, in which East Asian letters count twice.
func columns(text string) (n float64) {
	for _, r := range text {
		if n++; r > unicode.MaxLatin1 && (width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth) {
			n++
		}
	}
	return n
}

// fields parts a line at its bars or tabs. A line with neither is one field, whose spaces count.
func fields(text string) []string {
	text = strings.NewReplacer("│", "\t", "|", "\t").Replace(strings.TrimPrefix(strings.TrimPrefix(text, "|"), "│"))
	if !strings.Contains(text, "\t") {
		return []string{text}
	}
	all := strings.Split(text, "\t")
	for i, field := range all {
		all[i] = notation.Clean(field)
	}
	return all
}

func undecorate(mark string) string {
	if mark[0] == '\x1b' {
		return ""
	}
	if mark[0] == '.' || mark[0] == '_' {
		return strings.Repeat(" ", len(mark))
	}
	return strings.Trim(mark, "*# ")
}
