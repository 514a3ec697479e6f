package price

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/money/unit"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// priceItem counts the lines for one item. Where there are several that do not make it up between them,
// any of them or all might be meant.
func (e *pricer) priceItem(v *Version, p *placement, index int, lines []int, s *scopes) {
	item, slot := &e.Catalog.Items[index], e.Catalog.Slots[index]
	t := &tally{rest: span.Zero()}
	if item.Counted {
		if v.tallies[e.PartOf[index]] == nil {
			t.at, v.tallies[e.PartOf[index]] = v.Lines[lines[0]].At, t
		}
		t = v.tallies[e.PartOf[index]]
	}
	if v.priced[index] = true; !slot.Optional {
		t.needed++
	}
	joined := len(lines) > 1 && e.joins(v, p, index, lines, t)
	repeated := len(lines) > 1 && !joined && !e.confirmRepeats(v, index, lines, t)

	var copies []span.Span
	for _, i := range lines {
		l, priced := &v.Lines[i], item
		if l.Quantity != nil && (joined || p.covers[i] != nil && l.Quantity.Equal(money.FromInt(1))) {
			priced = new(*item)
			priced.Quantity, priced.Unit = *l.Quantity, l.Unit
		}
		x := e.extend(v, l, priced, slot, &t.doubts)
		e.record(v, index, x, e.quoted(v, p, i, x.working), s)
		e.tallyLine(v, t, l, item, x)
		if p.guessed[i] {
			x.doubtful, t.open = new(e.ifGuessed(p, l, priced, x.value())), true
		}
		switch {
		case repeated:
			copies = append(copies, x.value())
		case x.doubtful != nil:
			t.rest = t.rest.Plus(*x.doubtful)
		default:
			t.sum = t.sum.Add(x.amount)
		}
	}
	if !repeated {
		return
	}
	t.rest = t.rest.Plus(span.AnyOf(copies))
	// Where the contract itself repeats the line, the one too many may be a credit that was dealt to an earlier item.
	for i := len(v.ItemLines) - 1; i >= 0 && v.ItemLines[i].Item >= index-slot.Earlier; i-- {
		if l := v.ItemLines[i]; l.Item < index && l.Amount.Sign() < 0 {
			t.rest = t.rest.Plus(span.Perhaps(span.Exactly(l.Amount.Neg().Rat())))
		}
	}
}

// tallyLine adds all that a line says but its amount.
func (e *pricer) tallyLine(v *Version, t *tally, l *offer.Line, item *award.Item, x extension) {
	if t.lines++; l.DeliveryDays != nil || l.WarrantyMonths != nil {
		t.timed = append(t.timed, l)
	}
	t.excluded, t.maybeExcluded = cmp.Or(t.excluded, l.Excluded), cmp.Or(t.maybeExcluded, l.MaybeExcluded)
	if x.stated != nil {
		t.drift = t.drift.Add(x.stated.Sub(x.amount))
		t.slips.Add(award.ArithmeticCorrected, "the amount for %s is stated as %s, but its unit price gives %s (%s)",
			phrase.ItemName(item.ID, item.Description), v.Currency.Format(*x.stated), v.Currency.Format(x.amount), v.bid.Cite(cmp.Or(l.AmountAt, l.At)))
	}
	if l.TaxRate == nil || !money.Plausible(l.TaxRate) || l.TaxRate.Sign() < 0 {
		t.unrated = true
		return
	}
	factor := rat.PercentOn(l.TaxRate.Rat())
	if !e.Gross() {
		factor = rat.Inv(factor)
	}
	t.rated = rat.Add(cmp.Or(t.rated, rat.Int(0)), x.amount.Rat())
	t.rebased = rat.Add(cmp.Or(t.rebased, rat.Int(0)), rat.Mul(x.amount.Rat(), factor))
}

// ownTax returns the tax factor of one part of a split award by its own lines' rates, or nil where the bid's rate serves.
func (e *pricer) ownTax(v *Version, part int) *big.Rat {
	if t := v.tallies[part]; e.Split() && v.Tax.Exact() && !v.Tax.IsOne() && t != nil && !t.unrated && t.rated.Sign() > 0 {
		return rat.Quo(t.rebased, t.rated)
	}
	return nil
}

// joins reports whether several lines make one item: their quantities add up to its own, or a person has said that they do.
func (e *pricer) joins(v *Version, p *placement, index int, lines []int, t *tally) bool {
	item := &e.Catalog.Items[index]
	var sum money.Decimal
	shares := !e.Catalog.Derived
	for _, i := range lines {
		l := &v.Lines[i]
		ratio, _ := unit.Convert(l.Unit, item.Unit)
		shares = shares && l.Quantity != nil && l.Quantity.Sign() > 0 && ratio == nil
		sum = sum.Add(*cmp.Or(l.Quantity, &item.Quantity))
	}
	if !slices.ContainsFunc(lines, func(i int) bool { return p.placed[i] || p.guessed[i] }) {
		return shares && sum.Equal(item.Quantity) && !slices.ContainsFunc(lines, func(i int) bool { return !e.converts(v, &v.Lines[i], item) })
	}
	if shares && sum.Cmp(item.Quantity) < 0 {
		d := e.itemDoubt(v, award.UnitMismatch, index, lines, "Does the bid cover all that you need?", "It does, at the price that was read")
		if e.ask(v.bid, &t.doubts, d, "the lines for %s come to a quantity of %s and not %s (%s)", phrase.ItemName(item.ID, item.Description),
			phrase.Grouped(sum), phrase.Grouped(item.Quantity), v.bid.Cite(v.Lines[lines[0]].At)) == nil {
			t.open = true
		}
	}
	return true
}

// confirmRepeats reports whether a person has said that every line for an item counts.
func (e *pricer) confirmRepeats(v *Version, index int, lines []int, t *tally) bool {
	item := &e.Catalog.Items[index]
	d := e.itemDoubt(v, award.DuplicateBid, index, lines, "Do they all count? If not, take off what does not.", "Every one counts")
	return e.ask(v.bid, &t.doubts, d, "%s is priced more than once, and every such line was counted (%s and %s)",
		phrase.ItemName(item.ID, item.Description), v.bid.Cite(v.Lines[lines[0]].At), phrase.Clip(string(v.Lines[lines[1]].At), 200)) != nil
}

// itemDoubt is a doubt about all of an item's lines together.
func (e *pricer) itemDoubt(v *Version, code award.Code, index int, lines []int, question, means string) ask.Doubt {
	d := ask.Doubt{Code: code, Question: question, Options: []award.Option{ask.AsRead(means)}, Adds: true, Part: &e.PartOf[index]}
	if !e.Catalog.Items[index].Counted {
		d.Part = new(-1) // what was answered about an alternate changes no price that leaves it out
	}
	var about []string
	for _, i := range lines {
		l := &v.Lines[i]
		if about = append(about, phrase.AboutLine(l)); len(d.Quotes) < ask.MostQuotes {
			d.Quotes = append(d.Quotes, v.bid.Quote(phrase.LineQuote(l)+": "+phrase.LineText(*l), l.At)...)
		}
	}
	d.About, d.MoreQuotes = award.Digest(slices.Sorted(slices.Values(about))...)+e.AboutItems(index), len(lines)-len(d.Quotes)
	return d
}
