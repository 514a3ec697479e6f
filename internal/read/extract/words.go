package extract

import (
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// readWords reads a row with no price: what it says of each bidder, more of the item above, a heading, or prose.
func (t *table) readWords() {
	if t.goesOn() {
		return
	}
	t.last = nil
	// Under another header, a printed quotation's figures no longer stand in this table's columns.
	t.closed = t.closed || t.sheet.Positioned && !t.Tabulation && t.lastNumber > 0 && t.headsTotals()
	if t.Tabulation && !t.has(reading.Supplier) && t.readAnswers() {
		return
	}
	text := cell.Text(t.row.Cells)
	if name := t.text(reading.Supplier); t.Tabulation && !t.listing && name == text && t.isBidder(name) {
		t.supplier = name
		return
	}
	prose := plaintext.IsSentence(text)
	known := prose
	if m := t.mean(reading.AsLabel, text); !prose || m.Alternate != "" && len(text) < 80 && !strings.HasSuffix(text, ".") {
		entered := t.enter(m)
		if known = known || entered && (!m.Partly || m.Alternate != ""); !entered && m.Is.IsSum() && len(t.row.Cells) == 1 && !t.has(reading.Supplier) {
			t.part.Alternate = ""
		}
	}
	t.contract.headings[fold(text)] = true
	for _, b := range t.contract.bids[:min(len(t.contract.bids), 100)] {
		if b.breakHere(); t.Tabulation && !t.has(reading.Supplier) && len(b.lines) > 0 {
			b.sections = append(b.sections, section{offer.Note{Text: text, At: t.sheet.RowPlace(t.row)}, len(b.lines), known})
		}
	}
	if t.Tabulation && t.has(reading.Supplier) && !t.listing && t.holdItem(text) {
		return
	}
	t.loose = append(t.loose, looseRow{sheet: t.sheet, row: t.row, contract: t.contract, table: t, title: t.lastNumber == 0})
}

// holdItem keeps the item of a row that names one for the suppliers' rows under it. A page's heading between them does not end it.
func (t *table) holdItem(text string) bool {
	if t.has(reading.Item) || t.has(reading.Description) || t.cell(nil, reading.Quantity).Text != "" && cell.IsFigure(t.cell(nil, reading.Quantity)) {
		line, err := t.describe(t.groups[0])
		if !t.has(reading.Description) {
			line.Description = t.text(reading.Supplier) // The item and its bidders share a column.
		}
		if err != nil || line.Item == "" && line.Description == "" || len(t.row.Cells) < 2 {
			return false
		}
		t.item = heldItem{line, text}
		return true
	}
	previous := t.item
	if t.item = (heldItem{offer.Line{Description: text}, text}); len(t.row.Cells) > 1 {
		t.item.Item, t.item.Description = t.row.Cells[0].Text, cell.Text(t.row.Cells[1:])
	}
	if len(t.row.Cells) == 1 && t.isFurniture(t.sheet, text) {
		t.item = previous
	}
	return false
}

// goesOn adds a printed line to the description, or the name, that it continues.
func (t *table) goesOn() bool {
	if !t.sheet.Positioned || len(t.last) == 0 || t.row.Number > t.lastNumber+2 || t.row.At != t.last[0].page && strings.HasPrefix(string(t.row.At), "page") {
		return false
	}
	first := t.row.Cells[0]
	if last := t.row.Cells[len(t.row.Cells)-1]; last != first && cell.IsFigure(last) && looksLikeMoney(last) {
		return false
	}
	if t.Tabulation && t.has(reading.Supplier) && t.nameGoesOn() {
		return true
	}
	return !t.listing && t.descriptionGoesOn(first)
}

// isAmongItems reports whether a row stands between a table's items, or close under the last of a page that another follows.
func (t *table) isAmongItems(row *grid.Row) bool {
	const near = 4
	return t.lastNumber > row.Number || t.sheet.Positioned && t.To != 0 && row.Number <= t.lastNumber+near
}

func (t *table) nameGoesOn() bool {
	b, rest := t.last[0], t.text(reading.Supplier)
	if rest == "" || t.row.Number > t.lastNumber+1 || !t.listing && (len(t.row.Cells) > 1 || t.Header == 0) || len(rest) > len(b.name) || plaintext.IsSentence(rest) ||
		strings.ContainsAny(rest[:1], cell.Marks) || plaintext.HasDigit(rest) || t.mean(reading.AsValue, rest).Is != "" {
		return false
	}
	// A name that is whole goes on only with more of its legal form.
	whole := t.mean(reading.AsName, b.name+" "+rest)
	if whole.Is != reading.IsFirm || !t.mean(reading.AsName, b.name).Partly && t.mean(reading.AsName, b.name).Is == reading.IsFirm && t.mean(reading.AsName, "A "+rest).Is != reading.IsFirm {
		return false
	}
	b.name, t.lastNumber = strings.TrimSuffix(b.name, " "+rest)+" "+rest, t.row.Number
	return true
}

func (t *table) descriptionGoesOn(first grid.Cell) bool {
	i, own := t.column(nil, reading.Description), &t.last[0].lines[len(t.last[0].lines)-1]
	indented := t.wrapped == t.lastNumber && t.row.Number == t.lastNumber+1 && len(t.row.Cells) == 1 || i >= 0 && int(first.Column) >= t.Columns[i].At.Left-4 && int(first.Column) <= t.Columns[i].At.Right && t.row.Number == t.lastNumber+1
	if m := t.mean(reading.AsLabel, first.Text); !indented && (own.Description != "" || !t.has(reading.Item) && i < 0) || m.Part != (reading.Part{}) ||
		strings.Contains(first.Text, ":") && m.Partly != (m.Is != "") || t.priceCellsHoldWords() {
		return false
	}
	if head, _, ok := cutLabel(first.Text); ok && t.mean(reading.AsLabel, head).Is != "" {
		return false
	}
	for _, b := range t.last {
		line := &b.lines[len(b.lines)-1]
		line.Description = strings.TrimSpace(line.Description + " " + notation.Clean(first.Text))
		if n := len(t.row.Cells); n > 1 && line.Unit == "" && len(t.row.Cells[n-1].Text) < 8 {
			line.Unit = t.row.Cells[n-1].Text
		}
	}
	t.lastNumber, t.wrapped = t.row.Number, t.row.Number
	// The words may as well be a remark, so those of one supplier's own are asked about too.
	if text := cell.Text(t.row.Cells); !t.Tabulation || plaintext.IsSentence(text) && strings.HasSuffix(text, ".") || t.contract.named(text) {
		t.loose = append(t.loose, looseRow{sheet: t.sheet, row: t.row, contract: t.contract})
	}
	return true
}

func (t *table) priceCellsHoldWords() bool {
	for i, c := range t.cells {
		if c.Text != "" && t.Columns[i].Role.IsMoney() && c.Column != t.row.Cells[0].Column {
			return true
		}
	}
	return false
}
