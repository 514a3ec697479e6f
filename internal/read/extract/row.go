package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// readRow reads a row under the header.
func (t *table) readRow() error {
	priced := t.isPriced()
	if id := strings.ReplaceAll(t.text(reading.Case), "- ", "-"); t.Tabulation && id != "" && len(t.row.Cells) > 1 && (priced || plaintext.HasDigit(id)) && !t.mean(reading.AsLabel, id).Is.IsSum() {
		if next := t.file.contract(id); next != t.contract {
			t.contract, t.supplier, t.item, t.part = next, "", heldItem{}, reading.Part{}
		}
		t.contract.title = cmp.Or(t.contract.title, t.text(reading.Title))
	}
	if t.dated >= 0 && t.contract != nil && priced {
		t.contract.seeDate(t.cells[t.dated].Text)
	}
	switch {
	case t.contract == nil && priced:
		return refuse(t.place(grid.Cell{}), "the row has a price but no contract; fill in the column %s", notation.Quote(t.Columns[t.shared[reading.Case]].Heading))
	case t.contract == nil:
		t.setAside(t.sheet, []grid.Row{*t.row}, nil, true)
		return nil
	case t.listing && (priced || t.isUnpricedBid()):
		return t.readWholeBid()
	case !t.listing && (priced || t.isUnpricedItem()):
		return t.readRecords()
	}
	t.readWords()
	return nil
}

// isPriced reports whether a row has a figure, or what stands for one, in a column of prices.
func (t *table) isPriced() bool {
	for i, c := range t.cells {
		if c.Text == "" || !t.Columns[i].Role.IsMoney() {
			continue
		}
		figure, ok := cell.Parse(c)
		if ok && (figure.Tail == "" || figure.LooksLikeMoney() && len(t.row.Cells) > 1) || c.Kind == grid.Broken {
			return t.fits()
		}
	}
	return false
}

// fits tells a row of the table from a line that only happens to have a figure under it, such as a page's heading or a box of taxes.
func (t *table) fits() bool {
	if !t.sheet.Positioned {
		return t.Tabulation || len(t.strays) == 0 || t.cell(nil, reading.Quantity).Text != "" || len(t.strays) == len(t.row.Cells)-1
	}
	if !t.Tabulation && t.closed && !t.multipliesOut() {
		return false
	}
	if t.has(reading.Supplier) && t.Tabulation {
		supplier := t.text(reading.Supplier)
		return (supplier != "" || !t.listing && len(t.row.Cells) > 1 && t.Header != 0) && !strings.HasSuffix(supplier, ":") && (t.listing || len(t.strays) == 0 || t.has(reading.Quantity))
	}
	return len(t.row.Cells) > 1 || t.Tabulation && t.lastNumber > 0 && t.row.Number <= t.lastNumber+2 && looksLikeMoney(t.row.Cells[0])
}

// headsTotals reports whether a row is the header of a box of taxes or totals.
func (t *table) headsTotals() bool {
	return len(t.row.Cells) > 2 && !cell.HasFigure(t.row) && slices.ContainsFunc(t.row.Cells[1:], func(c grid.Cell) bool {
		m := t.mean(reading.AsLabel, c.Text)
		return !m.Partly && (m.Is.IsSum() || m.Is == reading.IsTax)
	})
}

// multipliesOut reports whether a row has a quantity, and a unit price that gives its amount if it has one.
func (t *table) multipliesOut() bool {
	var values [3]*money.Decimal
	for i, role := range []reading.Role{reading.Quantity, reading.UnitPrice, reading.Amount} {
		if f, ok := cell.Parse(t.cell(t.groups[0], role)); ok && !f.IsPercent() {
			values[i], _ = t.number(t.cell(t.groups[0], role), f)
		}
	}
	return values[0] != nil && values[1] != nil && (values[2] == nil && t.column(t.groups[0], reading.Amount) < 0 || values[2] != nil && near(values[0].Mul(*values[1]), *values[2], 1))
}

func looksLikeMoney(c grid.Cell) bool {
	f, ok := cell.Parse(c)
	return ok && f.LooksLikeMoney()
}

// isUnpricedItem reports whether a row with no figure for a price is an item all the same.
func (t *table) isUnpricedItem() bool {
	named := t.text(reading.Item) != "" || t.text(reading.Description) != ""
	quantity, counted := cell.Parse(t.cell(t.groups[0], reading.Quantity))
	if counted = counted && quantity.IsMeasure(); t.Tabulation && t.has(reading.Supplier) {
		supplier := t.text(reading.Supplier)
		return supplier != "" && (t.has(reading.Description) || !counted || t.declines() || t.headings[t.shared[reading.Supplier]].Is == reading.IsBidder || t.contract.byName[supplier] != nil || t.mean(reading.AsName, supplier).Is == reading.IsFirm && !named) && (named && !t.sheet.Positioned || counted || t.declines()) && len(t.row.Cells) > 1
	}
	return named && !t.closed && (counted && (!t.sheet.Positioned || len(t.strays) == 0 && !slices.ContainsFunc(t.row.Cells[len(t.row.Cells)-1:], looksLikeMoney)) || t.declines() && t.mean(reading.AsLabel, t.label()).Is == "")
}

// declines reports whether a price's cell says "No bid", "Included" or the like.
func (t *table) declines() bool {
	for i, c := range t.cells {
		if t.Columns[i].Role.IsMoney() && len(c.Text) > 1 && (notation.NoBid(c.Text) && fold(c.Text) != "" || notation.Free(c.Text) || !t.sheet.Positioned && plaintext.HasDigit(c.Text) && t.Tabulation && t.has(reading.Supplier)) {
			return true
		}
	}
	return false
}

// isUnpricedBid reports whether a row of a list names a bidder, and gives no price or a word for it.
func (t *table) isUnpricedBid() bool {
	name := t.text(reading.Supplier)
	if name == "" || plaintext.IsSentence(name) || strings.HasSuffix(name, ":") || strings.ContainsAny(name[:1], cell.Marks+"+") || t.mean(reading.AsLabel, name).Is != "" {
		return false
	}
	if t.sheet.Positioned || len(t.row.Cells) == 1 {
		return t.declines() || !t.sheet.Positioned && t.row.Number <= max(t.lastNumber+1, t.From) && t.isBidder(name)
	}
	return t.row.Number <= max(t.lastNumber+2, t.From)
}

func (t *table) isDescribed() bool {
	return t.text(reading.Description) != "" || t.text(reading.Item) != ""
}

// label returns the words of a row that stand outside the bidders' figures.
func (t *table) label() string {
	var words []grid.Cell
	described := t.isDescribed()
	for _, c := range t.row.Cells {
		i := cell.ColumnOf(t.Columns, c, t.sheet.Positioned)
		if cell.IsFigure(c) || isMark(c) || t.Tabulation && i >= 0 && (t.Columns[i].Bidder != "" || t.Columns[i].Role.IsMoney() && !t.has(reading.Supplier)) && len(words) > 0 ||
			t.Tabulation && t.has(reading.Supplier) && (i < 0 || t.Columns[i].Role != reading.Item && t.Columns[i].Role != reading.Description && t.Columns[i].Role != reading.Unit && !t.Columns[i].Role.IsMoney()) {
			continue
		}
		if !described || i < 0 || !slices.Contains(t.groups[0].others, i) {
			words = append(words, c)
		}
	}
	// A total's row may begin with a note that has nothing to do with it.
	if n := len(words); n > 1 && t.mean(reading.AsLabel, words[n-1].Text).Is != "" && !t.mean(reading.AsLabel, words[n-1].Text).Partly && len(words[0].Text) > 3 {
		t.setAside(t.sheet, []grid.Row{{Cells: words[:n-1], At: t.row.At, Number: t.row.Number}}, t.contract, false)
		words = words[n-1:]
	}
	return cell.Text(words)
}

func (t *table) isNamedItem() bool {
	text := cmp.Or(t.text(reading.Description), t.text(reading.Item))
	return t.cell(t.groups[0], reading.UnitPrice).Text != "" && text != "" && !notation.IsNumber(text) && (!t.mean(reading.AsLabel, text).Is.IsSum() || t.mean(reading.AsLabel, text).Partly)
}

// isCoded reports whether a row has both an item's number and its words.
func (t *table) isCoded() bool {
	item := t.text(reading.Item)
	return item != "" && len(item) < 24 && (plaintext.HasDigit(item) || len(item) < 4) && t.text(reading.Description) != "" && !strings.HasSuffix(item, ".") &&
		!strings.ContainsAny(item[:1], cell.Marks)
}

// isItem reports whether a row is surely an item. Any other row with a price may be a sum, which the figures will show.
func (t *table) isItem() bool {
	var counted, rated, extended bool
	for _, g := range t.groups {
		quantity := t.quantity(g)
		f, ok := cell.Parse(quantity)
		counted = counted || ok && f.IsMeasure() && !f.IsPercent() && strings.Trim(f.Numeral, "0.,") != "" || !ok && quantity.Text != "" && len(quantity.Text) < 9 && t.isCoded()
		rated, extended = rated || isPrice(t.cell(g, reading.UnitPrice)), extended || isPrice(t.cell(g, reading.Amount))
	}
	if counted && rated {
		return true
	}
	words := cmp.Or(t.text(reading.Description), t.text(reading.Item))
	if words == "" {
		return t.has(reading.Supplier) && t.Tabulation && (rated || t.text(reading.Lot) != "" || t.column(t.groups[0], reading.UnitPrice) < 0 && t.item.text != "" && t.text(reading.Supplier) != "") ||
			counted && extended && t.label() == "" || t.isLotsPrice()
	}
	if t.isCoded() || t.has(reading.Supplier) && t.Tabulation && t.text(reading.Supplier) != "" && notation.IsNumber(words) {
		return true
	}
	m := t.mean(reading.AsLabel, words)
	if m.Is != "" && !m.Partly || m.Is.IsSum() && !rated || !t.Tabulation && t.sheet.Positioned && !counted && t.has(reading.Quantity) {
		return false
	}
	return counted || !t.isPriced() || rated && !t.has(reading.Quantity) && (t.column(t.groups[0], reading.Amount) < 0 || extended) || t.text(reading.Lot) != ""
}

// isLotsPrice reports whether a row of a quotation that describes no items names a lot, and is no sum or charge.
func (t *table) isLotsPrice() bool {
	lot := t.text(reading.Lot)
	return !t.Tabulation && !t.has(reading.Description) && !t.has(reading.Item) && lot != "" && t.mean(reading.AsLabel, lot).Is == ""
}

// quantity returns the cell of a row's quantity, which on a printed page may have run into that of its unit.
func (t *table) quantity(g *group) grid.Cell {
	c := t.cell(g, reading.Quantity)
	if c.Text == "" && t.sheet.Positioned && t.has(reading.Quantity) {
		if f, ok := cell.Parse(t.cell(g, reading.Unit)); ok && f.Tail != "" {
			return t.cell(g, reading.Unit)
		}
	}
	return c
}

func isPrice(c grid.Cell) bool {
	f, ok := cell.Parse(c)
	return ok && !f.IsPercent()
}
