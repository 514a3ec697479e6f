package extract

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

func lotOf(l *offer.Line) string { return cmp.Or(l.Lot, l.Schedule) }

func (c *chain) hasLots() bool {
	return c.bid.lastBase > 0 && lotOf(&c.bid.lines[0]) != lotOf(&c.bid.lines[c.bid.lastBase-1])
}

// lotAbove returns where the lines of the lot that a figure stands under begin, and their sum.
func (c *chain) lotAbove(f *figure) (from int, sum tally) {
	lines := c.bid.lines
	for from = f.after; from > 0 && lotOf(&lines[from-1]) == lotOf(&lines[f.after-1]); from-- {
		if lines[from-1].Alternate == "" {
			sum = sum.plus(&lines[from-1])
		}
	}
	return from, sum
}

// closeLot reports whether a total is that of one of a quotation's lots, with its lines and charges, and then counts those.
func (c *chain) closeLot(total *figure) bool {
	b := c.bid
	if c.Tabulation || len(c.pending) == 0 || !total.Is.IsSum() || total.table == 0 || total.after == 0 || !c.hasLots() {
		return false
	}
	from, sum := c.lotAbove(total)
	charges := slices.DeleteFunc(slices.Clone(c.pending), func(f *figure) bool {
		return f.after <= from || f.table != total.table || !f.Is.IsCharge() && f.Is != reading.IsFee
	})
	found := addends(charges, sum.printed, total.value)
	if found == nil || sum.is(total.value) || !total.namesOnePart() && total.after >= b.lastBase && addends(charges, c.running, total.value) != nil {
		return false
	}
	for _, a := range found {
		c.remove(a.figure)
		c.counted, c.running, c.lots[a.figure] = append(c.counted, a), c.running.Add(a.signed), lotOf(&b.lines[from])
		for i := 0; i < len(b.lines) && a.Is == reading.IsTax; i++ { // A lot whose total shows no tax has none.
			if b.lines[i].TaxRate = cmp.Or(b.lines[i].TaxRate, &money.Decimal{}); from <= i && i < total.after {
				b.lines[i].TaxRate = rateOf(a.signed, total.value.Sub(a.signed), a.rate)
			}
		}
	}
	if c.steps = append(c.steps, c.running); total.matched { // it was taken for a slip, since it is not the sum of its lines alone
		b.proof.Slips--
		b.unread.list = slices.DeleteFunc(b.unread.list, func(p offer.Passage) bool { return p.At == total.at && p.Kind == offer.Standing })
		b.stated.Notes = slices.DeleteFunc(b.stated.Notes, func(n offer.Note) bool { return n.At == total.at })
	}
	total.matched = true
	b.proof.Totals++
	c.askAbout(total)
	return true
}

// shortfall returns by how much a lot's total, which nothing explains, falls short of its lines.
func (c *chain) shortfall(f *figure) (charge offer.Charge, short bool) {
	if !f.Is.IsSum() || !f.matched || f.after == 0 || !c.hasLots() ||
		!slices.ContainsFunc(c.bid.unread.list, func(p offer.Passage) bool { return p.At == f.at && p.Kind == offer.Standing }) {
		return charge, false
	}
	from, sum := c.lotAbove(f)
	gap := sum.printed.Sub(f.value)
	return offer.Charge{Term: offer.Shortfall, Text: notation.Clean(f.text), Amount: &gap, From: from, To: f.after, At: f.at}, gap.Sign() > 0
}
