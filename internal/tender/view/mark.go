package view

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// A Match says how surely the marks are on the target.
type Match string

// The matches.
const (
	// Exact is the figure or the words themselves, in one place, and Several each of the places that they could be.
	Exact   Match = "exact"
	Several Match = "several"
	// Near is the cell or the row that the target was read from, which does not print it in that form.
	Near Match = "near"
	None Match = "none"
)

// A mark is on the cell in a column, or on a whole row. from and to, if set, are a figure's bytes in that cell.
type mark struct{ row, column, from, to int }

const maxMarks = 200

func (s *Sheet) marks(r region, t Target) ([]mark, Match) {
	var found []mark
	var places int
	switch {
	case t.Figure != nil:
		found = s.markFigure(r, t)
		places = len(found)
	case t.Quote != "":
		if found, places = s.markPassage(r, t.Quote); found == nil {
			found, places = s.markPieces(r, t.Quote)
		}
	}
	switch {
	case len(found) > 0 && places == 1:
		return found, Exact
	case len(found) > 0:
		return found[:min(len(found), maxMarks)], Several
	case len(r.rows) == 0 || t.At == "" && r.number == 0 || s.Kind == Pages && r.number == 0:
		return nil, None
	}
	for _, i := range r.rows[:min(len(r.rows), maxMarks)] {
		found = append(found, mark{row: i, column: s.Rows[i].columnAt(r.column)})
	}
	if t.Figure == nil && t.Quote == "" {
		return found, Exact
	}
	return found, Near
}

// columnAt returns where the cell begins that covers a column. Past a row's end, as for an item in running text, that is the whole row.
func (r *Row) columnAt(column int) int {
	for _, c := range slices.Backward(r.Cells) {
		if c.Column <= column && column <= c.Column+c.Across {
			return c.Column
		}
	}
	if r.At != "" {
		return anyColumn
	}
	return column
}

// markFigure looks in the column that is named, and then rightwards, where a line's amount follows its unit price.
func (s *Sheet) markFigure(r region, t Target) (all []mark) {
	want := t.Figure.Abs().Trim().String()
	for _, i := range r.rows {
		for _, c := range s.Rows[i].Cells {
			for _, at := range occurrences(c.Text, want) {
				all = append(all, mark{i, c.Column, at[0], at[1]})
			}
		}
	}
	if len(all) == 0 || r.number == 0 {
		return all
	}
	column := s.Rows[r.rows[0]].columnAt(r.column)
	if column == anyColumn || s.Kind == Lines {
		return all[len(all)-1:] // a quantity comes before its prices
	}
	// Only the next few cells are the same bidder's.
	const near = 3
	cells := slices.DeleteFunc(slices.Clone(s.Rows[r.rows[0]].Cells), func(c Cell) bool { return c.Column < column })
	all = slices.DeleteFunc(all, func(m mark) bool { return m.column < column || len(cells) > near && m.column > cells[near].Column })
	if t.Second && len(all) > 1 && (len(cells) < 2 || all[1].column <= cells[1].Column) {
		return all[1:2]
	}
	return all[:min(len(all), 1)]
}

var numerals = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{regexp.MustCompile(`\b\d{1,3}(?:[ \x{a0}\x{202f}]\d{3})+\b(?:[.,]\d+)?`), regexp.MustCompile(`\d+(?:[.,'’]\d+)*|\B\.\d+`)}
})

// occurrences finds a plain number in a text, however its digits are grouped and whichever its decimal mark.
func occurrences(text, want string) (all [][]int) {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return nil
	}
	for _, pattern := range numerals() {
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			if mayBe(text[at[0]:at[1]], want) {
				all = append(all, at)
			}
		}
		if all != nil {
			break
		}
	}
	return all
}

func mayBe(numeral, want string) bool {
	digits := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return r
			}
			return -1
		}, text)
	}
	is := func(whole, fraction string) bool {
		n, err := money.Parse("0" + digits(whole) + "." + fraction + "0")
		return err == nil && n.Trim().String() == want
	}
	last := strings.LastIndexAny(numeral, ".,")
	return last >= 0 && is(numeral[:last], numeral[last+1:]) || (last < 0 || len(numeral)-last == 4) && is(numeral, "")
}

// opening returns the first words of a quotation, whose last may be cut short.
func opening(quote string) string {
	words := notation.Words(quote)
	return words[:min(len(words), 80)]
}

// markPassage marks the cells through which a passage runs word for word, and counts the places at which it begins.
// Where it is also a part of longer texts, those at which it stands alone are meant.
func (s *Sheet) markPassage(r region, quote string) (all []mark, places int) {
	const wrapped = 20 // rows
	want := notation.Words(quote)
	if len(r.rows) == 0 || want == "" || s.Kind == Grid {
		return nil, 0
	}
	var text strings.Builder
	var cells []mark // from and to are here each cell's words in text
	for i := r.rows[0]; i < min(len(s.Rows), r.rows[len(r.rows)-1]+wrapped); i++ {
		for _, c := range s.Rows[i].Cells {
			if words := notation.Words(c.Text); words != "" {
				cells = append(cells, mark{i, c.Column, text.Len() + 1, text.Len() + 1 + len(words)})
				text.WriteString(" " + words)
			}
		}
	}
	if want = " " + want; !strings.HasSuffix(quote, "…") {
		want += " "
	}
	var found, alone [][]mark
	for rest, from := text.String()+" ", 0; len(found) < maxMarks; from++ {
		at := strings.Index(rest[from:], want)
		if at < 0 {
			break
		}
		from += at
		first, _ := slices.BinarySearchFunc(cells, from+1, func(m mark, at int) int { return m.to - at })
		end, _ := slices.BinarySearchFunc(cells, from+len(want)-1, func(m mark, at int) int { return m.from - at })
		if run := cells[first:max(end, first+1)]; slices.Contains(r.rows, run[0].row) {
			if found = append(found, run); run[0].from == from+1 && run[len(run)-1].to == from+len(want)-1 {
				alone = append(alone, run)
			}
		}
	}
	if alone != nil {
		found = alone
	}
	for _, m := range slices.Concat(found...) {
		all = append(all, mark{row: m.row, column: m.column})
	}
	return all, len(found)
}

// markPieces is for a passage that was put together from cells. It marks the rows that hold most of it, and counts the places that hold as much.
func (s *Sheet) markPieces(r region, quote string) (best []mark, places int) {
	words := " " + notation.Words(quote) + " "
	// A few letters in common could be chance, unless the place names the row.
	most := min(len(words)/3, 16)
	if len(r.rows) == 1 {
		most = 0
	}
	next := 0
	for _, i := range r.rows {
		if i < next {
			continue
		}
		marks, length := s.Rows[i].quoted(i, words)
		if length == 0 {
			continue
		}
		if r.column != anyColumn && s.Kind == Grid {
			return append(marks, mark{row: i, column: s.Rows[i].columnAt(r.column)}), 1
		}
		// A passage may be wrapped over the rows below.
		run := s.Rows[i].words()
		for next = i + 1; next < len(s.Rows) && strings.Contains(words, " "+run+" "+s.Rows[next].words()+" "); next++ {
			more, added := s.Rows[next].quoted(next, words)
			marks, length, run = append(marks, more...), length+added, run+" "+s.Rows[next].words()
		}
		if length > most {
			best, places, most = nil, 0, length
		}
		if length == most {
			best, places = append(best, marks...), places+1
		}
	}
	return best, places
}

func (r *Row) words() string {
	texts := make([]string, len(r.Cells))
	for i, c := range r.Cells {
		texts[i] = c.Text
	}
	return notation.Words(strings.Join(texts, " "))
}

// quoted marks the cells that are part of a passage, or of which it is part, and counts the bytes in common.
func (r *Row) quoted(index int, passage string) (marks []mark, length int) {
	start := opening(passage)
	for _, c := range r.Cells {
		words := " " + notation.Words(c.Text) + " "
		if len(words) > 2 && (strings.Contains(passage, words) || start != "" && strings.Contains(words, " "+start)) {
			marks, length = append(marks, mark{row: index, column: c.Column}), length+min(len(words), len(passage))
		}
	}
	return marks, length
}

// box returns where a mark is on the page. Of figures that were printed as one phrase it takes the marked one.
func (m mark) box(c Cell) Box {
	b := *c.Box
	if m.to > 0 && strings.Contains(strings.Trim(c.Text[:m.from]+c.Text[m.to:], " $€£"), ".") && !strings.ContainsFunc(c.Text, func(r rune) bool { return unicode.IsLetter(r) || r == '\n' }) {
		b.Left, b.Width = b.Left+b.Width*m.from/len(c.Text), b.Width*(m.to-m.from)/len(c.Text)
	}
	return b
}
