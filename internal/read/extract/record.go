package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// readRecords reads each bidder's cells of a row.
func (t *table) readRecords() error {
	t.last, t.lastNumber = t.last[:0], t.row.Number
	if t.Tabulation && t.has(reading.Supplier) {
		if ok, err := t.findSupplier(); !ok {
			return err
		}
	}
	label, isItem := "", t.isItem()
	if !isItem {
		label = t.label()
		if m := t.mean(reading.AsLabel, label); t.Tabulation && !t.has(reading.Supplier) && !t.isCoded() && namesAnAnswer(m) {
			t.readAnswers()
			return nil
		}
	}
	if !t.isPriced() && !t.declines() && t.Tabulation && !t.has(reading.Supplier) && !t.priceCellsHoldWords() {
		return nil // nobody prices it
	}
	for _, g := range t.groups {
		b := t.bidOf(g)
		var err error
		if isItem {
			err = t.readLine(b, g)
		} else {
			err = t.readFigure(b, g, label)
		}
		if err != nil {
			return err
		}
	}
	t.readShared(isItem)
	return nil
}

func namesAnAnswer(m reading.Meaning) bool {
	return m.Is != "" && !m.Is.IsSum() && !m.Is.IsCharge() && m.Is != reading.IsFee && m.Is != reading.IsPayment && m.Is != reading.IsEstimate && !m.Partly
}

// findSupplier takes the row's supplier, or keeps the one above. It fails for a row that is no supplier's, such as a total of all.
func (t *table) findSupplier() (bool, error) {
	c := t.cell(nil, reading.Supplier)
	name, marks := cell.Unmark(notation.Clean(c.Text))
	amount, _ := t.amount(nil, t.cell(t.groups[0], reading.Amount), -1)
	sum := name == "" || t.mean(reading.AsLabel, name).Is.IsSum() && t.mean(reading.AsName, name).Is != reading.IsFirm && !t.isNamedItem()
	switch {
	case sum && !t.isNamedItem() && amount != nil && len(t.contract.bids) > 1 && (near(*amount, t.across, len(t.contract.bids[0].lines)*len(t.contract.bids)) || near(*amount, t.contract.across, len(t.contract.bids[0].lines)*len(t.contract.bids))),
		sum && (name != "" && !strings.Contains(fold(name), fold(t.supplier)) || t.mean(reading.AsLabel, t.label()).Is.IsSum()) && amount == nil && t.cell(t.groups[0], reading.Price).Text == "":
		return false, nil
	case sum && t.supplier == "":
		return false, refuse(t.place(c), "the row has a price but no supplier; fill it in")
	case sum:
		if name == "" && t.isItem() {
			t.carried = cmp.Or(t.carried, t.sheet.Place(t.row, t.Columns[t.shared[reading.Supplier]].At.Left))
		}
		return true, nil
	case t.carried != "" && fold(name) == fold(t.supplier) && t.isItem() && !t.sheet.Positioned:
		return false, refuse(t.carried, "the row has a price but no supplier; fill it in")
	case c.Struck || c.Kind == grid.Broken:
		return false, untrusted(c, t.place(c))
	}
	t.supplier, t.carried = name, ""
	if marks != "" {
		t.bidOf(nil).mark(marks, c.Text, t.sheet, t.place(c))
	}
	return true, nil
}

// readOthers reads a group's further columns: a total for the bid, terms, and what is not understood.
func (t *table) readOthers(b *bid, g *group, line *offer.Line) error {
	if name := t.text(reading.Supplier); !t.Tabulation && name != "" {
		if b.name != "" && fold(b.name) != fold(name) {
			return refuse(t.place(t.cell(nil, reading.Supplier)), "it has the prices of both %s and %s; use it as the table of all the bids (`tabulation`), or keep one supplier's rows",
				notation.Quote(b.name), notation.Quote(name))
		}
		b.name = name
	}
	if c := t.cell(g, reading.Currency); c.Text != "" {
		currency, err := notation.Style{Currencies: t.Currencies}.Currency(c.Text)
		if err != nil {
			return refuse(t.place(c), "%v", err)
		}
		if b.named = cmp.Or(b.named, currency); line != nil && line.Currency == "" {
			line.Currency = currency
		}
	}
	for _, i := range g.others {
		if err := t.readOther(b, g, i, line); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) readOther(b *bid, g *group, i int, line *offer.Line) error {
	c, column := t.cells[i], t.Columns[i]
	switch {
	case c.Text == "" || t.listing && (column.Role.IsMoney() || t.isAddend(i)):
	case column.Role == reading.Discount && line != nil:
		// With no unit price to take it off, nothing shows whether the amount is before it or after.
		if t.cell(g, reading.UnitPrice).Text == "" && line.Amount != nil && strings.ContainsAny(c.Text, "123456789") {
			b.unread.add(t.passage(labelled(column.Heading, c.Text), t.place(c), b))
		}
	case column.Role == reading.Estimate:
		if value, err := t.amount(nil, c, i); err == nil && value != nil && t.contract.estimate == nil {
			t.contract.estimate = &offer.Figure{Value: *value, At: t.place(c)}
		}
	case column.Role == reading.Price:
		if value, err := t.amount(b, c, i); err != nil {
			return err
		} else if value != nil && b.printed == nil {
			b.printed = &offer.Figure{Value: *value, At: t.place(c)}
		}
	case line != nil && t.explains(i, line):
	default:
		n := len(b.remarks)
		if t.remarkInColumn(b, i, line); line != nil && len(b.remarks) > n {
			b.remarks[n].beside = cmp.Or(line.UnitPrice, line.Amount)
		}
	}
	return nil
}

// readShared reads the cells of a row that are in no column, or in one that all bidders share and that is not understood.
func (t *table) readShared(isItem bool) {
	t.readMarks()
	var rest []grid.Cell
	for _, c := range t.strays {
		if isMark(c) {
			continue
		} else if isItem || t.listing || !t.sheet.Positioned && cell.IsFigure(c) && t.Tabulation {
			rest = append(rest, c)
		}
	}
	if t.Tabulation && !t.has(reading.Supplier) {
		for i, c := range t.Columns {
			if c.Bidder == "" && (c.Role == "" || c.Role == reading.Remarks || c.Role == reading.Status || c.Role == reading.Term) && t.cells[i].Text != "" && !isMark(t.cells[i]) && (isItem || t.groups[0].span.Left < c.At.Left || t.isDescribed() && (c.Role != "" || t.contract.named(t.cells[i].Text))) {
				t.readCommon(i)
			}
		}
	}
	switch {
	case len(rest) == 0 || t.sheet.Positioned && t.Tabulation && !t.listing && !plaintext.IsSentence(cell.Text(rest)):
	case len(t.groups) == 1:
		rest[0].Text = cell.Text(rest)
		t.remark(t.bidOf(t.groups[0]), "", reading.Meaning{Is: reading.IsRemark}, rest[0], t.listing)
	default:
		t.contract.inTable(t.id).add(offer.Passage{Text: cell.Text(rest), At: t.place(rest[0])})
	}
}

// readMarks reads the footnotes' marks that have cells of their own.
func (t *table) readMarks() {
	for _, c := range t.row.Cells {
		if i := cell.ColumnOf(t.Columns, c, t.sheet.Positioned); isMark(c) && (i < 0 || t.Columns[i].Role != reading.Ignore) { // It belongs to the figure on its left.
			g := t.groups[0]
			for _, next := range t.groups {
				if next.span.Left <= int(c.Column) {
					g = next
				}
			}
			t.bidOf(g).mark(c.Text, cell.Text(t.row.Cells), t.sheet, t.place(c))
		}
	}
}

// readCommon reads a cell that is the same for every bidder. It is asked about if it is prose, names a bidder, or could be a bid itself.
func (t *table) readCommon(i int) {
	c, heading := t.cells[i], t.Columns[i].Heading
	value, err := t.amount(nil, c, i)
	if _, answer := notation.Bool(c.Text); t.Columns[i].Role == "" && (answer || err == nil && value != nil && len(c.Text) < 5 && c.Text[0] != '0') {
		t.contract.lookalike(t.id, t.Columns[i], offer.Passage{Text: labelled(heading, c.Text), At: t.place(c)}).see(c.Text)
	}
	if err != nil || value == nil || t.Columns[i].At.Left > t.groups[0].span.Left {
		if t.Columns[i].Role != "" || t.Columns[i].At.Left > t.groups[0].span.Left || plaintext.IsSentence(c.Text) && strings.HasSuffix(c.Text, ".") || t.contract.named(c.Text) {
			t.contract.inTable(t.id).add(offer.Passage{Text: labelled(heading, c.Text), At: t.place(c)})
		}
		return
	}
	like := slices.ContainsFunc(t.cells, func(own grid.Cell) bool {
		j := cell.ColumnOf(t.Columns, own, t.sheet.Positioned)
		if own.Text == "" || j < 0 || t.Columns[j].Bidder == "" || !t.Columns[j].Role.IsMoney() {
			return false
		}
		price, err := t.amount(nil, own, j)
		return err == nil && price != nil && value.Add(*value).Cmp(*price) > 0 && price.Add(*price).Cmp(*value) > 0
	})
	l := t.contract.lookalike(t.id, t.Columns[i], offer.Passage{Text: labelled(heading, c.Text), At: t.place(c)})
	if l.rows--; like {
		l.rows += 2
	}
}
