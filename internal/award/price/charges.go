package price

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// charges are what leads from an offer's base to its price. Amounts are in the bid's own currency.
type charges struct {
	// kept, Tax and Rate are factors: for the discount, the tax basis and the currency.
	kept, Tax, Rate span.Span
	// freight is for the whole bid, and lotFreight for single parts of a split award.
	freight    span.Span
	lotFreight map[int]offer.Figure
	// shares holds, by part, the discounts that are for only some lines, and what may be added to them.
	shares map[int][]share
	// extra is what might be added to the price, and running to the evaluated price.
	extra, running span.Span
}

// number returns a term's value, or nil where it has none that can be used.
func (v *Version) number(name string) *money.Decimal {
	if n := v.Terms[name].Number; money.Plausible(n) {
		return n
	}
	return nil
}

// missing asks for a term that the evaluation needs, and that is absent or unusable.
func (e *pricer) missing(v *Version, name, label, word string) {
	d := v.termDoubt(award.MissingTerm, name, label, word)
	switch t, stated := v.Terms[name]; {
	case stated:
		e.ask(v.bid, &v.Doubts, d, "the %s is given as %s, which cannot be used (%s)", label, phrase.TermText(t), v.bid.Cite(t.At))
	case !v.unconfirmed[name]:
		e.ask(v.bid, &v.Doubts, d, "no %s is stated (%s)", label, v.bid.Cite(v.At))
	}
}

// termAmount returns a term's amount in the bid's currency, or nil where it has none.
func (e *pricer) termAmount(v *Version, name string) *span.Span {
	t, n := v.Terms[name], v.number(name)
	if n == nil {
		return nil
	}
	return new(span.Exactly(n.Rat()).Times(e.crossRate(v, cmp.Or(t.Currency, v.Currency), t.At)))
}

// crossRate returns what one unit of c costs in the bid's currency.
func (e *pricer) crossRate(v *Version, c money.Currency, at offer.Place) span.Span {
	if c == v.Currency {
		return span.One()
	}
	if from := e.rateFor(v, c, at); from.Shown != nil && v.Rate.Shown != nil {
		return span.Exactly(rat.Quo(from.Shown, v.Rate.Shown))
	}
	return span.Anything()
}

func (e *pricer) rateFor(v *Version, c money.Currency, at offer.Place) span.Span {
	if rate := e.Rate(c); rate != nil {
		return span.Exactly(rate)
	}
	name := phrase.Clip(string(c), 12)
	d := ask.Doubt{Code: award.MissingExchangeRate, Shared: "case", About: string(c) + " " + string(e.Currency)}
	if e.Currency == "" {
		d.About, d.Question = "", "The bids are in several currencies, and the case names none. In which are they to be compared?"
		d.Options, d.AmendCase = []award.Option{ask.SetTo(award.ACurrency, "They are compared in that currency")}, func(c *tender.Case, a *award.Reply) { c.Currency = money.Currency(a.Value) }
		e.ask(v.bid, &v.Doubts, d, "amounts are in %s, but the bids are in several currencies and the case names none (%s)", name, v.bid.Cite(at))
		return span.Anything()
	}
	d.Question = fmt.Sprintf("Some amounts are in %s (%s), and the case has no rate for it. What rate does your tender prescribe?", name, v.bid.Cite(at))
	d.Options = []award.Option{ask.SetTo(award.ARate, fmt.Sprintf("One %s costs that many %s", name, e.Currency))}
	d.AmendCase = func(amended *tender.Case, a *award.Reply) {
		rates := map[money.Currency]money.Decimal{c: a.Number}
		maps.Copy(rates, amended.ExchangeRates)
		amended.ExchangeRates = rates
	}
	e.ask(v.bid, &v.Doubts, d, "amounts are in %s, and the case has no rate from that to %s (%s)", name, e.Currency, v.bid.Cite(at))
	return span.Anything()
}

func (e *pricer) readCharges(v *Version) {
	zero := span.Zero()
	v.charges = charges{kept: span.One(), freight: zero, extra: zero, running: zero}
	v.OrderTerms.freight = zero
	v.Rate = e.rateFor(v, v.Currency, cmp.Or(v.Terms[offer.Price].At, v.At))
	v.Tax = e.taxFactor(v)
	if _, stated := v.Terms[offer.DiscountPercent]; stated {
		switch n := v.number(offer.DiscountPercent); {
		case n != nil && n.Sign() >= 0:
			v.kept = span.Exactly(rat.PercentOn(n.Neg().Rat()))
		case n != nil: // people write a discount with a minus sign, and also a surcharge
			e.missing(v, offer.DiscountPercent, "discount", award.APercent)
			v.kept = span.Between(rat.Max(rat.Int(0), rat.PercentOn(n.Rat())), rat.PercentOn(n.Neg().Rat()))
		default:
			e.missing(v, offer.DiscountPercent, "discount", award.APercent)
			v.kept = span.Between(rat.Int(0), rat.Int(1))
		}
	}
	e.readFreight(v)
	e.readAnnualCost(v)
}

// taxFactor puts an amount on the case's basis. An unknown rate is taken to lie between 0 and 100%.
func (e *pricer) taxFactor(v *Version) span.Span {
	t, stated := v.Terms[offer.TaxIncluded]
	same := span.One()
	if !stated || t.Bool != nil && *t.Bool == e.Gross() {
		return same
	}
	factor := span.Between(rat.Int(1), rat.Int(2))
	if n := v.number(offer.TaxRate); n != nil && n.Sign() >= 0 && n.Cmp(money.FromInt(100)) <= 0 {
		factor = span.Exactly(rat.PercentOn(n.Rat()))
	} else if t.Bool != nil && !v.unconfirmed[offer.TaxRate] {
		e.ask(v.bid, &v.Doubts, v.termDoubt(award.UnknownTaxRate, offer.TaxRate, "tax rate", award.APercent),
			"the price is %s tax and bids are compared %s it, but no usable tax rate is stated (%s)",
			phrase.WithOrWithout(*t.Bool), phrase.WithOrWithout(e.Gross()), v.bid.Cite(t.At))
	}
	if !e.Gross() {
		factor = factor.Through(rat.Inv)
	}
	if t.Bool == nil {
		e.missing(v, offer.TaxIncluded, "tax basis", "")
		return same.Or(factor)
	}
	return factor
}

func (e *pricer) readFreight(v *Version) {
	if t, stated := v.Terms[offer.Freight]; stated {
		if amount := e.termAmount(v, offer.Freight); amount != nil {
			v.freight = *amount
			if t.Number.Sign() < 0 { // an allowance, or a dash before the amount
				d := v.termDoubt(award.MissingTerm, offer.Freight, "freight", award.AnAmount)
				d.Options = append(d.Options, ask.AsRead("It is an allowance, and lowers the price"))
				if e.ask(v.bid, &v.Doubts, d, "the freight is given as %s, which may be a charge or an allowance (%s)", phrase.TermText(t), v.bid.Cite(t.At)) == nil {
					v.freight = amount.Or(amount.Through(rat.Neg))
				}
			}
		} else if !notation.Free(t.Text) {
			e.missing(v, offer.Freight, "freight", award.AnAmount)
			v.freight = span.Perhaps(span.Anything())
		}
		if e.Split() && !v.freight.IsZero() {
			if !e.Facts.NoOrderTerms {
				v.OrderTerms.freight = v.freight
			} else if t.Number == nil || e.ask(v.bid, &v.Doubts, v.costDoubt(offer.Freight),
				"freight of %s is for the whole bid, so no lot counts it (%s)", phrase.TermText(t), v.bid.Cite(t.At)) == nil {
				v.extra = span.Perhaps(v.freight)
			}
			v.freight = span.Zero()
		}
	}
	v.lotFreight = map[int]offer.Figure{}
	for _, lot := range slices.Sorted(maps.Keys(v.FreightByLot)) {
		f := v.FreightByLot[lot]
		switch i, awarded := e.PartIndex[e.Catalog.LotKey(lot)]; {
		case !e.Split():
			v.freight = v.freight.Plus(span.Exactly(f.Value.Rat()))
			v.lotFreight[0] = offer.Figure{At: f.At}
		case awarded:
			v.lotFreight[i] = offer.Figure{Value: f.Value.Add(v.lotFreight[i].Value), At: f.At}
		case f.Value.Sign() != 0:
			d := v.costDoubt()
			d.About, d.Quotes = "freight "+lot, v.bid.Quote(lot+": "+f.Value.Grouped(), f.At)
			if e.ask(v.bid, &v.Doubts, d, "freight of %s is for %s, which is not awarded by itself, so it was not counted (%s)",
				v.Currency.Format(f.Value), notation.Quote(lot), v.bid.Cite(f.At)) == nil {
				v.extra = v.extra.Plus(span.Perhaps(span.Exactly(f.Value.Rat())))
			}
		}
	}
}

func (e *pricer) readAnnualCost(v *Version) {
	t, stated := v.Terms[offer.AnnualCost]
	amount := e.termAmount(v, offer.AnnualCost)
	switch {
	case amount != nil && amount.IsZero(), stated && amount == nil && notation.Free(t.Text):
	case e.annuity != nil && amount == nil:
		e.missing(v, offer.AnnualCost, "annual cost", award.AnAmount)
		v.running = span.Anything()
	case e.annuity != nil && !e.Split():
		v.running = amount.Times(span.Exactly(e.annuity))
	case e.annuity != nil:
		if e.ask(v.bid, &v.Doubts, v.costDoubt(offer.AnnualCost), "the annual cost of %s is for the whole bid, so no lot counts it (%s)", phrase.TermText(t), v.bid.Cite(t.At)) == nil {
			v.running = span.Perhaps(amount.Times(span.Exactly(e.annuity)))
		}
	case stated && !e.named[offer.AnnualCost]:
		if e.ask(v.bid, &v.Doubts, v.costDoubt(offer.AnnualCost), "the annual cost of %s was not counted, since the method counts no running costs (`life_cycle`) (%s)", phrase.TermText(t), v.bid.Cite(t.At)) == nil {
			v.running = span.Perhaps(cmp.Or(amount, new(span.Anything())).Times(span.Anything()))
		}
	}
}
