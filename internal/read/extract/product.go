package extract

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

var (
	one     = money.FromInt(1)
	hundred = money.FromInt(100)
	cent    = money.MustParse("0.01")
)

// near reports whether two sums agree, but for the rounding of the figures that make them.
func near(a, b money.Decimal, figures int) bool {
	const most = 200 // half cents
	gap := a.Sub(b)
	return gap.Sign() == 0 || gap.Abs().Cmp(money.FromInt(int64(min(figures, most)/2+1)).Mul(cent)) <= 0
}

// quotient divides to as many places as a price or a rate needs, and drops the zeros at the end.
func quotient(a, b money.Decimal, places int) money.Decimal {
	return money.Round(new(big.Rat).Quo(a.Rat(), b.Rat()), places).Trim()
}

// extended is a line's quantity times its unit price, or nil.
func extended(l *offer.Line) *money.Decimal {
	if l.Quantity == nil || l.UnitPrice == nil {
		return nil
	}
	product := l.Quantity.Mul(*l.UnitPrice)
	if l.Per != nil && l.Per.Sign() != 0 {
		product = quotient(product, *l.Per, 6)
	}
	return &product
}

// worth is what a line adds to its file's own total, or nil.
func worth(l *offer.Line) *money.Decimal {
	if l.Amount != nil {
		return l.Amount
	}
	return extended(l)
}

func lessPercent(d, rate money.Decimal) money.Decimal {
	return d.Mul(hundred.Sub(rate)).Mul(cent).Trim()
}

// prove holds a line's amount against its quantity and unit price. Where they differ, another figure of the row may say why.
func (t *table) prove(b *bid, g *group, line *offer.Line) {
	t.explained = t.explained[:0]
	if line.Quantity == nil && line.Amount != nil && !t.has(reading.Quantity) {
		t.findQuantity(line)
	}
	plain := *line.UnitPrice
	t.discount(b, g, line)
	holds := func(price money.Decimal) bool {
		trial := *line
		trial.UnitPrice = &price
		return near(*extended(&trial), *line.Amount, 1)
	}
	if line.Quantity == nil || line.Amount == nil || line.Quantity.Sign() == 0 {
		return
	}
	for _, price := range []money.Decimal{*line.UnitPrice, line.UnitPrice.Neg(), line.UnitPrice.Round(2), plain} {
		if holds(price) {
			if !price.Abs().Equal(line.UnitPrice.Abs()) && price.Equal(plain) && len(t.explained) > 0 {
				t.remarkInColumn(b, t.explained[0], nil) // a discount that the amount does not show
			}
			line.UnitPrice = &price
			b.proof.Products++
			return
		}
	}
	for i, c := range t.cells {
		f, ok := cell.Parse(c)
		if role := t.Columns[i].Role; !ok || role != "" && role != reading.Term && role != reading.Ignore && role != reading.Discount || t.Columns[i].Bidder != g.name {
			continue
		}
		if factor, err := t.number(c, f); err == nil && factor.Sign() != 0 && t.tryFactor(line, plain, *factor, i, holds) {
			// A number of periods is a quantity, which the bidders must have in common.
			if !t.Tabulation || !line.UnitPrice.Equal(plain.Mul(*factor)) || factor.Cmp(one) < 0 {
				t.explained = append(t.explained, i)
			}
			b.proof.Products++
			return
		}
	}
	if isRounded(line) {
		b.note("", "Some unit prices are printed rounded, so those lines were taken at their amounts.")
		line.UnitPrice, line.At = nil, cmp.Or(line.AmountAt, line.At)
		b.proof.Products++
		return
	}
	if b.proof.Slips++; t.sheet.Recognised {
		line.UnitPrice = nil // It may be misread. A total will prove the amount.
	}
	b.slips++
}

// isRounded reports whether a line's amount comes from a unit price with more places than are printed.
func isRounded(line *offer.Line) bool {
	return line.Per == nil && line.UnitPrice.Trim().Places() <= 2 && quotient(*line.Amount, *line.Quantity, 8).Round(2).Equal(*line.UnitPrice)
}

// tryFactor takes a figure as a discount, a number of periods, a pack's size, an addition or a tax, and keeps the one that gives the amount.
func (t *table) tryFactor(line *offer.Line, price, factor money.Decimal, column int, holds func(money.Decimal) bool) bool {
	each := quotient(factor, *line.Quantity, 6)
	for i, trial := range []money.Decimal{
		lessPercent(price, factor.Neg()), lessPercent(price, factor.Abs()), price.Mul(factor), quotient(price, factor, 6),
		price.Sub(factor.Abs()), price.Add(factor), price.Sub(each.Abs()), price.Add(each),
	} {
		switch taxed := t.headings[column].Is == reading.IsTax; {
		case !holds(trial):
		case taxed && (i == 0 || i == 7):
			line.UnitPrice, line.Amount, line.AmountAt = &price, nil, "" // the amount has the tax in it
			return true
		case !taxed:
			line.UnitPrice = &trial
			return true
		}
	}
	return false
}

// discount takes the row's discounts off its unit price, one after another.
func (t *table) discount(b *bid, g *group, line *offer.Line) {
	for _, i := range g.others {
		c := t.cells[i]
		if t.Columns[i].Role != reading.Discount || c.Text == "" {
			continue
		}
		rates, percent := plaintext.Within(c.Text), isRate(t.Columns[i].Heading)
		for _, f := range rates {
			percent = percent || f.IsPercent()
		}
		for _, f := range rates {
			f.Exact = len(rates) == 1 && c.Kind != 0
			switch rate, err := t.number(c, f); {
			case err == nil && rate.Sign() == 0:
			case err == nil && percent && rate.Abs().Cmp(hundred) <= 0 && !plaintext.IsSentence(c.Text):
				line.UnitPrice, t.explained = new(lessPercent(*line.UnitPrice, rate.Abs())), append(t.explained, i)
			case line.Amount == nil:
				b.unread.add(offer.Passage{Text: labelled(t.Columns[i].Heading, c.Text), At: t.place(c), Percent: &hundred})
			}
		}
	}
}

// findQuantity takes a line's quantity from the figure in its item's row that multiplies out.
func (t *table) findQuantity(line *offer.Line) {
	figures := plaintext.Within(t.item.text)
	for _, f := range slices.Backward(figures) {
		if a, err := f.Amount(t.style); err == nil && line.UnitPrice.Sign() != 0 && near(a.Value.Mul(*line.UnitPrice), *line.Amount, 1) {
			line.Quantity, t.item.Quantity = &a.Value, &a.Value
			return
		}
	}
	if line.UnitPrice.Equal(*line.Amount) && line.Amount.Sign() != 0 {
		line.Quantity = &one
	} else if n := len(figures); n > 0 && t.has(reading.Supplier) && !t.has(reading.Item) && !t.has(reading.Description) {
		if a, err := figures[n-1].Amount(t.style); err == nil {
			line.Quantity = &a.Value // It does not multiply out, which is then a slip.
		}
	}
}

// explains reports whether a line's own figures account for a cell: it went into the amount, or repeats a figure of the line.
func (t *table) explains(column int, line *offer.Line) bool {
	if slices.Contains(t.explained, column) && t.headings[column].Is != reading.IsTax {
		return true
	}
	f, ok := cell.Parse(t.cells[column])
	if !ok || t.Columns[column].Role != "" || t.headings[column].Is != "" || t.Tabulation && t.has(reading.Supplier) && !f.LooksLikeMoney() {
		return false
	}
	value, err := t.number(t.cells[column], f)
	return err == nil && (value.Sign() == 0 || slices.ContainsFunc([]*money.Decimal{line.UnitPrice, line.Amount, line.Quantity}, func(d *money.Decimal) bool { return d != nil && d.Equal(*value) }))
}
