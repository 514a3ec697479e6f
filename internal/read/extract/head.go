package extract

import (
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// readHead reads a row of names or headings. What else stands over a bidder's columns is said of that bidder.
func (t *table) readHead() {
	if g, cells := t.groups[0], t.row.Cells; len(t.groups) == 1 && g.name != "" && t.row.Number < t.Header && t.contract != nil && len(cells) < 3 {
		if label, value, ok := cutLabel(cell.Text(cells)); ok && len(cells) == 1 {
			cells = []grid.Cell{{Text: label}, {Text: value, Column: cells[0].Column}}
		}
		if last := cells[len(cells)-1]; t.isName(g, last) {
			return
		} else if len(cells) == 2 {
			t.remark(t.bidOf(g), cells[0].Text, t.mean(reading.AsLabel, cells[0].Text), last, true)
			return
		}
	}
	var rest []grid.Cell
	label, answers := "", map[*group][]grid.Cell{}
	for _, c := range t.row.Cells {
		g, i := t.groupUnder(c), cell.ColumnOf(t.Columns, c, t.sheet.Positioned)
		switch words := fold(c.Text); {
		case g != nil && t.contract != nil && t.isName(g, c):
		case t.row.Number == t.Header, i >= 0 && words != "" && strings.Contains(fold(t.Columns[i].Heading), words):
		case g == nil || t.contract == nil || t.sheet.Positioned && plaintext.IsSentence(c.Text) || strings.HasSuffix(c.Text, ":"):
			rest, label = append(rest, c), c.Text
		default:
			answers[g] = append(answers[g], c)
		}
	}
	t.answer(label, answers)
	if len(rest) > 0 && (len(rest) == len(t.row.Cells) || t.mean(reading.AsLabel, label).Is == "") {
		t.setAside(t.sheet, []grid.Row{{Cells: rest, At: t.row.At, Number: t.row.Number, Hidden: t.row.Hidden}}, t.contract, true)
	}
}

// doubtHeadings asks about a supplier's own heading over figures that are used, if it says more than is understood:
// sums that hold show which column is the amount, but not that it is due only once.
func (t *table) doubtHeadings() {
	for _, g := range t.groups {
		var unknown []string
		for _, role := range []reading.Role{reading.Quantity, reading.UnitPrice, reading.Amount} {
			if i, ok := g.columns[role]; ok && fold(t.Columns[i].Heading) != "" && t.mean(reading.AsHeading, t.Columns[i].Heading).Is == "" {
				unknown = append(unknown, notation.Clean(t.Columns[i].Heading))
			}
		}
		switch words := strings.Join(unknown, " | "); {
		case words == "" || t.by == reading.Person || t.contract == nil:
		case !t.Tabulation:
			t.bidOf(g).unread.add(t.passage(words, t.sheet.RowPlace(t.row), nil))
		case g.name != "" && !t.contract.named(words) && !strings.Contains(fold(words), fold(g.name)) && !strings.Contains(fold(g.name), fold(unknown[0])):
			t.remark(t.bidOf(g), "Heading", reading.Meaning{}, grid.Cell{Text: words, Column: t.row.Cells[0].Column}, true)
		}
	}
}

// groupUnder returns the named bidder over whose columns a cell stands.
func (t *table) groupUnder(c grid.Cell) *group {
	x := int(c.Column)
	if t.sheet.Positioned {
		x += int(c.Across) / 2
	}
	for i, g := range t.groups {
		if g.name != "" && x <= g.span.Right && (x >= g.span.Left || i > 0 && x > t.groups[i-1].span.Right || i == 0 && t.lastNumber == 0 && strings.Contains(fold(c.Text), fold(g.name))) {
			return g
		}
	}
	return nil
}

// isName reports whether a cell holds a group's name or a piece of it, and keeps whatever else the cell says.
func (t *table) isName(g *group, c grid.Cell) bool {
	bare, marks := cell.Unmark(c.Text)
	name, words := fold(g.name), fold(t.mean(reading.AsName, bare).Name)
	if words == "" || !strings.Contains(name, words) && !strings.Contains(fold(bare), name) {
		return false
	}
	b := t.bidOf(g)
	b.at = t.place(c)
	b.mark(marks, c.Text, t.sheet, b.at)
	if c.Struck {
		b.apart("", notation.Clean(c.Text)+" (struck through)", b.at)
	}
	for line := range strings.Lines(bare) {
		m := t.mean(reading.AsName, line)
		if m.Is == reading.IsExcluded {
			b.exclude(notation.Clean(line), b.at)
		} else if piece := fold(m.Name); !strings.Contains(name, piece) && !strings.Contains(piece, name) {
			t.remark(b, "", reading.Meaning{}, grid.Cell{Text: line, Column: c.Column}, true)
		}
	}
	return true
}

// readAnswers reads a row with a word under each bidder, as a checklist has. It fails where no cell is one bidder's.
func (t *table) readAnswers() bool {
	var label []grid.Cell
	answers := map[*group][]grid.Cell{}
	for _, c := range t.row.Cells {
		g := t.groupUnder(c)
		if g == nil || strings.HasSuffix(c.Text, ":") || t.sheet.Positioned && (cell.Span(c).Overlap(g.span)*2 < int(c.Across) || t.isFurniture(t.sheet, cell.Text(t.row.Cells))) || plaintext.IsSentence(c.Text) && len(t.row.Cells) == 1 {
			label = append(label, c)
		} else if t.lastNumber > 0 || !t.isName(g, c) {
			answers[g] = append(answers[g], c)
		}
	}
	if len(answers) == 0 && len(label) > 0 {
		return false
	}
	t.answer(cell.Text(label), answers)
	return true
}

func (t *table) answer(text string, answers map[*group][]grid.Cell) {
	for _, g := range t.groups {
		if cells := answers[g]; cells != nil {
			cells[0].Text = cell.Text(cells)
			t.remark(t.bidOf(g), text, t.mean(reading.AsLabel, text), cells[0], true)
		}
	}
}
