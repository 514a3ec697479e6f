package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A looseRow is a row that gave no price.
type looseRow struct {
	sheet *grid.Sheet
	row   *grid.Row
	// contract is nil where the row is about none in particular, and table is set where it stands among a table's rows.
	contract *contract
	table    *table
	// title is set where it stands over a table.
	title bool
}

func (f *file) setAside(s *grid.Sheet, rows []grid.Row, c *contract, title bool) {
	for i := range rows {
		if n := len(f.loose); n == 0 || f.loose[n-1].sheet != s || f.loose[n-1].row.Number != rows[i].Number {
			f.loose = append(f.loose, looseRow{sheet: s, row: &rows[i], contract: c, title: title})
		}
	}
}

// A statement is a label with its value, or else, with no label, a passage.
type statement struct {
	looseRow
	label string
	reading.Meaning
	value grid.Cell
	// rate is a percentage between the two.
	rate string
	at   offer.Place
}

func (s statement) text() string {
	return labelled(s.label, strings.TrimSpace(s.rate+" "+s.value.Text))
}

// cutLabel parts "Delivery: 3 weeks" at its colon.
func cutLabel(text string) (label, value string, ok bool) {
	const longest = 8 // words
	i := strings.IndexAny(text, ":：")
	if i <= 0 || unicode.IsDigit(rune(text[i-1])) && i+1 < len(text) && unicode.IsDigit(rune(text[i+1])) || strings.HasPrefix(text[i:], "://") || strings.Count(text[:i], " ") >= longest {
		return "", "", false
	}
	return strings.TrimSpace(text[:i]), strings.TrimSpace(strings.TrimLeft(text[i:], ":：")), true
}

// statements takes the loose rows apart.
func (f *file) statements() (all []statement) {
	for i := 0; i < len(f.loose); i++ {
		r := f.loose[i]
		var above *grid.Row
		if i > 0 && f.loose[i-1].sheet == r.sheet && f.loose[i-1].row.Number >= r.row.Number-2 {
			above = f.loose[i-1].row
		}
		if i+1 < len(f.loose) && f.headsValues(r, f.loose[i+1]) {
			i++
			all = append(all, f.underLabels(r.row, f.loose[i])...)
			continue
		}
		cells := slices.Clone(r.row.Cells)
		if r.sheet.Positioned && plaintext.IsSentence(cells[0].Text) && !cell.HasFigure(r.row) {
			cells = []grid.Cell{{Text: cell.Text(cells), Column: cells[0].Column}}
		}
		for len(cells) == 1 && i+1 < len(f.loose) && runsOn(cells[0].Text, f.loose[i], f.loose[i+1]) {
			i++
			cells[0].Text += " " + cell.Text(f.loose[i].row.Cells)
		}
		all = append(all, f.alongRow(r, cells, above)...)
	}
	return all
}

// runsOn reports whether the next printed line goes on with a sentence or gives a label its value.
func runsOn(text string, r, next looseRow) bool {
	const fullLine, longest = 60, 1500
	if next.sheet != r.sheet || next.row.Number != r.row.Number+1 || len(text) > longest || next.title != r.title {
		return false
	}
	first := next.row.Cells[0]
	if strings.HasSuffix(text, ":") && len(next.row.Cells) == 1 && looksLikeMoney(first) {
		return true
	}
	_, _, labelled := cutLabel(first.Text)
	return r.sheet.Positioned && !labelled && !cell.HasFigure(next.row) && !strings.ContainsAny(text[len(text)-1:], ".!?") && plaintext.IsSentence(text) &&
		(unicode.IsLower([]rune(first.Text)[0]) || len(r.row.Cells[len(r.row.Cells)-1].Text) > fullLine)
}

// headsValues reports whether a row is labels, each over a value in the next.
func (f *file) headsValues(r, next looseRow) bool {
	if next.sheet != r.sheet || next.row.Number > r.row.Number+2 || len(r.row.Cells) < 2 || len(next.row.Cells) < 2 || cell.HasFigure(r.row) {
		return false
	}
	known, over := 0, 0
	for _, c := range r.row.Cells {
		if m := f.mean(reading.AsLabel, c.Text); m.Is != "" && !m.Partly && !strings.Contains(strings.TrimRight(c.Text, ":"), ":") {
			known++
		}
	}
	for _, c := range next.row.Cells {
		if cellOver(r.row, c) >= 0 && f.mean(reading.AsLabel, c.Text).Is == "" {
			over++
		}
	}
	return known*2 > len(r.row.Cells) && over >= len(next.row.Cells)-1 && over > 1
}

func cellOver(row *grid.Row, c grid.Cell) int {
	return slices.IndexFunc(row.Cells, func(h grid.Cell) bool { return cell.Span(h).Overlap(cell.Span(c)) > 0 })
}

func (f *file) underLabels(labels *grid.Row, r looseRow) (all []statement) {
	for _, c := range r.row.Cells {
		label := ""
		if i := cellOver(labels, c); i >= 0 {
			label = labels.Cells[i].Text
		}
		all = append(all, f.statement(r, label, c))
	}
	return all
}

func (f *file) statement(r looseRow, label string, value grid.Cell) statement {
	label = strings.TrimRight(notation.Clean(label), ":： ")
	at := r.sheet.RowPlace(r.row)
	if r.sheet.Name != "" || len(r.row.Cells) > 1 {
		at = r.sheet.Place(r.row, int(value.Column))
	}
	value.Text = strings.TrimLeft(value.Text, ": ")
	return statement{looseRow: r, label: label, Meaning: f.mean(reading.AsLabel, label), value: value, at: at}
}

// alongRow pairs each label of a row with what follows it.
func (f *file) alongRow(r looseRow, cells []grid.Cell, above *grid.Row) (all []statement) {
	for i := 0; i < len(cells); i++ {
		c := cells[i]
		end := i + 1
		for end < len(cells) && cell.IsFigure(cells[end]) {
			end++
		}
		_, value, inline := cutLabel(c.Text)
		m := f.mean(reading.AsLabel, c.Text)
		switch {
		case cell.IsFigure(c):
			label := ""
			if above != nil && cellOver(above, c) >= 0 && !cell.HasFigure(above) && len(above.Cells) > 1 {
				label = above.Cells[cellOver(above, c)].Text
			}
			all = append(all, f.statement(r, label, c))
		case end > i+1 && (!inline || value == "" || strings.HasSuffix(c.Text, ":")) && (!plaintext.IsSentence(c.Text) || m.Is != "" || len(c.Text) < 60):
			s, taken := f.beforeFigures(r, cells[i:], end-i)
			all, i = append(all, s), i+taken-1
		case i+1 < len(cells) && (inline && value == "" || !inline && (m.Is != "" && !m.Partly || len(cells) == 2 && !r.title && !r.sheet.Positioned) || strings.HasPrefix(cells[i+1].Text, ": ")):
			all, i = append(all, f.statement(r, c.Text, cells[i+1])), i+1
		default:
			all = append(all, f.inCell(r, c)...)
		}
	}
	return all
}

// beforeFigures pairs a label with the last of the figures that follow it up to end, and returns how many cells that took.
func (f *file) beforeFigures(r looseRow, cells []grid.Cell, end int) (statement, int) {
	s := f.statement(r, cells[0].Text, cells[end-1])
	for _, between := range cells[1 : end-1] {
		if strings.Contains(between.Text, "%") {
			s.rate = between.Text
		}
	}
	if end < len(cells) && s.Is != "" && len(cells[end].Text) < 10 && f.mean(reading.AsValue, cells[end].Text).Is == reading.IsTerm {
		s.value.Text, s.value.Kind, end = s.value.Text+" "+cells[end].Text, grid.Text, end+1 // its unit
	}
	return s, end
}

// inCell takes a cell's text apart into sentences, each of which may begin with a label.
func (f *file) inCell(r looseRow, c grid.Cell) (all []statement) {
	for _, sentence := range sentences(c.Text) {
		piece := c
		piece.Text = sentence
		label, value, ok := cutLabel(sentence)
		if !ok {
			var amount plaintext.Figure
			label, amount, ok = cell.Trailing(sentence)
			value = strings.TrimSpace(amount.Numeral + amount.Marks + " " + amount.Tail)
			ok = ok && !plaintext.IsSentence(label) && !strings.HasSuffix(sentence, ".")
		}
		if !ok {
			label, value = f.leadingLabel(sentence)
		}
		if label != "" {
			piece.Text = value
		}
		all = append(all, f.statement(r, label, piece))
	}
	return all
}

// leadingLabel finds a term's label that has no colon, as in "Expiry 19 February 2027".
func (f *file) leadingLabel(text string) (label, value string) {
	fields := strings.Fields(text)
	for n := min(3, len(fields)-1); n > 0 && len(fields) < 8; n-- {
		label, value = strings.Join(fields[:n], " "), strings.Join(fields[n:], " ")
		if m := f.Mean(reading.AsLabel, label); plaintext.HasDigit(fields[n]) && (m.Is == reading.IsTerm || m.Is == reading.IsDate) && f.isPlainValue(value) {
			return label, value
		}
	}
	return "", text
}

// sentences parts a text at its line ends, its wide gaps and its full stops.
func sentences(text string) (all []string) {
	for line := range strings.Lines(strings.NewReplacer("   ", "\n", "。", "。\n").Replace(text)) {
		fields, from := strings.Fields(line), 0
		for i, word := range fields {
			last := i+1 == len(fields)
			if last || strings.ContainsAny(word[len(word)-1:], ".!?") && unicode.IsUpper([]rune(fields[i+1])[0]) && i > from && !isAbbreviation(word, fields[i+1]) {
				all, from = append(all, strings.Join(fields[from:i+1], " ")), i+1
			}
		}
	}
	return all
}

func isAbbreviation(word, next string) bool {
	acronym := len(word) < 7 && word == strings.ToLower(word) && !plaintext.HasDigit(word) && len(next) < 6 && strings.ContainsFunc(next[1:], unicode.IsUpper) // as in "excl. VAT"
	return strings.HasSuffix(word, ".") && (acronym || strings.Count(word, ".") > 1 && !plaintext.HasDigit(word) || len(word) < 5 && unicode.IsUpper([]rune(word)[0]) && word != strings.ToUpper(word) || len(word) == 2)
}

// isFurniture reports whether a printed line comes again on other pages, but for its digits.
func (f *file) isFurniture(s *grid.Sheet, words string) bool {
	if !s.Positioned {
		return false
	}
	if f.repeats[s] == nil {
		f.repeats[s] = map[string][]offer.Place{}
		for i := range s.Rows {
			row := &s.Rows[i]
			// Only the first and last lines of a page can be.
			if at := func(j int) offer.Place { return s.Rows[max(0, min(j, len(s.Rows)-1))].At }; strings.HasPrefix(string(row.At), "page") && (i < 6 || i+4 > len(s.Rows) || at(i-6) != row.At || at(i+3) != row.At) {
				key := masked(cell.Text(row.Cells))
				f.repeats[s][key] = slices.Compact(append(f.repeats[s][key], row.At))
			}
		}
	}
	return len(f.repeats[s][masked(words)]) > 1
}

func masked(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, words)
}
