package extract

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// listCharges says which lines each discount, freight and fee is for. figures are all those that are no items.
func (c *chain) listCharges(figures []*figure) {
	b := c.bid
	if len(b.lines) == 0 {
		return
	}
	signed := map[*figure]*money.Decimal{}
	for _, a := range c.counted {
		signed[a.figure] = &a.signed
	}
	// earlier holds the last charge of each kind that stands among the lines, and labels counts each label's uses.
	earlier, labels, running := map[reading.Kind]*figure{}, map[string]int{}, c.net
	for _, f := range figures {
		labels[fold(f.label)]++
	}
	for i, f := range figures {
		if charge, short := c.shortfall(f); short {
			b.stated.Charges = append(b.stated.Charges, charge)
		}
		amount := signed[f]
		if amount == nil && !c.rated[f] || f.Is == reading.IsTax {
			continue
		}
		if f.currency != "" && f.currency != cmp.Or(b.own, b.named, f.currency) {
			b.stated.Charges = nil
			return
		}
		charge := offer.Charge{Term: offer.Fee, Text: notation.Clean(f.text), Amount: amount, At: f.at}
		if f.Is.IsCharge() && (f.Is == reading.IsDiscount || !f.Partly) {
			charge.Term = chargeTerms[f.Is]
		}
		before := earlier[f.Is]
		if c.tie(&charge, f, before, figures[i+1:]); f.table != 0 && f.after < b.lastBase {
			earlier[f.Is] = f
		}
		// Words that are not understood may name some of the goods, and a label that is repeated may be once for each lot.
		unknown := charge.Term == offer.Fee && (f.Partly || f.Is == "")
		charge.Unsure = charge.Unsure || charge.Whole() && (unknown || labels[fold(f.label)] > 1 && c.hasLots())
		if f.Is == reading.IsDiscount {
			running = c.measureDiscount(&charge, figures[:i+1], running)
		}
		b.stated.Charges = append(b.stated.Charges, charge)
	}
	c.listFreightByRow()
	if !slices.ContainsFunc(b.stated.Charges, saysMoreThanATerm) {
		b.stated.Charges = nil
	}
}

func saysMoreThanATerm(c offer.Charge) bool {
	return !c.Whole() || c.Term == offer.Fee || c.Term == offer.DiscountPercent && c.Amount != nil
}

// measureDiscount gives the last of the figures as a rate, an amount or both, and returns what it leaves of the running sum.
func (c *chain) measureDiscount(charge *offer.Charge, figures []*figure, running money.Decimal) money.Decimal {
	i := len(figures) - 1
	f, amount := figures[i], charge.Amount
	if charge.Percent = f.rate; amount == nil {
		if charge.Whole() { // under the last lot's heading, with no sum of all the lines to show what it is of
			charge.Unsure = f.part.Lot != "" && c.hasLots() && (i == 0 || !figures[i-1].Is.IsSum() || figures[i-1].namesOnePart())
		}
		return running
	}
	if charge.Amount = new(amount.Neg()); charge.Whole() && f.rate != nil && near(running.Mul(*f.rate).Mul(cent), *charge.Amount, 1) {
		charge.Amount = nil
	}
	return running.Add(*amount)
}

// tie finds a charge's lines by its words, its row's lot, or where it stands. before is the last of its kind among the lines.
func (c *chain) tie(charge *offer.Charge, f, before *figure, later []*figure) {
	b := c.bid
	among := f.table != 0 && f.after < b.lastBase
	// The last lot's charge stands where one for the whole would, but is written as the other lots' are.
	last := f.table != 0 && before != nil && fold(before.label) == fold(f.label) && before.after < f.after
	switch own := cmp.Or(c.lots[f], f.Lot, f.Schedule, c.lotBeside(f)); {
	case f.Several || f.Alternate != "":
		charge.Unsure = true
	case own != "":
		charge.Lot = own
	case !among && !last || f.after == 0 && f.part == (reading.Part{}):
		charge.Unsure = c.standsApart(f)
	case f.part.Lot+f.part.Schedule != "":
		charge.Lot = cmp.Or(f.part.Lot, f.part.Schedule)
	case f.after > 0 && lotOf(&b.lines[f.after-1]) != "":
		charge.Lot = lotOf(&b.lines[f.after-1])
	case before != nil && before.after < f.after:
		charge.From, charge.To = before.after, f.after
	case f.Is == reading.IsDiscount || slices.ContainsFunc(later, func(l *figure) bool { return fold(l.label) == fold(f.label) }):
		charge.To = f.after
	}
}

// standsApart reports whether a quotation's charge stands between its lots' tables, or on one of its lots' sheets.
func (c *chain) standsApart(f *figure) bool {
	first, last := c.bid.firstLine, c.previous
	switch {
	case c.Tabulation || first == nil || last == nil || c.bid.itemised[last.id] == 0 || !c.hasLots():
		return false
	case first.sheet != last.sheet:
		return f.sheet == first.sheet || f.sheet == last.sheet || c.read[f.sheet]
	}
	return f.table == 0 && f.sheet == last.sheet && f.number > first.number && f.number < last.From
}

// lotBeside returns what a figure's row has in the last table's column of lots. In an earlier table, its place says as much.
func (c *chain) lotBeside(f *figure) string {
	t := c.previous
	if t == nil || t.id != f.table || f.row == nil || !t.has(reading.Lot) {
		return ""
	}
	for _, own := range f.row.Cells {
		if cell.ColumnOf(t.Columns, own, t.sheet.Positioned) == t.shared[reading.Lot] && fold(own.Text) != fold(f.label) {
			return notation.Clean(own.Text)
		}
	}
	return ""
}

// listFreightByRow ties freight in a column to its rows. The same amount on every row of a quotation may be for each, or for all.
func (c *chain) listFreightByRow() {
	b, rows := c.bid, c.bid.byRow[offer.Freight]
	if _, stated := b.stated.Terms[offer.Freight]; stated || len(rows) == 0 || slices.ContainsFunc(rows, func(r rowTerm) bool { return r.Number == nil }) {
		return
	}
	same := !slices.ContainsFunc(rows, func(r rowTerm) bool { return !sameTerm(r.Term, rows[0].Term) })
	charge := func(amount *money.Decimal, at offer.Place) offer.Charge {
		return offer.Charge{Term: offer.Freight, Text: "Freight: " + amount.Grouped(), Amount: amount, At: at}
	}
	var sum money.Decimal
	var own []offer.Charge
	for i, r := range rows {
		one := charge(r.Number, r.At)
		if sum = sum.Add(*r.Number); len(rows) == len(b.lines) {
			one.From, one.To = i, i+1
		} else {
			one.Lot = r.lot
		}
		own = append(own, one)
	}
	switch {
	case len(b.lines) == 1, len(rows) == 1 && own[0].Whole(), same && len(rows) > 1 && c.Tabulation:
		return
	case same && len(rows) > 1:
		own = []offer.Charge{charge(rows[0].Number, rows[0].At)}
	case slices.ContainsFunc(own, offer.Charge.Whole):
		own = []offer.Charge{charge(&sum, rows[0].At)}
	}
	own[0].Unsure = own[0].Whole()
	b.stated.Charges = append(b.stated.Charges, own...)
}
